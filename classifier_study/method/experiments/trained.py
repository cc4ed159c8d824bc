"""A panel's classifiers under every condition, and their scores as one topic's."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.classifiers.folds import generator
from classifier_study.method.classifiers.metrics import Floats, cutoffs, max_f1, measure
from classifier_study.method.classifiers.training import CrossValidation
from classifier_study.method.design.topics import Panel
from classifier_study.method.experiments.conditions import condition_rows
from classifier_study.method.experiments.rechecking import ORDERS, mean_rechecked, measure_rechecked, retrain
from classifier_study.method.experiments.significance import bootstrap_weights
from classifier_study.method.results import METRICS, Rechecked, Scores, TopicScores


@dataclass(frozen=True)
class Trained:
    """A panel's classifiers. The first four arrays have a row for each of `training_labels`, or each assessor."""

    panel: Panel
    validation: CrossValidation
    labels: NDArray[np.int8]
    margins: NDArray[np.float32]
    decisions: NDArray[np.bool_]
    scores: Floats
    recheck_margins: NDArray[np.float32]
    """As `retrain` gives them."""
    rechecked: list[Rechecked]
    """For each stand-in."""


def train(panel: Panel, validation: CrossValidation, labels: NDArray[np.int8], topic: str) -> Trained:
    """Train on each row of labels, and then on the stand-ins' with some of them rechecked."""
    settings, truth = validation.settings, panel.relevant[0]
    shuffle = generator(settings.seed, topic, "inner folds").permutation(len(truth))
    margins, decisions = np.empty(labels.shape, np.float32), np.empty(labels.shape, bool)
    # The authority is solved apart, so that its labels cannot touch even the rounding of the others.
    for rows in (slice(0, 1), slice(1, None)):
        margins[rows], decisions[rows] = validation.classify(labels[rows], shuffle)
    scores = measure(margins, decisions, truth, settings.recall)
    random = generator(settings.seed, topic, "rechecking")
    retrained = retrain(validation, panel, margins[1 : len(panel.assessors)], random)
    rechecked = [measure_rechecked(each, truth, settings.recall) for each in retrained]
    return Trained(panel, validation, labels, margins, decisions, scores, retrained, rechecked)


def named(values: Floats) -> Scores:
    return dict(zip(METRICS, values.tolist(), strict=True))


def topic_scores(panels: list[Trained], topic: str, *, bootstrap: bool) -> TopicScores:
    """Average the panels' scores into the topic's."""
    conditions = _by_condition(panels, [trained.scores for trained in panels])
    return TopicScores(
        conditions={condition: named(values) for condition, values in conditions.items()},
        rechecked=mean_rechecked([each for trained in panels for each in trained.rechecked]),
        resampled=_resample(panels, topic) if bootstrap else {},
    )


def _by_condition(panels: list[Trained], scores: list[Floats]) -> dict[str, Floats]:
    """Average each panel's scores, which have a row for each training, into the conditions that were trained."""
    rows = [condition_rows(trained.panel) for trained in panels]
    return {
        name: np.vstack([each[of[name]] for each, of in zip(scores, rows, strict=True)]).mean(axis=0)
        for name, wanted in rows[0].items()
        if max(wanted) < len(scores[0])
    }


def _resample(panels: list[Trained], topic: str) -> dict[str, dict[str, list[float]]]:
    """Measure every condition on the same bootstrap samples, less those on which a measure is undefined."""
    documents = np.unique(np.concatenate([trained.panel.documents for trained in panels]))
    random, blocks = generator(panels[0].validation.settings.seed, topic, "bootstrap"), []
    for weights in bootstrap_weights(len(documents), random):
        scores, rechecked = zip(
            *(_remeasure(it, weights[:, np.searchsorted(documents, it.panel.documents)]) for it in panels),
            strict=True,
        )
        orders = dict(zip(ORDERS, np.mean(rechecked, axis=0)[..., None], strict=True))
        blocks.append(_by_condition(panels, list(scores)) | orders)
    samples = {condition: np.vstack([block[condition] for block in blocks]) for condition in blocks[0]}
    defined = np.isfinite(samples["self"]).all(axis=1)
    # Max F1 is the first metric, and the only one that the orders of rechecking have.
    return {
        condition: dict(zip(METRICS, values[defined].T.tolist(), strict=False))
        for condition, values in samples.items()
        if defined.any()
    }


def _remeasure(trained: Trained, weights: Floats) -> tuple[Floats, Floats]:
    """Measure each training on the samples, and each order of rechecking by its mean max F1."""
    truth, recall = trained.panel.relevant[0], trained.validation.settings.recall
    rankings = zip(trained.margins[:, None], trained.decisions[:, None], strict=True)
    with np.errstate(invalid="ignore"):
        rechecked = [
            max_f1(cutoffs(each, truth, weights))
            for each in trained.recheck_margins.reshape(-1, 1, len(truth))
        ]
    return (
        np.stack([measure(*each, truth, recall, weights) for each in rankings]),
        np.reshape(rechecked, (*trained.recheck_margins.shape[:3], -1)).mean(axis=(0, 2)),
    )
