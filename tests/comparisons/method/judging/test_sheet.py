from hypothesis import given
from hypothesis import strategies as st

from comparisons.method.judging.sheet import Sheet


@given(st.integers(1, 60), st.integers(1, 60), st.text(max_size=8))
def test_sides_are_balanced_and_a_new_round_leaves_the_earlier_ones(first, second, secret):
    pages = [(number, 1 + (number > first)) for number in range(1, first + second + 1)]
    before, after = Sheet(pages[:first], secret), Sheet(pages, secret)
    assert abs(2 * sum(before.a_left.values()) - first) <= 1
    assert before.a_left.items() <= after.a_left.items()
    assert after.place(before.id(first, 3).upper()) == (first, 3)


def test_an_id_means_nothing_on_another_comparisons_sheet():
    ours, theirs = Sheet([(1, 1)], "ours"), Sheet([(1, 1), (2, 1)], "theirs")
    assert [ours.place(id) for id in (theirs.id(1, 0), ours.id(2, 0), ours.id(1, -1), "")] == [None] * 4
