from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comparisons.method.statistics.ratings import Spread, effective_number
from comparisons.method.statistics.verdict import for_other_people, for_these_people, reach, two_sided_p
from tests.comparisons.method.statistics.made_up_votes import design, simulated, spread
from tests.comparisons.reports import oracle

any_cells = st.dictionaries(
    st.tuples(st.integers(0, 6), st.integers(0, 8)), st.integers(-20, 20), max_size=40
)


def spread_of(cells):
    return spread(*np.array([(*cell, margin) for cell, margin in cells.items()], int).reshape(-1, 3).T)


def figures(chance):
    return chance.interval and (*chance.interval, chance.p)


@given(any_cells, st.sampled_from(["closing", "watching"]))
def test_both_intervals_match_a_brute_force_jackknife(cells, rule):
    found = spread_of(cells)
    assert figures(for_other_people(found, rule)) == pytest.approx(
        oracle.for_other_people(cells, rule), abs=1e-6
    )
    assert figures(for_these_people(found, rule)) == pytest.approx(
        oracle.for_these_people(cells, rule), abs=1e-6
    )


@given(any_cells)
def test_swapping_the_systems_negates_the_interval_and_keeps_p(cells):
    one = for_other_people(spread_of(cells), "closing")
    other = for_other_people(spread_of({cell: -margin for cell, margin in cells.items()}), "closing")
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
        ({(0, 0): 3, (0, 1): -1, (1, 0): -1, (1, 1): 3}, True, "every average agrees"),
    ],
)
def test_a_missing_interval_has_its_reason(cells, clicked, reason):
    chance = for_other_people(spread_of(cells), "closing", clicked=clicked)
    assert (chance.interval, chance.p, chance.no_interval, chance.beyond_chance) == (
        None,
        None,
        reason,
        False,
    )


def test_the_watching_rule_has_no_interval_before_the_fifth_evaluator():
    chance = np.random.default_rng(0)
    four, five = (
        spread(*cells, simulated(chance, *cells, 0.3, lead=9)) for cells in map(design, ([50] * 4, [50] * 5))
    )
    assert for_other_people(four, "watching").no_interval == "too early"
    assert for_other_people(four, "closing").beyond_chance
    assert for_other_people(five, "watching").beyond_chance


@pytest.mark.parametrize("rule", ["closing", "watching"])
@pytest.mark.parametrize("df", [4, 9.5, 100, 200_000])
def test_an_interval_ends_where_p_is_5_percent_and_a_huge_t_does_not_overflow(rule, df):
    assert two_sided_p(reach(df, rule), df, rule) == pytest.approx(0.05)
    assert two_sided_p(1e6, df, rule) < 0.05


def test_evaluators_who_quit_early_count_for_little():
    assert effective_number(np.array([50] * 4)) == 4
    assert effective_number(np.array([50] * 2 + [2] * 8)) == pytest.approx(116**2 / 5032)


def spreads(margins, seen):
    """The spread of many runs at once, from margins[run, evaluator, page], of which those `seen` are in."""
    cells, count = margins * seen, seen.sum()
    total = cells.sum(axis=(1, 2))[:, None]

    def jackknife(sums, sizes):
        without = (total - sums[:, sizes > 0]) / (count - sizes[sizes > 0])
        return (1 - 1 / without.shape[1]) * ((without - total / count) ** 2).sum(axis=1)

    people, pages = seen.sum(axis=1), seen.sum(axis=0)
    by_cell = ((cells**2).sum(axis=(1, 2)) - total[:, 0] ** 2 / count) / (count * (count - 1))
    figures = [
        total[:, 0] / count,
        jackknife(cells.sum(axis=2), people),
        jackknife(cells.sum(axis=1), pages),
        by_cell,
    ]
    sizes = np.count_nonzero(people), float(count**2 / (people @ people)), np.count_nonzero(pages)
    found = [Spread(*each, *sizes) for each in np.column_stack(figures).tolist()]
    assert astuple(found[0]) == pytest.approx(astuple(spread(*np.nonzero(seen), margins[0][seen])))
    return found


def equal_systems(shape, taste, scales=0.0, runs=1500):
    chance, cells = np.random.default_rng(0), design([shape[1]] * shape[0])
    return np.array(
        [simulated(chance, *cells, taste, scales=scales).reshape(shape) for _ in range(runs)], float
    )


def wins(margins, seen, rule):
    return np.array([for_other_people(each, rule).beyond_chance for each in spreads(margins, seen)])


def first_pages(pages_done):
    return np.arange(max(pages_done)) < np.array(pages_done)[:, None]


@pytest.mark.parametrize(
    ("seen", "scales"),
    [
        pytest.param(first_pages([50] * 2), 0, id="2 x 50"),
        pytest.param(first_pages([30] * 3), 0, id="3 x 30"),
        pytest.param(first_pages([50] * 5), 0, id="5 x 50"),
        pytest.param(first_pages([8] * 30), 0, id="30 x 8"),
        pytest.param(first_pages([50] * 10), 0.7, id="10 x 50, scaled"),
        pytest.param(np.random.default_rng(0).random((30, 100)).argsort() < 15, 0, id="30, each 15 of 100"),
        pytest.param(first_pages([50] * 2 + [2] * 8), 0, id="2 finish, 8 quit"),
        pytest.param(first_pages([50] + [5] * 4), 0, id="1 finishes, 4 quit"),
    ],
)
@pytest.mark.parametrize("taste", [0.1, 0.3, 0.8])
def test_equal_systems_have_a_winner_at_most_7_times_in_100(seen, scales, taste):
    assert wins(equal_systems(seen.shape, taste, scales), seen, "closing").mean() <= 0.07


@pytest.mark.parametrize(
    ("shape", "together"), [((6, 30), False), ((6, 30), True), ((20, 8), False), ((20, 30), True)], ids=str
)
@pytest.mark.parametrize("taste", [0.1, 0.8])
def test_a_look_after_every_page_and_then_closing_gives_a_false_win_at_most_6_times_in_100(
    shape, together, taste
):
    """Evaluators go through their own orders of the pages, in step or one after another."""
    margins, (people, pages) = equal_systems(shape, taste), shape
    arrival = np.random.default_rng(1).random(shape).argsort() + (
        0 if together else pages * np.arange(people)[:, None]
    )
    looks = [arrival <= time for time in range(1 if together else 3 * pages, arrival.max() + 1)]
    found = [wins(margins, seen, "watching") for seen in looks]
    assert np.any([*found, wins(margins, looks[-1], "closing")], axis=0).mean() <= 0.06


def test_the_closing_rule_would_not_bear_such_watching():
    margins = equal_systems((20, 30), 0.1, runs=500)
    found = [wins(margins, np.tile(np.arange(30) < done, (20, 1)), "closing") for done in range(2, 31)]
    assert np.any(found, axis=0).mean() > 0.12


def test_a_real_lead_is_found():
    chance, cells = np.random.default_rng(0), design([50] * 10)
    found = [
        for_other_people(spread(*cells, simulated(chance, *cells, 0.3, lead=1)), "closing")
        for _ in range(100)
    ]
    assert sum(each.interval[0] > 0 for each in found) >= 95
