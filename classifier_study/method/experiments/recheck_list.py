"""Finding the labels to recheck. Each stand-in's classifier learns from all their labels, and from no one else's."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier_study.method.classifiers.folds import deal, generator
from classifier_study.method.classifiers.training import CrossValidation
from classifier_study.method.design.collection import Collection
from classifier_study.method.design.labels import signs
from classifier_study.method.design.topics import label_matrix
from classifier_study.method.experiments.doubts import Doubts
from classifier_study.method.experiments.rechecking import doubt
from classifier_study.method.settings import Settings


def find_doubts(collection: Collection, features: csr_array, settings: Settings) -> Doubts:
    """List the labels that the authority has not checked, in every topic, whether or not the plan keeps it."""
    parts = [Doubts(np.empty((4, 0), np.int32), np.empty(0, bool), np.empty(0))]
    # Where unjudged means irrelevant, the authority has a label on every document.
    if settings.unjudged != "irrelevant":
        parts += [part for it in collection.topics for part in _of_topic(collection, features, settings, it)]
    found = Doubts(
        np.hstack([part.judgments for part in parts]),
        np.hstack([part.relevant for part in parts]),
        np.hstack([part.doubts for part in parts]),
    )
    return found[np.argsort(-found.doubts, kind="stable")]


def _of_topic(
    collection: Collection, features: csr_array, settings: Settings, topic: str
) -> Iterator[Doubts]:
    documents, matrix = label_matrix(collection, settings, topic)
    unchecked = matrix[collection.assessors.index(settings.authority)] == 0
    for assessor, labels in enumerate(matrix):
        judged = labels != 0
        if collection.assessors[assessor] in settings.leave_out or not unchecked[judged].any():
            continue
        relevant = labels[judged] > 0
        dealt = deal(relevant[None], settings.folds, generator(settings.seed, topic, "list to recheck"))
        (margins,) = CrossValidation(features[documents[judged]], dealt, settings).margins(
            labels[None, judged]
        )
        judgments = _judgments(collection, settings, topic, assessor, documents[judged])
        yield Doubts(judgments, relevant, doubt(margins, relevant))[unchecked[judged]]


def _judgments(
    collection: Collection, settings: Settings, topic: str, assessor: int, documents: NDArray[np.int32]
) -> NDArray[np.int32]:
    """Find the assessor's judgment of each document, as columns of `Collection.judgments`."""
    rows = collection.of_topic(topic)
    rows = rows[:, (rows[1] == assessor) & (signs(collection.labels, settings)[rows[2]] != 0)]
    topics = np.full(len(documents), collection.topics.index(topic), np.int32)
    return np.vstack([topics, rows[:, np.searchsorted(rows[0], documents)]])
