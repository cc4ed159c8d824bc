from fractions import Fraction
from itertools import product
from statistics import mean

import numpy as np
import pytest
from hypothesis import given

from comparisons.method.statistics.result import Sides
from comparisons.method.statistics.robustness import robustness, side_preference
from tests.comparisons.method.statistics.made_up_votes import (
    EVALUATORS,
    PAGES,
    WORTH,
    margin,
    net_clicks,
    votes_of,
)

NAMES = ["E1", "E2", "E3", "E4", "E5"]


@given(net_clicks)
def test_each_recount_matches_counting_again_by_hand(cells):
    found = robustness(votes_of(cells), NAMES)
    people = sorted({evaluator for evaluator, _ in cells})
    own = {each: [nets for (evaluator, _), nets in cells.items() if evaluator == each] for each in people}
    total = sum(map(margin, cells.values()))
    without = {each: sum(margin(nets) for (who, _), nets in cells.items() if who != each) for each in people}
    if len(people) > 1:
        assert found.without_one == (min(without.values()), max(without.values()))
        assert found.decisive == [NAMES[each] for each in people if np.sign(without[each]) != np.sign(total)]
    else:
        assert (found.without_one, found.decisive) == (None, [])
    given_by = {each: int(np.abs(np.multiply(own[each], WORTH)).sum()) for each in people}
    shares = [Fraction(sum(map(margin, own[each])), given_by[each]) for each in people if given_by[each]]
    assert found.equal_weight == (pytest.approx(float(mean(shares))) if shares else None)
    assert found.counted_once == sum(margin(np.sign(nets)) for nets in cells.values())


def test_one_eager_clicker_is_shown_to_carry_the_win():
    found = robustness(votes_of({(0, 0): [9, 0, 0, 0], (1, 0): [0, 0, 1, 0], (2, 1): [-1, 0, 1, 0]}), NAMES)
    assert (found.decisive, found.counted_once, found.largest_share) == (["E1"], -2, 0.75)
    assert found.equal_weight == pytest.approx(-1 / 3)


def test_a_liking_for_the_left_is_found():
    everyone = product(range(EVALUATORS), range(PAGES))
    cells = {(e, p): [2 + e % 2, 0, 0, 0] if (e + p) % 2 == 0 else [0, 0, 3, 0] for e, p in everyone}
    assert side_preference(votes_of(cells), "closing") == Sides(20, 0, beyond_chance=True)


def test_a_better_system_that_stood_left_more_often_is_no_liking_for_the_left():
    cells = {(e, p): [2 + (e * p) % 2, 0, 0, 0] for e, p in product(range(EVALUATORS), range(PAGES))}
    assert side_preference(votes_of(cells, lambda e, p: (e, p) != (0, 0)), "closing") == Sides(
        19, 1, beyond_chance=False
    )
