import numpy as np
import pytest

from comparisons.method.statistics.needed import needed
from comparisons.method.statistics.ratings import Spread
from comparisons.method.statistics.result import Needed
from comparisons.method.statistics.verdict import for_other_people
from tests.comparisons.method.statistics.made_up_votes import design, simulated, spread


def spread_with(mean, taste, quirks, evaluators=6, pages=30):
    return Spread(mean, taste + 0.01, quirks + 0.01, 0.01, evaluators, evaluators, pages)


def test_when_people_differ_only_more_people_help():
    need = needed(spread_with(1, taste=0.5, quirks=0), "closing")
    assert (need.short, need.pages) == ("evaluators", None)


def test_when_words_differ_only_more_words_help():
    need = needed(spread_with(1, taste=0, quirks=0.5), "closing")
    assert (need.short, need.evaluators) == ("pages", None)


def test_when_both_differ_it_takes_more_of_both():
    need = needed(spread_with(1, taste=0.5, quirks=0.5), "closing")
    assert need.short == "both"
    assert need.pages == pytest.approx(5 * need.evaluators, rel=0.1)


def test_watching_and_more_pairs_each_take_more_people():
    found = spread_with(1, taste=0.5, quirks=0, pages=300)
    plain = needed(found, "closing").evaluators
    assert plain < needed(found, "watching").evaluators
    assert plain < needed(found, "closing", 0.05 / 6).evaluators


def test_nothing_settles_a_margin_of_zero():
    assert needed(spread_with(0, taste=0.1, quirks=0.1), "closing") == Needed(None, None, None)


def test_a_study_of_the_advised_size_settles_about_four_times_in_five():
    chance = np.random.default_rng(0)

    def studies(evaluators):
        cells = design([60] * evaluators)
        return [spread(*cells, simulated(chance, *cells, 0.8, quirks=0.3, lead=0.5)) for _ in range(400)]

    typical = np.mean(
        [(each.mean, each.by_evaluator, each.by_subject, each.by_cell) for each in studies(6)], axis=0
    )
    need = needed(Spread(*typical, 6, 6, 60), "closing")
    assert need.short == "evaluators"
    assert (
        0.7
        < np.mean([for_other_people(each, "closing").beyond_chance for each in studies(6 + need.evaluators)])
        < 0.9
    )
