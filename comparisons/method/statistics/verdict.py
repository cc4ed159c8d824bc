"""Is the win more than chance? Evaluators have tastes and headwords have quirks, so cells are not independent.

The variance of the mean cell is a two-way cluster jackknife, with the maximum rule of MacKinnon, Nielsen and Webb
(arXiv 2406.08880).
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.special import stdtr, stdtrit  # Far quicker to import than scipy.stats.

from comparisons.method.statistics.result import Chance
from comparisons.method.statistics.votes import Ints

QUANTILE = 0.975
LEAST_VARIANCE = 1e-12


@dataclass(frozen=True)
class Spread:
    """The mean cell and its three jackknife variances."""

    mean: float
    by_evaluator: float
    by_page: float
    by_cell: float
    evaluators: int
    effective_evaluators: float
    pages: int

    @property
    def variance(self) -> float:
        return max(self.by_evaluator + self.by_page - self.by_cell, self.by_evaluator, self.by_page)


def spread(evaluator: Ints, page: Ints, margins: Ints) -> Spread:
    """From each cell's evaluator, page and margin."""
    cells_each = np.bincount(evaluator)
    return Spread(
        mean=int(margins.sum()) / max(1, len(margins)),
        by_evaluator=jackknife_variance(evaluator, margins),
        by_page=jackknife_variance(page, margins),
        by_cell=jackknife_variance(np.arange(len(margins)), margins),
        evaluators=int(np.count_nonzero(cells_each)),
        effective_evaluators=effective_number(cells_each),
        pages=int(np.count_nonzero(np.bincount(page))),
    )


def jackknife_variance(groups: Ints, values: Ints) -> float:
    """(G - 1) / G * sum((m_g - mean(m))^2), where m_g is the mean without group g. 0 for fewer than two groups."""
    sizes, totals = np.bincount(groups), np.bincount(groups, values)
    sizes, totals = sizes[sizes > 0], totals[sizes > 0]
    if len(sizes) < 2:
        return 0.0
    without = (totals.sum() - totals) / (sizes.sum() - sizes)
    return float((len(sizes) - 1) * without.var())


def effective_number(cells_each: Ints) -> float:
    """sum(n)^2 / sum(n^2): someone who quits early counts for a fraction of an evaluator."""
    return int(cells_each.sum()) ** 2 / max(1, int(cells_each @ cells_each))


def for_other_people(found: Spread, *, clicked: bool = True) -> Chance:
    """Would other people, on other words, agree?"""
    if min(found.evaluators, found.pages) < 2:
        return Chance(no_interval="too few")
    df = max(1, min(found.effective_evaluators, found.pages) - 1)
    return _student(found.mean, found.variance, df, clicked)


def for_these_people(found: Spread, *, clicked: bool = True) -> Chance:
    """Would the same evaluators agree on other words?"""
    if found.pages < 2:
        return Chance(no_interval="too few")
    return _student(found.mean, found.by_page, found.pages - 1, clicked)


def _student(mean: float, variance: float, df: float, clicked: bool) -> Chance:
    if variance < LEAST_VARIANCE:
        return Chance(no_interval="every cell agrees" if clicked else "nobody clicked")
    error = sqrt(variance)
    reach = float(stdtrit(df, QUANTILE)) * error
    return Chance((mean - reach, mean + reach), 2 * float(stdtr(df, -abs(mean) / error)), error, float(df))
