"""From the ratings to a ranking: each pair's test, Holm's adjustment and each system's range of rank."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from comparisons.method.statistics.ratings import Cells, Fit, fit, pairs_of
from comparisons.method.statistics.result import Chance, ChanceRule
from comparisons.method.statistics.verdict import for_other_people
from evalsite.core.wording import SIGNIFICANCE


@dataclass(frozen=True)
class Ranking:
    """The ratings with their tests. `ranks` has an entry for each system, and the other lists for each pair."""

    fit: Fit
    tests: list[Chance]
    adjusted: list[float | None]
    decided: list[bool]
    ranks: list[tuple[int, int]]


def rank(
    cells: Cells, rule: ChanceRule, *, clicked: bool = True, test: Callable[..., Chance] = for_other_people
) -> Ranking:
    """Rank the systems. A rank runs from 1 plus the number that beat it to the last place less those it beats."""
    found = fit(cells)
    tests = [test(spread, rule, clicked=clicked) for spread in found.pairs]
    adjusted = holm([each.p for each in tests])
    decided = [p is not None and p < SIGNIFICANCE for p in adjusted]
    best, worst = [1] * cells.systems, [cells.systems] * cells.systems
    for (a, b), spread, is_decided in zip(pairs_of(cells.systems), found.pairs, decided, strict=True):
        if is_decided:
            ahead, behind = (a, b) if spread.mean > 0 else (b, a)
            worst[ahead] -= 1
            best[behind] += 1
    return Ranking(found, tests, adjusted, decided, list(zip(best, worst, strict=True)))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjust p-values by Holm's method. A pair with no test counts among the tests, and stays None."""
    values = np.array([1 if p is None else p for p in p_values], float)
    order = np.argsort(values)
    values[order] = np.minimum(1, np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1)))
    return [None if p is None else each for p, each in zip(p_values, values.tolist(), strict=True)]
