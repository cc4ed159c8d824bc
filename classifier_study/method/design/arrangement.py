"""Rearranging the judgments as the settings ask: classes as topics, merged crowds and rechecked labels."""

from dataclasses import replace

import numpy as np

from classifier_study.method.design.collection import Collection, classes_in, in_order
from classifier_study.method.design.crowds import merge_crowds
from classifier_study.method.design.judgments import CLASS_MARK
from classifier_study.method.design.labels import Meaning, find_label, usual_meanings
from classifier_study.method.design.rechecks import add_rechecks
from classifier_study.method.settings import Settings, UndecidedError
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.wording import by_name, counted, listed

MOST_CLASS_JUDGMENTS = 20_000_000


def arrange(collection: Collection, settings: Settings) -> Collection:
    """Make classes topics, merge crowds, and add what the authority has rechecked, in that order.

    The documents stay as they are, so indexes of `doc_ids` hold before and after.
    """
    if settings.classes_as_topics:
        collection = split_classes(collection, settings)
    if settings.merge:
        collection = merge_crowds(collection, settings)
    if len(collection.assessors) > limits.ASSESSORS:
        raise UndecidedError(
            f"The judgments have {counted(len(collection.assessors), 'assessor')} "
            f"({listed(collection.assessors, 3)}). The limit is {limits.ASSESSORS}: merge a crowd into one.",
            "merge",
        )
    return add_rechecks(collection, settings) if collection.rechecks else collection


def split_classes(collection: Collection, settings: Settings) -> Collection:
    """Make a topic of each class, labelled 1 where an assessor gave that class and 0 where they gave others."""
    usual = usual_meanings(collection.labels)
    unjudged = {label for label in usual if usual[label] is Meaning.UNJUDGED and label != "-1"}
    if settings.unjudged_labels is not None:
        unjudged = {find_label(label, collection.labels) for label in settings.unjudged_labels}
    judged = np.array([label not in unjudged for label in collection.labels])
    sources = {}
    for topic in collection.topics:
        rows = collection.of_topic(topic)
        rows = rows[:, judged[rows[2]]]
        for name in classes_in(collection.labels[label] for label in np.unique(rows[2])):
            sources[f"{topic}: {name}" if len(collection.topics) > 1 else name] = name, rows
    _check_size(len(sources), sum(rows.shape[1] for _, rows in sources.values()))
    topics, parts = by_name(sources), []
    for number, topic in enumerate(topics):
        name, (documents, assessors, labels) = sources[topic]
        given = np.array([name in label.split(CLASS_MARK) for label in collection.labels], np.int32)
        parts.append(np.stack([np.full_like(documents, number), documents, assessors, given[labels]]))
    return replace(collection, topics=topics, labels=["0", "1"], judgments=in_order(np.hstack(parts)))


def _check_size(topics: int, judgments: int) -> None:
    if not 0 < topics <= limits.TOPICS or judgments > MOST_CLASS_JUDGMENTS:
        raise InputError(
            f"The classes make {counted(topics, 'topic')} with {counted(judgments, 'judgment')}. A study needs "
            f"from 1 to {limits.TOPICS:,} topics, and classes can make {MOST_CLASS_JUDGMENTS:,} judgments at most."
        )
