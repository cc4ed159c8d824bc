"""Nearest neighbours by cosine."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

BLOCK_ROWS = 128
"""Headwords to a matrix product. Among 200,000 words, their cosines take 100 MB."""
SAMPLE = 16_384

Vectors = NDArray[np.float32]


def nearest(
    vectors: Vectors, headwords: Sequence[int], among: int, count: int
) -> Iterator[tuple[list[int], list[float]]]:
    """Yield each headword's `count` nearest rows among the first `among`, and their cosines, best first.

    `vectors` have unit length, and `headwords` are rows of them. A word is not its own neighbour, and ties go to
    the earlier row.
    """
    for start in range(0, len(headwords), BLOCK_ROWS):
        rows = list(headwords[start : start + BLOCK_ROWS])
        for row, cosines in zip(rows, vectors[rows] @ vectors[:among].T, strict=True):
            best = _highest(cosines, count + 1)
            best = best[best != row][:count]
            yield best.tolist(), cosines[best].tolist()


def _highest(values: Vectors, count: int) -> NDArray[np.intp]:
    """Return the places of the `count` highest values, highest first.

    The best of a sample are a floor for the best of all. One comparison then leaves few values to sort.
    """
    sample = values[: max(SAMPLE, count)]
    place = max(0, len(sample) - count)
    above = np.flatnonzero(values >= np.partition(sample, place)[place])
    return above[np.argsort(-values[above], kind="stable")[:count]]
