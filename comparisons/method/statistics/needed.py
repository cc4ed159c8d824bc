"""Roughly how many more evaluators or pages would settle an undecided margin, if it is the true one."""

from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from comparisons.method.statistics.result import Needed
from comparisons.method.statistics.verdict import QUANTILE, Spread

MOST_GROWTH = 100
POWER = 0.8
_GROWTH = np.geomspace(1, MOST_GROWTH, 500)[1:]
_NO_GROWTH = np.ones_like(_GROWTH)


def needed(found: Spread) -> Needed:
    by_evaluators = _least_growth(found, _GROWTH, _NO_GROWTH)
    by_pages = _least_growth(found, _NO_GROWTH, _GROWTH)
    if by_evaluators or by_pages:
        short_of_pages = (by_pages or np.inf) < (by_evaluators or np.inf)
        return Needed(
            "pages" if short_of_pages else "evaluators",
            _more(found.evaluators, by_evaluators),
            _more(found.pages, by_pages),
        )
    by_both = _least_growth(found, _GROWTH, _GROWTH)
    return Needed("both" if by_both else None, _more(found.evaluators, by_both), _more(found.pages, by_both))


def _least_growth(found: Spread, evaluators: NDArray[np.float64], pages: NDArray[np.float64]) -> float | None:
    """The first of the factors at which the interval would leave out zero four times in five.

    Taste shrinks only with more evaluators, quirks only with more pages, and the rest with either.
    """
    taste, quirks = max(0, found.by_evaluator - found.by_cell), max(0, found.by_page - found.by_cell)
    variance = taste / evaluators + quirks / pages + (found.variance - taste - quirks) / (evaluators * pages)
    df = np.maximum(1, np.minimum(found.effective_evaluators * evaluators, found.pages * pages) - 1)
    settled = abs(found.mean) > (stdtrit(df, QUANTILE) + stdtrit(df, POWER)) * np.sqrt(variance)
    return float(_GROWTH[settled.argmax()]) if settled.any() else None


def _more(count: int, growth: float | None) -> int | None:
    """Rounded up to two figures, since it is a rough guess."""
    if growth is None:
        return None
    more = ceil(count * (growth - 1))
    step = int(10 ** max(0, len(str(more)) - 2))
    return ceil(more / step) * step
