"""Classifiers other than the paper's: any estimator in scikit-learn's style that has a decision function."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier_study.method.svm import Features
from evalsite.core.errors import InputError


def logistic_regression(c: float) -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(alpha=1 / c, max_iter=1000)


def seeded(estimator: Any, seed: int) -> Any:
    """Copy an estimator, with the study's seed wherever it has no `random_state` of its own."""
    from sklearn.base import clone

    if isinstance(estimator, type) or not all(hasattr(estimator, it) for it in ("fit", "decision_function")):
        raise InputError(
            f"{estimator!r} is not an estimator with `fit` and `decision_function`, such as RidgeClassifier()."
        )
    copy = clone(estimator, safe=False)
    if hasattr(copy, "set_params"):
        unset = [name for name, value in copy.get_params().items() if value is None]
        copy.set_params(**{name: seed for name in unset if name.rpartition("__")[2] == "random_state"})
    return copy


def margins(estimator: Any, features: Features, labels: NDArray[np.int8]) -> NDArray[np.float32]:
    """Fit a fresh copy of the estimator to each row of labels, and give margins as `svm.margins` does."""
    from sklearn.base import clone

    rows = features.astype(np.float64)
    if isinstance(rows, csr_array) and rows.nnz:
        # A topic uses few of the study's terms, and liblinear takes only 32-bit indexes.
        terms, columns = np.unique(rows.indices, return_inverse=True)
        parts = rows.data, columns.astype(np.int32), rows.indptr.astype(np.int32)
        rows = csr_array(parts, shape=(rows.shape[0], len(terms)))
    result = np.empty(labels.shape, np.float32)
    for problem, given in enumerate(labels):
        classes = given[given != 0]
        if len(set(classes.tolist())) < 2:
            result[problem] = classes[0] if len(classes) else 0
            continue
        model = clone(estimator, safe=False)
        model.fit(rows[given != 0], classes)
        result[problem] = model.decision_function(rows)
    if not np.isfinite(result).all():
        raise ValueError("The estimator's decision function gave NaN or infinity.")
    return result
