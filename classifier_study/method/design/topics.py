"""Section 3.2: which documents and assessors take part in a topic."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.design.collection import Collection
from classifier_study.method.design.labels import signs
from classifier_study.method.settings import Settings
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.wording import counted, listed


@dataclass(frozen=True)
class Panel:
    """The authority and some stand-ins, with the documents that all of them judged."""

    assessors: list[str]
    """The authority first."""
    documents: NDArray[np.int32]
    """Indexes of `Collection.doc_ids`."""
    relevant: NDArray[np.bool_]
    """Assessors by documents."""


@dataclass(frozen=True)
class Topic:
    """What the design's rules leave of a topic."""

    panels: list[Panel]
    """One under the shared design, one for each stand-in under the pairwise one, none if excluded."""
    remarks: list[str]
    """Why the topic, or a stand-in, is left out."""


def label_matrix(
    collection: Collection, settings: Settings, topic: str
) -> tuple[NDArray[np.int32], NDArray[np.int8]]:
    """Return the documents that a topic's judgments name, and the `Meaning` of each assessor's label on each.

    An assessor who called a document both relevant and irrelevant has not judged it.
    """
    documents, assessors, labels = collection.of_topic(topic)
    meaning = signs(collection.labels, settings)[labels]
    judged, columns = np.unique(documents, return_inverse=True)
    matrix = np.zeros((len(collection.assessors), len(judged)), np.int8)
    matrix[assessors[meaning > 0], columns[meaning > 0]] = 1
    against = np.zeros_like(matrix)
    against[assessors[meaning < 0], columns[meaning < 0]] = 1
    return judged, matrix - against


def select_topic(collection: Collection, settings: Settings, name: str) -> Topic:
    """Apply the design's rules to one topic."""
    documents, matrix = label_matrix(collection, settings, name)
    if settings.unjudged == "irrelevant":
        everything = np.full((len(matrix), len(collection.doc_ids)), -1, np.int8)
        everything[:, documents] = np.where(matrix > 0, 1, -1)
        documents, matrix = np.arange(len(collection.doc_ids), dtype=np.int32), everything
    labels = dict(zip(collection.assessors, matrix, strict=True))
    judged = labels[settings.authority] != 0
    if not judged.any():
        return Topic([], [f"{settings.authority} judged no document."])
    coverage = {
        assessor: covered
        for assessor, row in labels.items()
        if assessor not in (settings.authority, *settings.leave_out)
        and (covered := int(np.count_nonzero(row[judged])))
    }
    if not coverage:
        return Topic([], [f"No stand-in judged a document that {settings.authority} judged."])
    groups, remarks = _group_stand_ins(coverage, settings)
    panels = []
    for group in groups:
        assessors = [settings.authority, *group]
        rows = np.stack([labels[assessor] for assessor in assessors])
        shared = rows.all(axis=0)
        panel = Panel(assessors, documents[shared], rows[:, shared] > 0)
        _check_size(name, panel)
        if fault := _fault(panel, settings.min_relevant):
            remarks.append(fault if len(groups) == 1 else f"With {group[0]}: {fault}")
        else:
            panels.append(panel)
    return Topic(panels, remarks)


def _group_stand_ins(coverage: dict[str, int], settings: Settings) -> tuple[list[list[str]], list[str]]:
    if settings.design == "pairwise":
        return [[assessor] for assessor in coverage], []
    best = max(coverage.values())
    kept = [assessor for assessor, covered in coverage.items() if covered >= settings.min_coverage * best]
    dropped = [f"{assessor} ({covered:,})" for assessor, covered in coverage.items() if assessor not in kept]
    remark = f"Left out for covering too few documents, against the best {best:,}: {listed(dropped)}."
    return [kept], [remark] if dropped else []


def _fault(panel: Panel, min_relevant: int) -> str:
    """Say why a panel cannot be used, or return "" if it can."""
    size = len(panel.documents)
    if not size:
        return f"No document was judged by all of {listed(panel.assessors)}."
    found = dict(zip(panel.assessors, panel.relevant.sum(axis=1).tolist(), strict=True))
    if few := [f"{assessor} found {number}" for assessor, number in found.items() if number < min_relevant]:
        return f"Fewer than {min_relevant} relevant among {counted(size, 'document')}: {listed(few)}."
    if uncritical := [assessor for assessor, number in found.items() if number == size]:
        return f"{listed(uncritical)} found no document irrelevant."
    return ""


def _check_size(topic: str, panel: Panel) -> None:
    if len(panel.documents) > limits.TOPIC_DOCUMENTS:
        raise InputError(
            f"Topic {topic} has {len(panel.documents):,} documents. The limit is {limits.TOPIC_DOCUMENTS:,}."
        )
