"""The array types of the statistics, and sums by group."""

from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def sums(groups: Ints, values: NDArray[Any], count: int) -> Ints:
    """Sum whole numbers in each of `count` groups."""
    return np.bincount(groups, values, count).astype(np.int64)


def cross_sums(rows: Ints, columns: Ints, values: NDArray[Any] | None, shape: tuple[int, int]) -> Floats:
    """Sum the values, or count the entries, by row and column."""
    return np.bincount(rows * shape[1] + columns, values, shape[0] * shape[1]).reshape(shape).astype(float)


def known(value: float) -> float | None:
    """Give None for NaN, which JSON cannot hold."""
    return None if isnan(value) else float(value)
