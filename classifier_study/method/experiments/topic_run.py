"""All the experiments on one topic: the unit of parallel work."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier_study.method.classifiers.folds import deal, generator
from classifier_study.method.classifiers.metrics import Floats, measure
from classifier_study.method.classifiers.stability import stability
from classifier_study.method.classifiers.training import CrossValidation
from classifier_study.method.design.collection import Collection
from classifier_study.method.design.topics import Panel, select_topic
from classifier_study.method.experiments.conditions import COMBINATIONS, condition_rows, training_labels
from classifier_study.method.experiments.curves import learning_curves
from classifier_study.method.experiments.rankings import Rankings
from classifier_study.method.experiments.significance import bootstrap_weights
from classifier_study.method.experiments.simulation import random_disagreement
from classifier_study.method.results import METRICS, Agreement, Pair, Scores, TopicResult
from classifier_study.method.settings import Settings


@dataclass(frozen=True)
class _Trained:
    """A panel's classifiers. The arrays have a row for each of `training_labels`."""

    panel: Panel
    validation: CrossValidation
    labels: NDArray[np.int8]
    margins: NDArray[np.float32]
    decisions: NDArray[np.bool_]
    scores: Floats


def run_topic(
    collection: Collection, features: csr_array, settings: Settings, name: str, *, topics: int
) -> tuple[TopicResult, Rankings]:
    """Run one of the `topics` that a plan keeps, under the plan's settings."""
    panels = [
        _train(panel, features, settings, name) for panel in select_topic(collection, settings, name).panels
    ]
    first, seed = panels[0], settings.seed
    conditions = _by_condition(panels, [trained.scores for trained in panels])
    rankings = _rankings(panels, collection.doc_ids)
    result = TopicResult(
        topic=name,
        documents=len(rankings.documents),
        relevant=int((rankings.by_assessor()[1][0] > 0).sum()),
        pairs=[pair for trained in panels for pair in _pairs(trained, name, topics)],
        conditions={condition: _named(values) for condition, values in conditions.items()},
        stability=stability(first.validation, first.panel, generator(seed, name, "stability")),
        simulated=random_disagreement(
            first.validation, first.panel, float(first.scores[1, 0]), generator(seed, name, "simulations")
        ),
        resampled=_resample(panels, rankings.documents, name) if topics == 1 else {},
    )
    return result, rankings


def _train(panel: Panel, features: csr_array, settings: Settings, topic: str) -> _Trained:
    dealt = deal(panel.relevant, settings.folds, generator(settings.seed, topic, "folds"))
    validation = CrossValidation(features[panel.documents], dealt, settings)
    shuffle = generator(settings.seed, topic, "inner folds").permutation(len(dealt))
    labels = training_labels(panel)
    margins, decisions = np.empty(labels.shape, np.float32), np.empty(labels.shape, bool)
    # The authority is solved apart, so that its labels cannot touch even the rounding of the others.
    for rows in (slice(0, 1), slice(1, None)):
        margins[rows], decisions[rows] = validation.classify(labels[rows], shuffle)
    scores = measure(margins, decisions, panel.relevant[0], settings.recall)
    return _Trained(panel, validation, labels, margins, decisions, scores)


def _named(values: Floats) -> Scores:
    return dict(zip(METRICS, values.tolist(), strict=True))


def _by_condition(panels: list[_Trained], scores: list[Floats]) -> dict[str, Floats]:
    """Average each panel's scores, which have a row for each training, into the topic's conditions."""
    rows = [condition_rows(trained.panel) for trained in panels]
    return {
        condition: np.vstack([each[of[condition]] for each, of in zip(scores, rows, strict=True)]).mean(
            axis=0
        )
        for condition in rows[0]
    }


def _pairs(trained: _Trained, topic: str, topics: int) -> list[Pair]:
    panel, scores = trained.panel, trained.scores
    random = generator(trained.validation.settings.seed, topic, "curves")
    curves = learning_curves(trained.validation, panel, scores[: len(panel.assessors), 0], topics, random)
    truth = panel.relevant[0]
    pairs = []
    for row, curve in enumerate(curves, 1):
        theirs = panel.relevant[row]
        agreement = Agreement(len(truth), int(truth.sum()), int(theirs.sum()), int((truth & theirs).sum()))
        pairs.append(Pair(panel.assessors[row], agreement, _named(scores[0]), _named(scores[row]), curve))
    return pairs


def _resample(
    panels: list[_Trained], documents: NDArray[np.int32], topic: str
) -> dict[str, dict[str, list[float]]]:
    """Measure every condition on the same bootstrap samples, less those on which a measure is undefined."""
    settings = panels[0].validation.settings

    def remeasure(trained: _Trained, weights: Floats) -> Floats:
        weights = weights[:, np.searchsorted(documents, trained.panel.documents)]
        rankings = zip(trained.margins[:, None], trained.decisions[:, None], strict=True)
        return np.stack(
            [measure(*each, trained.panel.relevant[0], settings.recall, weights) for each in rankings]
        )

    blocks = [
        _by_condition(panels, [remeasure(trained, weights) for trained in panels])
        for weights in bootstrap_weights(len(documents), generator(settings.seed, topic, "bootstrap"))
    ]
    samples = {condition: np.vstack([block[condition] for block in blocks]) for condition in blocks[0]}
    defined = np.isfinite(samples["self"]).all(axis=1)
    return {
        condition: dict(zip(METRICS, values[defined].T.tolist(), strict=True))
        for condition, values in samples.items()
        if defined.any()
    }


def _rankings(panels: list[_Trained], doc_ids: list[str]) -> Rankings:
    documents = np.unique(np.concatenate([trained.panel.documents for trained in panels]))
    shape = (sum(len(trained.labels) for trained in panels), len(documents))
    rankings = Rankings(
        trainings=[],
        assessors=[],
        doc_ids=[doc_ids[index] for index in documents.tolist()],
        documents=documents,
        folds=np.zeros(shape, np.int8),
        labels=np.zeros(shape, np.int8),
        margins=np.zeros(shape, np.float32),
    )
    for trained in panels:
        assessors = trained.panel.assessors
        start = len(rankings.trainings)
        cells = slice(start, start + len(trained.labels)), np.searchsorted(documents, trained.panel.documents)
        rankings.folds[cells] = trained.validation.dealt + 1
        rankings.labels[cells], rankings.margins[cells] = trained.labels, trained.margins
        combined = [
            f"{name} of stand-ins" if name in assessors else name
            for name in COMBINATIONS[: len(trained.labels) - len(assessors)]
        ]
        authority = assessors[0] if len(panels) == 1 else f"{assessors[0]} (with {assessors[1]})"
        rankings.trainings.extend([authority, *assessors[1:], *combined])
        rankings.assessors.extend(assessors + [""] * len(combined))
    return rankings
