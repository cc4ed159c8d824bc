"""All the experiments on one topic: the unit of parallel work."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from classifier_study.method.classifiers.folds import deal, generator
from classifier_study.method.classifiers.stability import stability
from classifier_study.method.classifiers.training import CrossValidation, as_labels
from classifier_study.method.design.collection import Collection
from classifier_study.method.design.topics import Panel, select_topic
from classifier_study.method.experiments.conditions import COMBINATIONS, training_labels
from classifier_study.method.experiments.curves import learning_curves
from classifier_study.method.experiments.rankings import Rankings
from classifier_study.method.experiments.simulation import random_disagreement
from classifier_study.method.experiments.trained import Trained, named, topic_scores, train
from classifier_study.method.experiments.variant import Learner
from classifier_study.method.results import Agreement, Pair, TopicResult, VariantScores
from classifier_study.method.settings import Settings


def run_topic(
    collection: Collection,
    features: csr_array,
    settings: Settings,
    name: str,
    *,
    topics: int,
    learner: Learner | None = None,
) -> tuple[TopicResult, Rankings]:
    """Run one of the `topics` that a plan keeps, under the plan's settings, and the variant if there is a learner."""
    panels = [
        _train(panel, features, settings, name) for panel in select_topic(collection, settings, name).panels
    ]
    first, seed = panels[0], settings.seed
    rankings = _rankings(panels, collection.doc_ids)
    result = TopicResult(
        topic=name,
        documents=len(rankings.documents),
        relevant=int((rankings.by_assessor()[1][0] > 0).sum()),
        pairs=[pair for trained in panels for pair in _pairs(trained, name, topics)],
        stability=stability(first.validation, first.panel, generator(seed, name, "stability")),
        simulated=random_disagreement(
            first.validation, first.panel, float(first.scores[1, 0]), generator(seed, name, "simulations")
        ),
        variant=_variant(panels, learner, name, topics) if learner else None,
        **vars(topic_scores(panels, name, bootstrap=topics == 1)),
    )
    return result, rankings


def _train(panel: Panel, features: csr_array, settings: Settings, topic: str) -> Trained:
    dealt = deal(panel.relevant, settings.folds, generator(settings.seed, topic, "folds"))
    validation = CrossValidation(features[panel.documents], dealt, settings)
    return train(panel, validation, training_labels(panel), topic)


def _variant(panels: list[Trained], learner: Learner, topic: str, topics: int) -> VariantScores:
    """Train each assessor's classifier again, on the same folds, with the learner."""
    again = []
    for trained in panels:
        panel, validation = trained.panel, replace(trained.validation, estimator=learner.estimator)
        if learner.vectors is not None:
            validation = replace(validation, features=learner.vectors[panel.documents])
        again.append(train(panel, validation, as_labels(panel.relevant), topic))
    return VariantScores(name=learner.name, **vars(topic_scores(again, topic, bootstrap=topics == 1)))


def _pairs(trained: Trained, topic: str, topics: int) -> list[Pair]:
    panel, scores = trained.panel, trained.scores
    random = generator(trained.validation.settings.seed, topic, "curves")
    curves = learning_curves(trained.validation, panel, scores[: len(panel.assessors), 0], topics, random)
    truth = panel.relevant[0]
    pairs = []
    for row, (curve, rechecked) in enumerate(zip(curves, trained.rechecked, strict=True), 1):
        theirs = panel.relevant[row]
        agreement = Agreement(len(truth), int(truth.sum()), int(theirs.sum()), int((truth & theirs).sum()))
        pairs.append(
            Pair(panel.assessors[row], agreement, named(scores[0]), named(scores[row]), curve, rechecked)
        )
    return pairs


def _rankings(panels: list[Trained], doc_ids: list[str]) -> Rankings:
    """Join the panels' labels and margins, over all of the topic's documents."""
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
