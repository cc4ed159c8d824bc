"""The SVM kernel: dual coordinate descent on a bundle of problems, one to a SIMD lane.

With beta = y * alpha, each problem minimises |sum(beta_i x_i)|^2 / 2 - sum(beta_i y_i), with beta_i between
0 and c * y_i, subject to sum(beta) = 0. docs/solver.md gives the reasons for each step.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from classifier_study.method.svm.lanes import LaneTable, clip, largest, load, prefetch, store

# A step is lengthened by this share of the document's last one, but stays short of twice its own length, so
# that it still descends.
MOMENTUM = 0.6
LONGEST_STEP = 1.9
# A document whose violation is below this share of the last pass's worst is visited ever less often...
QUIET = 0.3
NAP_GROWTH = 1.3
LONGEST_NAP = 100.0
# ...and below this share its step is not worth the work.
NEGLIGIBLE = 0.04
# Smaller steps are mostly rounding, and many of them would carry the weights away from sum(beta_i x_i).
SMALLEST_STEP = 1e-6
# The intercept's pace falls off over this many passes: naps and momentum delay the answer to its moves,
# and at a constant pace it can circle for ever.
INTERCEPT_PACE = 1.5
BOLD_PASSES = 40.0

TOLERANCE = 2e-4
# From this many documents and terms, a gap twice as wide still hides an error of only about 0.001.
LARGE = 2000
# The penalty on a smaller sum(beta) calls for less than the smallest step.
SMALLEST_TOTAL = 5e-5
EASY_SWEEPS = 30.0


class Documents(NamedTuple):
    """CSR rows of the terms that documents share, and what else the kernel needs of each document."""

    starts: NDArray[np.uint64]
    terms: NDArray[np.uint32]
    values: NDArray[np.float32]
    unshared: NDArray[np.float32]  # Squared length in the terms that no other document has.
    along_mean: NDArray[np.float32]  # Product with the mean document.
    from_mean: NDArray[np.float32]  # Squared distance from the mean document.
    mean_length: float  # Squared length of the mean document.
    term_count: int


class Bundle(NamedTuple):
    """The problems that are solved side by side.

    Each table has a lane for each problem. Those after the first three start at zero.
    """

    labels: LaneTable
    intercept: LaneTable  # One row: where the search starts.
    penalty: LaneTable  # One row: the weight of sum(beta)^2 in the augmented Lagrangian.
    beta: LaneTable
    last_steps: LaneTable
    weights: LaneTable  # A row for each term; the other tables have one for each document.
    scores: LaneTable  # The result: margins without the intercept.


@njit(inline="always")
def _shuffle_due(order: NDArray[np.int64], due: NDArray[np.int64], now: int) -> int:
    """Put the documents that are due at the front of `order`, in an order that depends only on `now`."""
    count = 0
    state = np.uint64(now)
    for document in range(len(due)):
        if due[document] <= now:
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            place = (state >> np.uint64(32)) * np.uint64(count + 1) >> np.uint64(32)
            order[count] = order[place]
            order[place] = document
            count += 1
    return count


@njit
def _tolerance(c: float, size: int, terms: int, sweeps: float, spent: float) -> float:
    """Give the gap at which to stop. `spent` is the share of the budget that is used up."""
    # A small c shrinks the differences between margins. A large c, few terms and slow progress mean ill
    # conditioning, where the same gap hides a larger error. With few documents, accuracy is cheap.
    wanted = min(c, 1 / c) ** 0.5 * min(size / 250, terms / 250, 1) * min(EASY_SWEEPS / sweeps, 1) ** 2
    # Float32 can tell no finer, least of all in a beta near a large c.
    resolution = max(5e-6, 2e-7 * c)
    widest = TOLERANCE * (2 if min(size, terms) >= LARGE else 1)
    return float(min(max(widest * max(wanted, spent), resolution), widest))


@njit(nogil=True, error_model="numpy")
def descend(documents: Documents, bundle: Bundle, c: float, budget: int) -> tuple[bool, int]:
    """Solve a bundle. Returns whether every lane converged within `budget` visits to documents, and the visits."""
    starts, terms, values, unshared, along_mean, from_mean, mean_length, _ = documents
    labels, first_intercept, penalties, beta, last_steps, weights, scores = bundle
    size = len(labels)
    order, due, naps = np.zeros(size, np.int64), np.zeros(size, np.int64), np.ones(size)
    zero, penalty = load(beta, 0), load(penalties, 0)
    # `total` is sum(beta), and `mean_score` the score of the mean document.
    intercept, drift, total, mean_score = load(first_intercept, 0), zero, zero, zero
    now, visits, worst, checking = 0, 0, 1.0, False
    while visits < budget:
        count = _shuffle_due(order, due, now)
        # A checking pass changes nothing, so its gap and scores belong to one solution.
        pace = 0.0 if checking else INTERCEPT_PACE / np.sqrt(1 + now / BOLD_PASSES)
        rate = penalty * (pace / (count + size / 10))
        quiet, negligible, worst = QUIET * worst, max(NEGLIGIBLE * worst, SMALLEST_STEP), 0.0
        for visit in range(count):
            i, soon = order[visit], order[min(visit + 2, count - 1)]
            # The order is random, so the processor cannot guess what comes next.
            prefetch(terms, starts[soon])
            prefetch(values, starts[soon])
            prefetch(labels, soon)
            prefetch(beta, soon)
            prefetch(last_steps, soon)
            label, old = load(labels, i), load(beta, i)
            # Four sums take turns, so that none waits for its last addition.
            score, second, third, fourth = old * unshared[i], zero, zero, zero
            for k in range(starts[i], starts[i + 1]):
                score, second, third, fourth = (
                    second,
                    third,
                    fourth,
                    score + load(weights, terms[k]) * values[k],
                )
            score = (score + second) + (third + fourth)
            centred = score - mean_score - total * (along_mean[i] - mean_length)
            curvature = penalty + from_mean[i]
            step = (label - intercept - centred - drift - total * penalty) / curvature
            violation = largest(clip(step, zero - old, label * c - old) * curvature)
            worst = max(worst, violation)
            longer = naps[i] * (NAP_GROWTH if violation else 2 * NAP_GROWTH)
            naps[i] = 1.0 if violation > quiet else min(longer, LONGEST_NAP)
            due[i] = now + int(naps[i])
            drift = drift + total * rate
            if checking:
                store(scores, i, score)
            elif violation > negligible:
                step = clip(step + load(last_steps, i) * MOMENTUM, step, step * LONGEST_STEP)
                new = clip(old + step, zero, label * c)
                step = new - old
                store(beta, i, new)
                store(last_steps, i, step)
                total, mean_score = total + step, mean_score + step * along_mean[i]
                # Backwards, so that a long row meets first the weights that are still in the nearest cache.
                last = starts[i + 1] - np.uint64(1)
                for back in range(starts[i + 1] - starts[i]):
                    store(
                        weights,
                        terms[last - back],
                        load(weights, terms[last - back]) + step * values[last - back],
                    )
        # What the intercept is too coarse to take up stays in the drift.
        moved = intercept + drift
        intercept, drift = moved, drift - (moved - intercept)
        now, visits = now + 1, visits + count + 1
        tolerance = _tolerance(c, size, len(weights), visits / size, visits / budget)
        settled = largest(total) < max(tolerance, SMALLEST_TOTAL) and worst < tolerance
        if checking and settled:
            return True, visits
        checking = settled
        if checking:
            due[:] = now
    return False, visits


# With no folder to write to, each process compiles for itself.
with suppress(RuntimeError):
    descend.enable_caching()
