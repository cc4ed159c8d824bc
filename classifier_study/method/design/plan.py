"""Check a set-up against the data, and say what will run before anything does."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.design.collection import Collection
from classifier_study.method.design.labels import Meaning, meanings, signs, usual_meanings
from classifier_study.method.design.plan_records import (
    AssessorCount,
    Contents,
    Count,
    LabelCount,
    Plan,
    TopicPlan,
)
from classifier_study.method.design.topics import label_matrix, select_topic
from classifier_study.method.settings import Settings, UndecidedError
from evalsite.core.errors import InputError
from evalsite.core.numerals import parse_number as grade
from evalsite.core.wording import counted, listed


def count_contents(collection: Collection) -> Contents:
    """Count the topics, assessors and labels, and find the defaults that they allow."""
    guesses = usual_meanings(collection.labels)
    sure = {label: meaning for label, meaning in guesses.items() if meaning is not None}
    topics, _, assessors, _ = collection.judgments
    took_part = np.zeros((len(collection.assessors), len(collection.topics)), bool)
    took_part[assessors, topics] = True
    return Contents(
        documents=len(collection.doc_ids),
        judgments=len(topics),
        topics=[Count(*each) for each in collection.counts(0).items()],
        assessors=[
            AssessorCount(*each, int(row.sum()))
            for each, row in zip(collection.counts(2).items(), took_part, strict=True)
        ],
        labels=[
            LabelCount(label, number, sure[label].name.lower() if label in sure else None)
            for label, number in collection.counts(3).items()
        ],
        unjudged="unknown" if sure == guesses and not _lists_only_relevant(collection, sure) else None,
        notes=textless_notes(collection),
    )


def plan_study(collection: Collection, settings: Settings) -> Plan:
    """Say which topics qualify and why the others do not. `Plan.require_topics` refuses a plan with none."""
    settings = _with_assessors_found(collection, settings)
    meaning = meanings(collection.labels, settings)
    if settings.unjudged is None:
        if _lists_only_relevant(collection, meaning):
            raise UndecidedError(
                "Every listed document is relevant to someone, so the judgments may list only the relevant "
                "ones. Say whether an unjudged document is irrelevant or unknown: it changes the result.",
                "unjudged",
            )
        settings = replace(settings, unjudged="unknown")
    topics = [_plan_topic(collection, settings, name) for name in collection.topics]
    accounted = {settings.authority, *settings.leave_out}.union(*(topic.stand_ins for topic in topics))
    return Plan(
        settings=settings,
        labels={label: value.name.lower() for label, value in meaning.items()},
        topics=topics,
        notes=_notes(collection, settings),
        unused=[name for name in collection.assessors if name not in accounted],
        advice=_advice(collection, settings, topics),
    )


def _lists_only_relevant(collection: Collection, meaning: dict[str, Meaning]) -> bool:
    """Tell whether no listed document is irrelevant to everyone.

    A raised threshold does not change how the list was made, so any grade above a zero counts here.
    """
    topics, documents, _, labels = collection.judgments
    pairs = topics.astype(np.int64) * len(collection.doc_ids) + documents
    graded = any(grade(label) == 0 and value != Meaning.RELEVANT for label, value in meaning.items())
    favourable = np.array(
        [
            value == Meaning.RELEVANT or (graded and (grade(label) or 0) >= 1)
            for label, value in meaning.items()
        ]
    )
    judged = np.array([value != Meaning.UNJUDGED for value in meaning.values()])
    return bool(np.isin(pairs[judged[labels]], pairs[favourable[labels]]).all())


def counted_documents(collection: Collection, settings: Settings) -> NDArray[np.bool_]:
    """Mark the documents that count in IDF: those multiply judged for at least one topic."""
    in_idf = np.full(len(collection.doc_ids), settings.unjudged == "irrelevant")
    if settings.unjudged != "irrelevant":
        taking_part = [assessor not in settings.leave_out for assessor in collection.assessors]
        for topic in collection.topics:
            documents, matrix = label_matrix(collection, settings, topic)
            in_idf[documents[np.count_nonzero(matrix[taking_part], axis=0) > 1]] = True
    return in_idf


def _with_assessors_found(collection: Collection, settings: Settings) -> Settings:
    """Return the settings with each name spelt as in the judgments, whatever its letter case."""
    assessors = collection.assessors
    spelling = {name.casefold(): name for name in assessors} | {name: name for name in assessors}

    def find(name: str) -> str:
        if found := spelling.get(name) or spelling.get(name.casefold()):
            return found
        raise InputError(f"The judgments have no assessor “{name}”. They have {listed(assessors, 20)}.")

    settings = replace(
        settings, authority=find(settings.authority), leave_out=tuple(map(find, settings.leave_out))
    )
    if set(assessors) == {settings.authority, *settings.leave_out}:
        raise InputError("Every stand-in is left out. Keep at least one.")
    return settings


def _plan_topic(collection: Collection, settings: Settings, name: str) -> TopicPlan:
    topic = select_topic(collection, settings, name)
    relevant = np.zeros(len(collection.doc_ids), np.int8)
    for panel in topic.panels:
        relevant[panel.documents] = np.where(panel.relevant[0], 1, -1)
    return TopicPlan(
        name=name,
        documents=int(np.count_nonzero(relevant)),
        relevant=int((relevant > 0).sum()),
        stand_ins=[assessor for panel in topic.panels for assessor in panel.assessors[1:]],
        remark=" ".join(topic.remarks),
    )


def textless_notes(collection: Collection) -> list[str]:
    """Say how many judged documents have no text, and then which."""
    ids = collection.textless
    notes = [
        f"Left out for want of a text: {counted(len(ids), 'judged document')}.",
        f"There is no text for {listed(ids, 5)}.",
    ]
    return notes if ids else []


def _notes(collection: Collection, settings: Settings) -> list[str]:
    """Write the notes for the report. It can be made public, so they name no document or assessor."""
    notes = textless_notes(collection)[:1]
    if collection.rechecks:
        notes.append(
            "The authority's judgments include rechecked documents. Those were picked for being doubted, so the "
            "stand-ins will look worse here than on a random sample."
        )
    values = signs(collection.labels, settings)[collection.judgments[3]]
    starts = np.flatnonzero(np.diff(collection.judgments[:3], prepend=-1).any(axis=0))
    conflicts = (np.maximum.reduceat(values, starts) > 0) & (np.minimum.reduceat(values, starts) < 0)
    if conflicts.any():
        notes.append(
            f"In {counted(int(conflicts.sum()), 'case')} an assessor called one document both relevant and "
            "irrelevant. That counts as not judged."
        )
    return notes


def _advice(collection: Collection, settings: Settings, topics: list[TopicPlan]) -> str:
    """Offer the pairwise design where the paper's rules lose most of the topics that it would keep."""
    kept = sum(topic.kept for topic in topics)
    if settings.design != "shared" or 2 * kept > len(topics):
        return ""
    pairwise = replace(settings, design="pairwise")
    possible = sum(bool(select_topic(collection, pairwise, topic.name).panels) for topic in topics)
    if possible < max(2 * kept, 1):
        return ""
    return (
        f"The paper's rules keep {kept:,} of {counted(len(topics), 'topic')}, because they need documents that "
        f"every stand-in judged and enough relevant ones from each. The pairwise design keeps {possible:,}: "
        "it takes each stand-in on their own overlap with the authority."
    )
