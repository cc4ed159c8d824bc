import numpy as np
import pytest
from hypothesis import given

from comparisons.method.statistics import slices
from comparisons.method.statistics.result import Group, Split
from tests.comparisons.method.statistics.made_up_votes import margin, net_clicks, votes_of


@given(net_clicks)
def test_pages_evaluators_and_relations_each_add_up_to_the_margin(cells):
    votes, total = votes_of(cells), sum(map(margin, cells.values()))
    assert votes.by_page.margin.sum() == votes.by_evaluator.margin.sum() == total
    assert [
        each.margin for each in slices.by_targets(votes, votes.targets.relation, ["items", "whole", "unused"])
    ] == [
        sum(nets[0] - nets[2] for nets in cells.values()),
        sum(2 * (nets[1] - nets[3]) for nets in cells.values()),
    ]


@pytest.mark.parametrize(("deepest", "width"), [(1, 1), (10, 1), (11, 2), (45, 5), (1000, 100), (1001, 200)])
def test_bands_have_a_round_width(deepest, width):
    assert slices.band_width(deepest) == width


def test_the_same_answer_typed_differently_is_one_group():
    votes = votes_of(
        {(0, 0): [1, 0, 0, 0], (0, 1): [0] * 4, (1, 0): [2, 0, 0, 0], (2, 0): [0, 0, 1, 0], (3, 0): [0] * 4}
    )
    answers = [{"Language": text} for text in ("Czech", " czech ", "Welsh", "", "Never voted")]
    assert slices.by_answer(votes, answers) == [
        Group("Language", "Czech", evaluators=2, cells=3, margin=3, mean_margin=1),
        Group("Language", "Welsh", evaluators=1, cells=1, margin=-1, mean_margin=-1),
    ]
    assert slices.split(votes.by_evaluator) == Split(a=2, b=1, level=1)


def test_the_strongest_come_first_with_ties_in_order_and_none_at_or_below_zero():
    values = np.array([1, 3, 0, -5, 3, 2])
    assert slices.strongest(values, 3).tolist() == [1, 4, 5]
    assert slices.strongest(values, 9).tolist() == [1, 4, 5, 0]
