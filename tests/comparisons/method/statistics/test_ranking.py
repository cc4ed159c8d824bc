from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comparisons.method.statistics.arrays import known
from comparisons.method.statistics.ranking import holm, rank
from comparisons.method.statistics.ratings import Cells, pairs_of, rate_pairs
from tests.comparisons.method.statistics.made_up_votes import cells_of
from tests.comparisons.reports import oracle


@st.composite
def any_rows(draw):
    """From a handful of cells that leave systems unconnected, to enough for real wins."""
    systems, people, subjects = draw(st.integers(2, 6)), draw(st.integers(1, 9)), draw(st.integers(1, 9))
    chance, filled = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.sampled_from([0.2, 0.6, 1]))
    quality = chance.normal(size=systems) * draw(st.sampled_from([0, 5]))
    return systems, [
        (person, subject, a, b, round(quality[a] - quality[b] + 2 * chance.normal()) * (0.5 + (a + b) / 20))
        for person in range(people)
        for subject in range(subjects)
        if chance.random() < filled
        for a, b in [chance.choice(systems, 2, replace=False).tolist()]
    ]


@settings(max_examples=60)
@given(any_rows(), st.sampled_from(["closing", "watching"]))
def test_ratings_intervals_and_ranks_match_solving_again_after_each_deletion(case, rule):
    systems, rows = case
    found = rank(cells_of(systems, rows), rule)
    ratings, pairs, ranks = oracle.ranking(systems, rows, rule)
    for at, (margin, interval, p) in enumerate(pairs.values()):
        assert known(found.fit.pairs[at].mean) == pytest.approx(margin, abs=1e-9)
        assert found.tests[at].interval == pytest.approx(interval, abs=1e-6)
        assert found.adjusted[at] == pytest.approx(p, abs=1e-7)
    assert found.ranks == ranks
    if all(margin is not None for margin, _, _ in pairs.values()):
        assert [each.mean for each in found.fit.systems] == pytest.approx(ratings, abs=1e-9)


@given(any_rows(), st.randoms())
def test_the_order_of_upload_changes_nothing(case, chance):
    systems, rows = case
    new = chance.sample(range(systems), systems)
    one = rank(cells_of(systems, rows), "closing")
    other = rank(cells_of(systems, [(e, s, new[a], new[b], value) for e, s, a, b, value in rows]), "closing")
    assert one.ranks == [other.ranks[place] for place in new]
    assert [known(each.mean) for each in one.fit.systems] == pytest.approx(
        [known(other.fit.systems[place].mean) for place in new], abs=1e-9
    )
    for (a, b), p in zip(pairs_of(systems), one.adjusted, strict=True):
        assert p == pytest.approx(other.adjusted[pairs_of(systems).index(tuple(sorted((new[a], new[b]))))])


def test_holms_method_steps_down_and_counts_a_pair_with_no_test():
    assert holm([0.04, None, 0.01, 0.011]) == pytest.approx([0.08, None, 0.04, 0.04])


def test_a_chain_of_twelve_systems_is_linked_from_end_to_end():
    assert rate_pairs(12, {(a, a + 1): (3, 3) for a in range(11)}) == pytest.approx(5.5 - np.arange(12))


def test_a_system_with_no_votes_is_unrated_and_groups_that_never_met_have_no_ratings():
    assert rate_pairs(3, {(0, 2): (2, 6)}) == [1.5, None, -1.5]
    assert rate_pairs(4, {(0, 1): (2, 6), (2, 3): (1, 1)}) == [None] * 4


def test_a_link_that_rests_on_one_evaluator_has_no_interval_and_leaves_the_rest_theirs():
    rows = [(e, s, *((0, 1) if s < 4 else (2, 3)), e * s % 3) for e in range(4) for s in range(8)]
    found = rank(cells_of(4, [*rows, (0, 8, 1, 2, 1), (0, 9, 1, 2, 3)]), "closing")
    assert [each.no_interval for each in found.tests] == [None, *["unconnected"] * 4, None]


def dealt(chance, systems, pages_done, subjects, *, first=0, pairs=None):
    """Each evaluator sees so many random subjects, and the pairs in turn. `first` is the first one's number."""
    pairs = np.arange(len(pairs_of(systems))) if pairs is None else np.array(pairs)
    evaluator = np.repeat(np.arange(len(pages_done)), pages_done)
    subject = np.concatenate([chance.permutation(subjects)[:pages] for pages in pages_done])
    return evaluator + first, subject, pairs[(evaluator + subject) % len(pairs)]


def voted(chance, systems, evaluator, subject, pair, *, taste, quality=0):
    """Evaluators have tastes for systems and click at their own rates, and each subject suits some systems."""
    a, b = np.array(pairs_of(systems))[pair].T
    tastes = taste * chance.normal(size=(evaluator.max() + 1, systems)) + quality
    quirks = 0.7 * chance.normal(size=(subject.max() + 1, systems))
    raw = tastes[evaluator, a] - tastes[evaluator, b] + quirks[subject, a] - quirks[subject, b]
    raw = (raw + 1.5 * chance.normal(size=len(a))) * chance.lognormal(0, 0.5, len(tastes))[evaluator]
    return Cells(systems, evaluator, subject, pair, np.round(raw) * (chance.random(len(a)) >= 0.3))


@pytest.mark.parametrize(
    ("systems", "pages_done", "subjects"),
    [
        pytest.param(4, [100] * 6, 100, id="4; 6 x 100"),
        pytest.param(4, [20] * 30, 200, id="4; 30 x 20 of 200"),
        pytest.param(8, [100] * 12, 300, id="8; 12 x 100 of 300"),
        pytest.param(3, [60] * 3 + [4] * 9, 60, id="3; 3 finish, 9 quit"),
    ],
)
def test_equal_systems_have_any_win_at_most_5_times_in_100_watched_and_then_closed(
    systems, pages_done, subjects
):
    chance, wins, runs = np.random.default_rng(0), 0, 300
    for run in range(runs):
        cells = voted(
            chance, systems, *dealt(chance, systems, pages_done, subjects), taste=(0.1, 0.6)[run % 2]
        )
        arrival = chance.random(len(cells.pair)) + cells.evaluator * (run % 4 < 2)
        looks = [cells.only(arrival <= time) for time in np.quantile(arrival, [0.2, 0.4, 0.6, 0.8, 1])]
        wins += any(any(rank(each, "watching").decided) for each in looks) or any(
            rank(cells, "closing").decided
        )
    assert wins / runs <= 0.05


@pytest.mark.parametrize("against", [range(4), [3]], ids=["against all", "against one"])
def test_a_late_equal_system_brings_any_win_at_most_5_times_in_100_over_both_rounds(against):
    chance, wins, runs = np.random.default_rng(0), 0, 400
    early = [at for at, (_, b) in enumerate(pairs_of(5)) if b < 4]
    late = [pairs_of(5).index((a, 4)) for a in against]
    for run in range(runs):
        rounds = (
            dealt(chance, 5, [60] * 6, 60, pairs=early),
            dealt(chance, 5, [60] * 4, 60, first=3, pairs=late),
        )
        cells = voted(chance, 5, *map(np.concatenate, zip(*rounds, strict=True)), taste=(0.1, 0.6)[run % 2])
        first = cells.only(np.arange(360))
        first = replace(first, systems=4, pair=np.searchsorted(early, first.pair))
        looks = [(first, "closing"), (cells.only(np.arange(480)), "watching"), (cells, "closing")]
        wins += any(any(rank(*look).decided) for look in looks)
    assert wins / runs <= 0.05


def test_a_real_order_is_found():
    chance = np.random.default_rng(0)
    cells = voted(chance, 4, *dealt(chance, 4, [100] * 20, 200), taste=0.2, quality=np.array([1, 3, 0, 2]))
    assert rank(cells, "closing").ranks == [(3, 3), (1, 1), (4, 4), (2, 2)]
