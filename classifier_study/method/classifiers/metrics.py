"""Sections 3.1 and 4.4: measures against the authority's labels, for many rankings at once.

Margins and decisions are rankings by documents. `weights` says how often each document counts, with a row for
each bootstrap sample of a single ranking. A measure is NaN where its sample lacks a class that it needs.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Cutoffs(NamedTuple):
    """The documents read and the relevant ones found, after each rank."""

    read: Floats
    found: Floats
    allowed: NDArray[np.bool_]
    """False where the cut would split tied margins."""


def cutoffs(margins: NDArray[np.float32], truth: NDArray[np.bool_], weights: Floats | None = None) -> Cutoffs:
    order = np.argsort(-margins, axis=1)
    ordered = np.take_along_axis(margins, order, axis=1)
    allowed = np.ones(margins.shape, bool)
    allowed[:, :-1] = ordered[:, :-1] != ordered[:, 1:]
    if weights is None:
        return Cutoffs(
            np.arange(1.0, len(truth) + 1)[None], truth[order].cumsum(axis=1, dtype=float), allowed
        )
    counts = weights[:, order[0]]
    return Cutoffs(counts.cumsum(axis=1), (counts * truth[order]).cumsum(axis=1), allowed)


def max_f1(cuts: Cutoffs) -> Floats:
    """Find the best `2 * found / (read + relevant)` over all cut-offs."""
    best: Floats = (2 * cuts.found / (cuts.read + cuts.found[:, -1:]) * cuts.allowed).max(axis=1)
    return best


def auc(cuts: Cutoffs) -> Floats:
    """Give the chance that a relevant document outranks an irrelevant one, a tie counting as half."""
    found = np.maximum.accumulate(cuts.found * cuts.allowed, axis=1)
    wrong = np.maximum.accumulate((cuts.read - cuts.found) * cuts.allowed, axis=1)
    heights = found - np.diff(found, axis=1, prepend=0) / 2
    area: Floats = (np.diff(wrong, axis=1, prepend=0) * heights).sum(axis=1)
    area /= found[:, -1] * wrong[:, -1]
    return area


def depth(cuts: Cutoffs, recall: float) -> Floats:
    """Give the share of the ranking that must be read to reach the recall."""
    # 0.55 * 100 is a hair over 55 in floating point.
    enough = cuts.allowed & (cuts.found >= recall * cuts.found[:, -1:] - 1e-9)
    read: Floats = np.where(enough, cuts.read, np.inf).min(axis=1)
    read /= cuts.read[:, -1]
    return read


def f1(decisions: NDArray[np.bool_], truth: NDArray[np.bool_], weights: Floats | None = None) -> Floats:
    counts = np.ones(len(truth)) if weights is None else weights
    hits, chosen, relevant = ((counts * each).sum(axis=-1) for each in (decisions & truth, decisions, truth))
    score: Floats = 2 * hits / (chosen + relevant)
    return score


def measure(
    margins: NDArray[np.float32],
    decisions: NDArray[np.bool_],
    truth: NDArray[np.bool_],
    recall: float,
    weights: Floats | None = None,
) -> Floats:
    """Score rankings (or samples) by metrics, in the order of `results.METRICS`."""
    cuts = cutoffs(margins, truth, weights)
    with np.errstate(invalid="ignore"):
        return np.stack([max_f1(cuts), f1(decisions, truth, weights), auc(cuts), depth(cuts, recall)], axis=1)
