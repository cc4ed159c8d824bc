"""Around the kernel: check and prepare the data, solve the problems a bundle at a time, and find the intercepts."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier_study.method.svm.descent import Bundle, Documents, descend
from classifier_study.method.svm.lanes import empty_table

type Features = csr_array | NDArray[np.float32]
"""A row of unit length for each document: sparse TF-IDF, or dense vectors that the user gave."""

LANES = 32
PENALTY = 0.02
# The limit on work for a bundle, in visits to documents. Text needs some tens of sweeps at c = 1.
MAX_SWEEPS = 50_000
SPARE_VISITS = 200_000_000


class ConvergenceError(RuntimeError):
    """A fit did not reach the optimum within the solver's limit on work."""


def margins(features: Features, labels: NDArray[np.int8], *, c: float = 1.0) -> NDArray[np.float32]:
    """Give every document's margin under every problem, as problems x documents.

    `features` is documents x terms, sparse or dense, in rows of about unit length. `labels` is problems x
    documents: +1, -1, or 0 for held out. A problem with one class gives every document that class's label, and
    with none, 0. Equal problems get equal margins. Neighbouring problems are solved together, so a margin can
    move, within the tolerance, when the other problems change. It is quickest to keep like problems together.
    """
    features = csr_array(features)
    _check(features, labels, c)
    positive, negative = labels.max(axis=1, initial=0), labels.min(axis=1, initial=0)
    result = np.empty(labels.shape, np.float32)
    mixed = (positive > 0) & (negative < 0)
    result[~mixed] = (positive + negative)[~mixed, None]
    if not mixed.any():
        return result
    firsts: dict[bytes, int] = {}
    to_fit = np.flatnonzero(mixed).tolist()
    twins = {problem: firsts.setdefault(labels[problem].tobytes(), problem) for problem in to_fit}
    distinct = list(firsts.values())
    documents = _prepare(features)
    bundle = _allocate(documents)
    for start in range(0, len(distinct), LANES):
        problems = distinct[start : start + LANES]
        result[problems] = _solve(documents, bundle, labels[problems], float(c))
    for problem, first in twins.items():
        if problem != first:
            result[problem] = result[first]
    return result


def warm_up() -> None:
    """Compile the kernel, or load it from the cache."""
    margins(csr_array(np.eye(2)), np.array([[1, -1]], np.int8))


def _check(features: csr_array, labels: NDArray[np.int8], c: float) -> None:
    if labels.ndim != 2 or labels.shape[1] != features.shape[0]:
        raise ValueError(f"labels must be problems x {features.shape[0]} documents, not {labels.shape}.")
    if labels.dtype.kind != "i" or labels.min(initial=0) < -1 or labels.max(initial=0) > 1:
        raise ValueError("labels must be the integers +1, -1 and 0.")
    if not (np.abs(features.data) < 1e6).all():
        raise ValueError("features must be finite, in rows of about unit length.")
    if not 0 < c < np.inf:
        raise ValueError(f"c must be a positive number, not {c}.")


def _prepare(features: csr_array) -> Documents:
    rows = features.astype(np.float64)
    # Identical documents must be stored alike, or their sums would round differently.
    rows.sum_duplicates()
    rows.eliminate_zeros()
    frequencies = np.bincount(rows.indices, minlength=rows.shape[1])
    used = np.flatnonzero(frequencies > 1)
    # The weights of the commonest terms lie together, on few memory pages.
    shared = rows[:, used[np.argsort(-frequencies[used], kind="stable")]]
    mean = rows.sum(axis=0) / rows.shape[0]
    along_mean = rows @ mean
    mean_length = along_mean.mean()
    squares = rows.power(2)
    return Documents(
        starts=shared.indptr.astype(np.uint64),
        terms=shared.indices.astype(np.uint32),
        values=shared.data.astype(np.float32),
        unshared=(squares @ (frequencies == 1)).astype(np.float32),
        along_mean=along_mean.astype(np.float32),
        from_mean=(squares.sum(axis=1) - 2 * along_mean + mean_length).astype(np.float32),
        mean_length=float(mean_length),
        term_count=len(used),
    )


def _allocate(documents: Documents) -> Bundle:
    """Make the tables that each bundle uses in turn, in one block of memory."""
    size = len(documents.unshared)
    rows = np.cumsum([size, 1, 1, size, size, documents.term_count, size])
    return Bundle(*np.split(empty_table(int(rows[-1]), LANES), rows[:-1]))


def _start(bundle: Bundle, labels: NDArray[np.int8], c: float) -> None:
    problems = len(labels)
    for table in bundle:
        table["lanes"] = 0
    labelled = np.abs(labels).sum(axis=1, dtype=np.int32)
    bundle.labels["lanes"][:, :problems] = labels.T
    bundle.intercept["lanes"][0, :problems] = labels.sum(axis=1, dtype=np.int32) / labelled
    # With few labels or a small c, sum(beta) stays small, so it takes a larger penalty to move the intercept.
    # Spare lanes repeat the others' penalties, to keep clear of a division by zero.
    bundle.penalty["lanes"][0] = np.resize(np.maximum(PENALTY / min(c, 1), 1 / labelled), LANES)


def _solve(documents: Documents, bundle: Bundle, labels: NDArray[np.int8], c: float) -> NDArray[np.float32]:
    problems, size = labels.shape
    _start(bundle, labels, c)
    converged, _ = descend(documents, bundle, c, MAX_SWEEPS * size + SPARE_VISITS)
    if not converged:
        raise ConvergenceError(
            f"The classifier did not converge with C = {c:g}. A smaller C converges sooner."
        )
    scores = bundle.scores["lanes"].T[:problems].copy()
    scores += _intercepts(scores, labels)[:, None]
    return scores


def _intercepts(scores: NDArray[np.float32], labels: NDArray[np.int8]) -> NDArray[np.float32]:
    """Find the middle of the interval of intercepts with the least hinge loss, which is LibSVM's choice.

    The loss bends where a document's margin equals its label. Its slope starts at minus the number of
    positives and rises by one at each bend.
    """
    bends = labels - scores
    bends[labels == 0] = np.inf
    bends.sort(axis=1)
    problems, positives = np.arange(len(labels)), (labels > 0).sum(axis=1, dtype=np.int32)
    low, high = bends[problems, positives - 1], bends[problems, positives]
    return np.asarray((low + high) / 2, np.float32)
