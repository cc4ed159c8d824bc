import krippendorff
import numpy as np
import pytest
from hypothesis import given

from comparisons.method.statistics.agreement import agreement
from tests.comparisons.method.statistics.made_up_votes import EVALUATORS, PAGES, margin, net_clicks, votes_of


def by_the_library(ratings):
    """`ratings[evaluator, unit]`, with NaN where they did not see the unit."""
    paired = ratings[:, (~np.isnan(ratings)).sum(axis=0) > 1]
    if len(set(paired[~np.isnan(paired)])) < 2:
        return None
    return krippendorff.alpha(ratings, level_of_measurement="nominal")


@given(net_clicks)
def test_alpha_matches_the_krippendorff_library(cells):
    pages, buttons = np.full((EVALUATORS, PAGES), np.nan), np.full((EVALUATORS, PAGES, 4), np.nan)
    for cell, nets in cells.items():
        pages[cell], buttons[cell] = np.sign(margin(nets)), np.sign(nets)
    found = agreement(votes_of(cells))
    assert found.pages == pytest.approx(by_the_library(pages))
    assert found.buttons == pytest.approx(by_the_library(buttons.reshape(EVALUATORS, -1)))
