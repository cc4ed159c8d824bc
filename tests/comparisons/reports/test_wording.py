import pytest

from comparisons.method.statistics.result import Chance, System
from comparisons.reports import downloads, wording
from tests.comparisons.reports.crowds import thesauri
from tests.comparisons.voting import opened, started, vote


@pytest.mark.parametrize(
    ("scores", "chance", "sentence"),
    [
        (
            (1200, -4),
            Chance((0.1, 2), 0.01),
            "old wins with 1,200 points against −4 for new, and the win is more than chance.",
        ),
        (
            (0, 1),
            Chance((-2, 0.1), 0.2),
            "new wins with 1 point against 0 for old, but the win could be chance.",
        ),
        ((3, 3), Chance((-1, 1), 1), "old and new are level, at 3 points each."),
    ],
)
def test_the_verdict_is_one_sentence_with_both_sums(scores, chance, sentence):
    a, b = (System(name, score, 5, 0, 4, 4) for name, score in zip(("old", "new"), scores, strict=True))
    assert wording.verdict(a, b, chance, cells=9, provisional=False) == sentence


def test_rounding_never_hides_which_side_of_the_line_a_figure_is_on():
    assert wording.span((-0.95, 0.0004)) == "−0.95 to +0.0004"
    assert [wording.p_value(p) for p in (0.0002, 0.0498, 0.0502)] == ["p < 0.001", "p < 0.05", "p = 0.050"]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("people", "net", "why"), [(1, 1, "too few"), (2, 0, "nobody has clicked"), (2, 1, "all agree")]
)
def test_the_reader_is_told_why_there_is_no_interval(people, net, why):
    comparison = opened(*thesauri(2))
    for person in [started(comparison) for _ in range(people)]:
        vote(person, 1, {"a0-0": net})
        vote(person, 2, {"a1-0": net})
    assert why in wording.other_people(downloads.result(comparison))


@pytest.mark.django_db
def test_a_win_that_rests_on_one_eager_clicker_fails_every_recount():
    comparison = opened()
    for clicks in {"plum": 9}, {"quince": 1}, {"laptop": 1}:
        vote(started(comparison), "apple", clicks)
    found = wording.recounts(downloads.result(comparison))
    assert [each.holds for each in found] == [False] * 3
    assert found[0].outcome == "The margin is from −2 to +8. The outcome changes without E1."
    assert found[2].outcome == "beta is ahead by 1 point."
