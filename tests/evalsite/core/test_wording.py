from evalsite.core.wording import number, span
from evalsite.core.writing.latex import math


def test_zero_has_no_sign_even_at_the_end_of_an_interval_that_was_turned_round():
    low, high = -1.5, 0.0
    assert span((-high, -low)) == "0.00 to +1.50"
    assert (number(-0.0), math(-0.0, 2, signed=True)) == ("0", "$0.00$")
