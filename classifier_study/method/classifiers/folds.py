"""Section 3.3: dealing documents into folds, and the random numbers that do it."""

import hashlib

import numpy as np
from numpy.typing import NDArray


def generator(seed: int, topic: str, purpose: str) -> np.random.Generator:
    """Make a random stream of its own for each topic and purpose, so that no other work can move it."""
    digest = hashlib.sha256(f"{purpose}:{topic.casefold()}".encode()).digest()
    return np.random.default_rng([seed, int.from_bytes(digest[:16])])


def deal(relevant: NDArray[np.bool_], folds: int, random: np.random.Generator) -> NDArray[np.int8]:
    """Give each document a fold: sort by the pattern of labels (assessors by documents), and deal round."""
    size = relevant.shape[1]
    order = np.lexsort((random.permutation(size), *relevant[::-1]))
    dealt = np.empty(size, np.int8)
    dealt[order] = np.arange(size) % folds
    return dealt


def deal_inner(labels: NDArray[np.int8], folds: int, shuffle: NDArray[np.int64]) -> NDArray[np.int8]:
    """Deal folds for each row of training labels, stratified by that row alone. `shuffle` breaks ties."""
    shuffled = labels[:, shuffle]
    positive, negative = shuffled > 0, shuffled < 0
    after_positives = positive.sum(axis=1, keepdims=True) + negative.cumsum(axis=1, dtype=np.int32)
    dealt = np.empty_like(labels)
    dealt[:, shuffle] = np.where(positive, positive.cumsum(axis=1, dtype=np.int32), after_positives) % folds
    return dealt


def hold_out(labels: NDArray[np.int8], dealt: NDArray[np.int8], folds: int) -> NDArray[np.int8]:
    """Repeat each row of labels once for each fold, with that fold's labels set to 0."""
    trained_on = dealt[..., None, :] != np.arange(folds, dtype=np.int8)[:, None]
    problems: NDArray[np.int8] = labels[:, None, :] * trained_on
    return problems.reshape(-1, labels.shape[1])
