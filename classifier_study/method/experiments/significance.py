"""Is a difference more than chance? Across topics by a t test; within a single topic by a bootstrap."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

BOOTSTRAP_SAMPLES = 1000
_SAMPLES_AT_ONCE = 50


class Evidence(NamedTuple):
    interval: tuple[float, float] | None
    """95%, for the mean difference."""
    p: float | None
    test: str
    least_p: float = 0
    """The least p that the test could give."""


def paired_t_test(differences: ArrayLike) -> Evidence:
    """Test the mean difference, two-tailed.

    Undefined for one topic, or for the same difference other than zero in every topic.
    """
    values = np.asarray(differences, dtype=float)
    if len(values) < 2:
        return Evidence(None, None, "none: one topic")
    test = f"paired t test, {len(values):,} topics"
    mean, error = float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values)))
    if error < 1e-12:
        return Evidence((0, 0), 1, test) if abs(mean) < 1e-12 else Evidence(None, None, "none: no variance")
    reach = float(stdtrit(len(values) - 1, 0.975)) * error
    return Evidence((mean - reach, mean + reach), float(2 * stdtr(len(values) - 1, -abs(mean) / error)), test)


def tail_p(differences: NDArray[np.float64]) -> float:
    """Give twice the share of samples on the rarer side of zero. One is added, so it is never 0."""
    rarer = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return min(1, 2 * (rarer + 1) / (len(differences) + 1))


def least_tail_p(samples: int) -> float:
    """Give the least p that `tail_p` can, which is when every sample is on one side of zero."""
    return 2 / (samples + 1)


def bootstrap_weights(documents: int, random: np.random.Generator) -> Iterator[NDArray[np.float64]]:
    """Yield how often each document is drawn, in blocks of samples by documents."""
    for _ in range(BOOTSTRAP_SAMPLES // _SAMPLES_AT_ONCE):
        draws = random.integers(documents, size=(_SAMPLES_AT_ONCE, documents))
        yield np.array([np.bincount(sample, minlength=documents) for sample in draws], dtype=float)


def paired_bootstrap(differences: ArrayLike) -> Evidence:
    """Give the percentile interval of a difference that was measured on each sample."""
    values = np.asarray(differences, dtype=float)
    low, high = np.quantile(values, [0.025, 0.975]).tolist()
    return Evidence((low, high), tail_p(values), "paired bootstrap over documents", least_tail_p(len(values)))
