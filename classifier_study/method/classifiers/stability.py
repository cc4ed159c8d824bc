"""Section 3.3: how alike the fold models rank, which justifies joining their margins in one ranking."""

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.classifiers.folds import deal, hold_out
from classifier_study.method.classifiers.training import CrossValidation, as_labels
from classifier_study.method.design.topics import Panel

_CELLS_A_BLOCK = 4_000_000


def mean_kendall_tau(rankings: NDArray[np.float32]) -> float | None:
    """Average Kendall's tau-b over the pairs of rows for which it is defined.

    Tau-b is the cosine of two rankings' signs over all pairs of documents, so one product gives them all.
    """
    rows, size = rankings.shape
    products = np.zeros((rows, rows))
    block = max(1, _CELLS_A_BLOCK // rankings.size)
    for start in range(0, size, block):
        signs = np.sign(rankings[:, start : start + block, None] - rankings[:, None, :]).reshape(rows, -1)
        products += np.einsum("ik,jk->ij", signs, signs)
    first, second = np.triu_indices(rows, 1)
    norms = np.sqrt(products[first, first] * products[second, second])
    return float((products[first, second][norms > 0] / norms[norms > 0]).mean()) if norms.any() else None


def stability(validation: CrossValidation, panel: Panel, random: np.random.Generator) -> float | None:
    """Set a stratified tenth aside, train the authority's fold models on the rest, and compare them on it."""
    folds = validation.settings.folds
    aside = deal(panel.relevant, 10, random) == 0
    dealt = np.zeros(len(aside), np.int8)
    dealt[~aside] = deal(panel.relevant[:, ~aside], folds, random)
    labels = as_labels(panel.relevant[:1]) * ~aside
    return mean_kendall_tau(validation.solve(hold_out(labels, dealt, folds))[:, aside])
