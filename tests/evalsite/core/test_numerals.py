import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalsite.core.numerals import decimal_mark, parse_number, parse_numbers


@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1),
    st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("\xa0", ","), ("'", ".")]),
)
def test_a_column_is_read_the_same_in_every_convention(cents, marks):
    column = [
        f"{value / 100:,.2f}".translate(str.maketrans(dict(zip(",.", marks, strict=True)))) for value in cents
    ]
    assert parse_numbers(column, decimal_mark(column, counts=False)) == [value / 100 for value in cents]


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "about 3", "1.2.3", "-", "1,2-"])
def test_what_is_not_a_finite_number_is_none(text):
    assert parse_number(text) is None
    assert parse_numbers(["1", text], ".") == [1, None]
