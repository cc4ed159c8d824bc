import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comparisons.method.statistics.verdict import effective_number, for_other_people, for_these_people, spread
from tests.comparisons.method.statistics.made_up_votes import design, simulated
from tests.comparisons.reports import oracle

any_cells = st.dictionaries(
    st.tuples(st.integers(0, 6), st.integers(0, 8)), st.integers(-20, 20), max_size=40
)


def spread_of(cells):
    return spread(*np.array([(*cell, margin) for cell, margin in cells.items()], int).reshape(-1, 3).T)


def figures(chance):
    return chance.interval and (*chance.interval, chance.p)


@given(any_cells)
def test_both_intervals_match_a_brute_force_jackknife(cells):
    found = spread_of(cells)
    assert figures(for_other_people(found)) == pytest.approx(oracle.for_other_people(cells), abs=1e-7)
    assert figures(for_these_people(found)) == pytest.approx(oracle.for_these_people(cells), abs=1e-7)


@given(any_cells)
def test_swapping_the_systems_negates_the_interval_and_keeps_p(cells):
    one = for_other_people(spread_of(cells))
    other = for_other_people(spread_of({cell: -margin for cell, margin in cells.items()}))
    assert other.interval == (one.interval and (-one.interval[1], -one.interval[0]))
    assert (other.p, other.beyond_chance) == (one.p, one.beyond_chance)


@pytest.mark.parametrize(
    ("cells", "clicked", "reason"),
    [
        ({}, False, "too few"),
        ({(0, 0): 1, (0, 1): 5}, True, "too few"),
        ({(0, 0): 1, (1, 0): 5}, True, "too few"),
        ({(0, 0): 0, (1, 1): 0}, False, "nobody clicked"),
        ({(0, 0): 3, (1, 1): 3, (1, 0): 3}, True, "every cell agrees"),
    ],
)
def test_a_missing_interval_has_its_reason(cells, clicked, reason):
    chance = for_other_people(spread_of(cells), clicked=clicked)
    assert (chance.interval, chance.p, chance.no_interval, chance.beyond_chance) == (
        None,
        None,
        reason,
        False,
    )


def test_evaluators_who_quit_early_count_for_little():
    assert effective_number(np.array([50] * 4)) == 4
    assert effective_number(np.array([50] * 2 + [2] * 8)) == pytest.approx(116**2 / 5032)


def some_pages_each(chance):
    return np.repeat(np.arange(30), 15), chance.random((30, 100)).argsort()[:, :15].ravel()


@pytest.mark.parametrize(
    ("pages_done", "scales"),
    [
        pytest.param([50] * 2, 0, id="2 x 50"),
        pytest.param([30] * 3, 0, id="3 x 30"),
        pytest.param([50] * 5, 0, id="5 x 50"),
        pytest.param([8] * 30, 0, id="30 x 8"),
        pytest.param([50] * 10, 0.7, id="10 x 50, scaled"),
        pytest.param(None, 0, id="30, each 15 of 100"),
        pytest.param([50] * 2 + [2] * 8, 0, id="2 finish, 8 quit"),
        pytest.param([50] + [5] * 4, 0, id="1 finishes, 4 quit"),
    ],
)
@pytest.mark.parametrize("taste", [0.1, 0.3, 0.8])
def test_equal_systems_have_a_winner_at_most_7_times_in_100(pages_done, scales, taste):
    chance, wins, runs = np.random.default_rng(0), 0, 1500
    fixed = pages_done and design(pages_done)
    for _ in range(runs):
        cells = fixed or some_pages_each(chance)
        wins += for_other_people(
            spread(*cells, simulated(chance, *cells, taste, scales=scales))
        ).beyond_chance
    assert wins / runs <= 0.07


def test_a_real_lead_is_found():
    chance, cells = np.random.default_rng(0), design([50] * 10)
    found = [for_other_people(spread(*cells, simulated(chance, *cells, 0.3, lead=1))) for _ in range(100)]
    assert sum(each.interval[0] > 0 for each in found) >= 95
