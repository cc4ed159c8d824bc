"""Section 3.3: cross-validated classifiers. Each sees one row of training labels and the folds, no more."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier_study.method import svm
from classifier_study.method.classifiers import estimators
from classifier_study.method.classifiers.calibration import calibrate, decide
from classifier_study.method.classifiers.folds import deal_inner, hold_out
from classifier_study.method.classifiers.metrics import Floats, cutoffs, max_f1
from classifier_study.method.settings import Settings

# Problems times documents. Each call to the solver has a fixed cost, and this bounds its memory.
_CELLS_A_CALL = 4_000_000


def _groups(labels: NDArray[np.int8], problems_a_row: int) -> Iterator[slice]:
    """Split the rows of labels into slices that are small enough for one call to the solver."""
    size = max(1, _CELLS_A_CALL // (problems_a_row * labels.shape[1]))
    return (slice(start, start + size) for start in range(0, len(labels), size))


def as_labels(relevant: NDArray[np.bool_]) -> NDArray[np.int8]:
    return np.where(relevant, np.int8(1), np.int8(-1))


def _own_fold[Float: (np.float32, np.float64)](
    values: NDArray[Float], dealt: NDArray[np.int8], folds: int
) -> NDArray[Float]:
    """Pick each document's value from the problem that held it out, which undoes `hold_out`."""
    by_fold = values.reshape(-1, folds, values.shape[1])
    return np.take_along_axis(by_fold, np.atleast_2d(dealt)[:, None, :], axis=1)[:, 0]


@dataclass(frozen=True)
class CrossValidation:
    """A panel's documents and folds. Labels are rows of +1, -1, or 0 for a document not to train on."""

    features: svm.Features
    dealt: NDArray[np.int8]
    settings: Settings
    estimator: Any = None
    """One in scikit-learn's style, to use in place of the paper's SVM."""

    def solve(self, problems: NDArray[np.int8]) -> NDArray[np.float32]:
        """Train on each row of labels, and give every document's margin."""
        if self.estimator is not None:
            return estimators.margins(self.estimator, self.features, problems)
        return svm.margins(self.features, problems, c=self.settings.c)

    def margins(self, labels: NDArray[np.int8]) -> NDArray[np.float32]:
        """Give, for each row of labels, the held-out margins that together form one ranking."""
        folds, margins = self.settings.folds, np.empty(labels.shape, np.float32)
        for group in _groups(labels, folds):
            solved = self.solve(hold_out(labels[group], self.dealt, folds))
            margins[group] = _own_fold(solved, self.dealt, folds)
        return margins

    def max_f1(self, labels: NDArray[np.int8], truth: NDArray[np.bool_]) -> Floats:
        """Measure, for each row of labels, how well its held-out margins rank."""
        groups = _groups(labels, self.settings.folds)
        return np.concatenate([max_f1(cutoffs(self.margins(labels[group]), truth)) for group in groups])

    def classify(
        self, labels: NDArray[np.int8], shuffle: NDArray[np.int64]
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Give, for each row of labels, the held-out margins and a yes or no for each document.

        Each fold is calibrated on an inner split of its training part.
        """
        folds, inner_folds = self.settings.folds, self.settings.inner_folds
        margins, probabilities = np.empty(labels.shape, np.float32), np.empty(labels.shape)
        for group in _groups(labels, folds * (1 + inner_folds)):
            training = hold_out(labels[group], self.dealt, folds)
            inner = deal_inner(training, inner_folds, shuffle)
            solved = self.solve(np.vstack([training, hold_out(training, inner, inner_folds)]))
            outer_margins, inner_margins = solved[: len(training)], solved[len(training) :]
            calibrated = calibrate(_own_fold(inner_margins, inner, inner_folds), training, outer_margins)
            margins[group] = _own_fold(outer_margins, self.dealt, folds)
            probabilities[group] = _own_fold(calibrated, self.dealt, folds)
        return margins, decide(probabilities)
