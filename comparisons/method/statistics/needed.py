"""Roughly how many more evaluators or pages would settle an undecided margin, if it is the true one."""

from bisect import bisect_left
from math import ceil, inf, sqrt

import numpy as np
from scipy.special import stdtrit

from comparisons.method.statistics.ratings import Spread
from comparisons.method.statistics.result import ChanceRule, Needed
from comparisons.method.statistics.verdict import reach
from evalsite.core.wording import SIGNIFICANCE

MOST_GROWTH = 100
POWER = 0.8
_GROWTH: list[float] = np.geomspace(1, MOST_GROWTH, 500)[1:].tolist()


def needed(found: Spread, rule: ChanceRule, level: float = SIGNIFICANCE) -> Needed:
    """Find the least growth at which a test at `level` would find the margin four times in five."""

    def least_growth(*, evaluators: bool, pages: bool) -> float | None:
        def settles(growth: float) -> bool:
            return _settles(found, growth if evaluators else 1, growth if pages else 1, rule, level)

        place = bisect_left(_GROWTH, True, key=settles)
        return _GROWTH[place] if place < len(_GROWTH) else None

    by_evaluators = least_growth(evaluators=True, pages=False)
    by_pages = least_growth(evaluators=False, pages=True)
    if by_evaluators or by_pages:
        return Needed(
            "pages" if (by_pages or inf) < (by_evaluators or inf) else "evaluators",
            _more(found.evaluators, by_evaluators),
            _more(found.subjects, by_pages),
        )
    by_both = least_growth(evaluators=True, pages=True)
    return Needed(
        "both" if by_both else None, _more(found.evaluators, by_both), _more(found.subjects, by_both)
    )


def _settles(found: Spread, evaluators: float, pages: float, rule: ChanceRule, level: float) -> bool:
    """Tell whether so many times the evaluators and pages would do.

    Taste shrinks only with more evaluators, quirks only with more pages, and the rest with either.
    """
    taste, quirks = max(0, found.by_evaluator - found.by_cell), max(0, found.by_subject - found.by_cell)
    variance = taste / evaluators + quirks / pages + (found.variance - taste - quirks) / (evaluators * pages)
    df = max(1, min(found.effective_evaluators * evaluators, found.subjects * pages) - 1)
    return abs(found.mean) > (reach(df, rule, level) + float(stdtrit(df, POWER))) * sqrt(variance)


def _more(count: int, growth: float | None) -> int | None:
    """Turn a growth into a number more, rounded up to two figures since it is a rough guess."""
    if growth is None:
        return None
    more = ceil(count * (growth - 1))
    step = int(10 ** max(0, len(str(more)) - 2))
    return ceil(more / step) * step
