"""Least-squares ratings of any number of systems, and their jackknife variances.

The ratings r minimise sum((cell - (r_a - r_b))^2) and sum to zero. With two systems, r_a - r_b is the mean cell.
They depend on the cells only through each pair's count and total, so deleting an evaluator or a subject is a
subtraction and one small system of equations, and the work is linear in the cells.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from comparisons.method.statistics.arrays import Floats, Ints, Mask, cross_sums, known


@dataclass(frozen=True)
class Cells:
    """The cells that ratings are fitted to, with an entry in each array. `pair` is a place in `pairs_of(systems)`."""

    systems: int
    evaluator: Ints
    subject: Ints
    pair: Ints
    value: Floats

    def only(self, kept: Mask | Ints) -> Cells:
        return Cells(
            self.systems, self.evaluator[kept], self.subject[kept], self.pair[kept], self.value[kept]
        )

    def as_one_pair(self) -> Cells:
        """Give the same cells as if they all set one system against one other."""
        return replace(self, systems=2, pair=np.zeros_like(self.pair))

    def by(self, groups: Ints, count: int) -> tuple[Floats, Floats]:
        """Count and sum the cells of each group (rows) and pair (columns)."""
        shape = count, len(pairs_of(self.systems))
        return cross_sums(groups, self.pair, None, shape), cross_sums(groups, self.pair, self.value, shape)


@dataclass(frozen=True)
class Spread:
    """An estimate and its three jackknife variances. Each is NaN where the votes do not link its systems."""

    mean: float
    by_evaluator: float
    by_subject: float
    by_cell: float
    evaluators: int
    effective_evaluators: float
    subjects: int

    @property
    def variance(self) -> float:
        """The maximum rule of MacKinnon, Nielsen and Webb (arXiv 2406.08880)."""
        return max(self.by_evaluator + self.by_subject - self.by_cell, self.by_evaluator, self.by_subject)


@dataclass(frozen=True)
class Fit:
    pairs: list[Spread]
    """Of r_a - r_b, in the order of `pairs_of`."""
    systems: list[Spread]
    """Of each rating."""


@cache
def pairs_of(systems: int) -> list[tuple[int, int]]:
    """List every pair of positions: (0, 1), (0, 2), ... (1, 2), ..."""
    return list(combinations(range(systems), 2))


def ratings(counts: Floats, totals: Floats) -> Floats:
    """Rate the systems once for each row of the pairs' counts and totals.

    A system with no cell gets NaN. So do all of them if the rest fall into groups that no cell links.
    """
    solved, linked, _ = _solve(counts, totals)
    voted = counts @ np.abs(_differences(solved.shape[1])) > 0
    return np.where(voted & (linked | ~voted[:, None, :]).all(axis=2), rounded(solved), np.nan)


def rate_pairs(systems: int, pairs: Mapping[tuple[int, int], tuple[int, float]]) -> list[float | None]:
    """Rate the systems from the count and total of each pair that has any cells."""
    counts, totals = np.array([pairs.get(pair, (0, 0)) for pair in pairs_of(systems)], float).T
    return list(map(known, ratings(counts[None], totals[None])[0].tolist()))


def rounded(values: Floats) -> Floats:
    """Drop the solver's rounding error, so that a tie is a tie in any order of upload."""
    return np.round(values, 12) + 0.0


def fit(cells: Cells) -> Fit:
    """Estimate each pair's difference and each rating, and jackknife them by evaluator, subject and cell."""
    counts, totals = cells.by(np.zeros_like(cells.pair), 1)
    (solved,), linked, (matrix,) = _solve(counts, totals)
    differences = _differences(cells.systems)
    voted = counts[0] @ np.abs(differences) > 0
    contrasts = np.vstack([differences, np.eye(cells.systems) - voted / max(1, voted.sum())])
    means = np.where(_estimable(contrasts, linked), rounded(contrasts @ solved), np.nan)
    by_evaluator, each_evaluator = _jackknife(cells, cells.evaluator, solved, contrasts)
    by_subject, each_subject = _jackknife(cells, cells.subject, solved, contrasts)
    by_cell = _cell_jackknife(cells, solved, matrix, contrasts)
    evaluators, subjects = ((each > 0).sum(axis=0).tolist() for each in (each_evaluator, each_subject))
    effective = effective_number(each_evaluator).tolist()
    figures = np.column_stack([means, by_evaluator, by_subject, by_cell]).tolist()
    members = [*pairs_of(cells.systems), *((each, each) for each in range(cells.systems))]
    spreads = [
        Spread(mean, ve, vs, vc, *(min(each[a], each[b]) for each in (evaluators, effective, subjects)))
        for (mean, ve, vs, vc), (a, b) in zip(figures, members, strict=True)
    ]
    return Fit(spreads[: len(differences)], spreads[len(differences) :])


def effective_number(cells_each: Floats) -> Floats:
    """Give sum(n)^2 / sum(n^2) for each column: someone who quits early counts for a fraction of an evaluator."""
    found: Floats = cells_each.sum(axis=0) ** 2 / np.maximum(1, (cells_each**2).sum(axis=0))
    return found


@cache
def _differences(systems: int) -> Floats:
    """Give a row for each pair, with +1 for its first system and -1 for its second."""
    a, b = np.array(pairs_of(systems)).T
    return np.asarray(np.eye(systems)[a] - np.eye(systems)[b])


def _solve(counts: Floats, totals: Floats) -> tuple[Floats, Mask, Floats]:
    """Solve the normal equations of each row. Also give which systems a chain of cells links, and the matrices."""
    systems = isqrt(2 * counts.shape[1]) + 1
    differences = _differences(systems)
    products = (differences[:, :, None] * differences[:, None, :]).reshape(len(differences), -1)
    matrices = (counts @ products).reshape(-1, systems, systems)
    reach: NDArray[np.float32] = ((matrices != 0) | np.eye(systems, dtype=bool)).astype(np.float32)
    for _ in range((systems - 2).bit_length()):
        reach = np.minimum(reach @ reach, 1)
    matrices += reach  # Makes the ratings of each linked group sum to zero, and the matrix invertible.
    return np.linalg.solve(matrices, (totals @ differences)[:, :, None])[:, :, 0], reach > 0, matrices


def _estimable(contrasts: Floats, linked: Mask) -> Mask:
    """Tell for each contrast whether its systems are linked in every one of the solutions."""
    involved, apart = contrasts != 0, ~linked.all(axis=0)
    return np.asarray(~((involved @ apart) & involved).any(axis=1))


def _jackknife(cells: Cells, groups: Ints, solved: Floats, contrasts: Floats) -> tuple[Floats, Floats]:
    """Give each contrast's (G - 1) / G * sum((m_g - m)^2), and each group's number of cells with each system.

    m_g is the estimate without group g, and m the full one.
    """
    present = np.bincount(groups) > 0
    size = int(present.sum())
    counts, totals = cells.by((np.cumsum(present) - 1)[groups], size)
    without, linked, _ = _solve(counts.sum(axis=0) - counts, totals.sum(axis=0) - totals)
    variances = (size - 1) / max(1, size) * (((without - solved) @ contrasts.T) ** 2).sum(axis=0)
    cells_each = counts @ np.abs(_differences(cells.systems))
    return np.where(_estimable(contrasts, linked), variances, np.nan), cells_each


def _cell_jackknife(cells: Cells, solved: Floats, matrix: Floats, contrasts: Floats) -> Floats:
    """Give the same sum over single cells, by the Sherman-Morrison formula.

    Deleting a cell moves the ratings by its pair's pull, times its residual, over 1 less its leverage. A cell with
    a leverage of 1 is the only link between two groups of systems, and moves nothing within either.
    """
    differences, size = _differences(cells.systems), len(cells.value)
    pull = np.linalg.solve(matrix, differences.T).T
    slack = 1 - (pull * differences).sum(axis=1)
    squares = np.bincount(
        cells.pair, (cells.value - (differences @ solved)[cells.pair]) ** 2, len(differences)
    )
    weights = squares / np.where(slack > 1e-9, slack, np.inf) ** 2
    found: Floats = (size - 1) / max(1, size) * (contrasts @ pull.T) ** 2 @ weights
    return found
