"""Learning curves: max F1 by the number of training labels, and what a stand-in's labels are worth."""

import numpy as np

from classifier_study.method.classifiers.metrics import Floats
from classifier_study.method.classifiers.training import CrossValidation, as_labels
from classifier_study.method.design.topics import Panel
from classifier_study.method.results import Curve, Match

# Shares rather than counts, so that every topic, whatever its size, is in every point of the mean curve.
SHARES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2)


def _samples(topics: int, documents: int) -> int:
    """Choose how many samples to draw at each size. Many topics, or large ones, are smooth by themselves."""
    return max(1, min(8, 24 // topics, 10_000 // documents))


def learning_curves(
    validation: CrossValidation, panel: Panel, full: Floats, topics: int, random: np.random.Generator
) -> list[Curve]:
    """Make a curve for each stand-in, ending in the assessors' `full` scores. All train on the same samples."""
    assessors, size = panel.relevant.shape
    sizes = np.ceil(np.array(SHARES) * size)
    places = np.array([random.permutation(size) for _ in range(_samples(topics, size))])
    # Samples by sizes by assessors by documents.
    labels = as_labels(panel.relevant) * (places[:, None, None, :] < sizes[:, None, None])
    scores = validation.max_f1(labels.reshape(-1, size), panel.relevant[0])
    scores = scores.reshape(-1, len(SHARES), assessors).mean(axis=0)
    authority, *stand_ins = np.vstack([scores, full]).T.tolist()
    trained_on = (np.append(sizes, size) * (1 - 1 / validation.settings.folds)).tolist()
    return [Curve(trained_on, authority, stand_in) for stand_in in stand_ins]


def mean_curve(curves: list[Curve]) -> Curve:
    return Curve(*np.mean([[each.labels, each.authority, each.stand_in] for each in curves], axis=0).tolist())


def matches(curve: Curve) -> list[Match]:
    """Find where the stand-ins' curve first reaches each point of the authority's, interpolating in log labels."""
    found = []
    for labels, target in zip(curve.labels, curve.authority, strict=True):
        first = next((point for point, score in enumerate(curve.stand_in) if score >= target), None)
        needed = None if first is None else curve.labels[first]
        if first:
            span = slice(first - 1, first + 1)
            needed = float(np.exp(np.interp(target, curve.stand_in[span], np.log(curve.labels[span]))))
        found.append(Match(labels, target, needed))
    return found
