"""Judgments joined to the documents that have text, and sorted so that the input's order cannot matter."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.design.judgments import CLASS_MARK, MOST_CROWD, MOST_LABELS, Recheck
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.numerals import parse_number as grade
from evalsite.core.wording import by_name, counted, listed


@dataclass(frozen=True)
class Collection:
    """A study's judgments as one array of indexes into lists of names."""

    topics: list[str]
    doc_ids: list[str]
    assessors: list[str]
    labels: list[str]
    textless: list[str]
    """Judged documents that have no text. Their judgments are left out."""
    judgments: NDArray[np.int32]
    """Four sorted rows, which index the first four lists. A column is a judgment."""
    rechecks: list[list[str]] = field(default_factory=list)
    """The rows of lists to recheck, which `arrange` takes up."""

    def of_topic(self, topic: str) -> NDArray[np.int32]:
        """Return the documents, assessors and labels of one topic's judgments."""
        index = self.topics.index(topic)
        start, stop = np.searchsorted(self.judgments[0], np.array([index, index + 1], np.int32))
        return self.judgments[1:, start:stop]

    def labels_given(self, topic: str, documents: list[int]) -> dict[tuple[int, str], str]:
        """Find the labels of some of a topic's documents, by document and assessor's name."""
        judgments = self.of_topic(topic)
        wanted = judgments[:, np.isin(judgments[0], documents)].T.tolist()
        return {(document, self.assessors[who]): self.labels[label] for document, who, label in wanted}

    def counts(self, row: int) -> dict[str, int]:
        """Count the judgments of each topic (row 0), document (1), assessor (2) or label (3)."""
        names = (self.topics, self.doc_ids, self.assessors, self.labels)[row]
        return dict(zip(names, np.bincount(self.judgments[row], minlength=len(names)).tolist(), strict=True))


def collect(doc_ids: Iterable[str], judgments: Iterable[tuple[object, ...]]) -> Collection:
    """Join rows of topic, document id, assessor and label to the ids of the documents that have text."""
    documents, rows, rechecks = set(doc_ids), set[tuple[str, ...]](), []
    for row in judgments:
        if isinstance(row, Recheck):
            rechecks.append(list(row))
        else:
            topic, doc_id, assessor, label = row
            rows.add((str(topic), str(doc_id), str(assessor), str(label)))
    if not rows:
        beside = (
            " Give the list to recheck together with the judgments that it came from." if rechecks else ""
        )
        raise InputError(f"There are no judgments.{beside}")
    textless = by_name({row[1] for row in rows} - documents)
    topics, assessors = by_name({row[0] for row in rows}), by_name({row[2] for row in rows})
    labels = sorted(by_name({row[3] for row in rows}), key=lambda x: (grade(x) is None, grade(x) or 0))
    _check_sizes(topics, assessors, labels)
    kept = [row for row in rows if row[1] in documents]
    if not kept:
        have = f", but the documents' ids are {listed(by_name(documents), 3)}" if documents else ""
        raise InputError(f"No judged document has a text. The judgments name {listed(textless, 3)}{have}.")
    names = (topics, by_name(documents), assessors, labels)
    coded = np.empty((4, len(kept)), np.int32)
    for part, values in enumerate(names):
        index = {value: number for number, value in enumerate(values)}
        coded[part] = [index[row[part]] for row in kept]
    return Collection(*names, textless, in_order(coded), sorted(rechecks))


def in_order(judgments: NDArray[np.int32]) -> NDArray[np.int32]:
    """Sort judgments by topic, then document, assessor and label."""
    return np.ascontiguousarray(judgments[:, np.lexsort(judgments[::-1])], np.int32)


def classes_in(labels: Iterable[str]) -> list[str]:
    """List the classes that the labels name, alone or together."""
    return by_name({name for label in labels for name in label.split(CLASS_MARK)})


def _check_sizes(topics: list[str], assessors: list[str], labels: list[str]) -> None:
    for names, limit, noun in (
        (topics, limits.TOPICS, "topic"),
        (assessors, MOST_CROWD, "assessor"),
        (classes_in(labels), MOST_LABELS, "different label"),
    ):
        if len(names) > limit:
            raise InputError(
                f"The judgments have {counted(len(names), noun)} ({listed(names, 3)}). The limit is {limit:,}."
            )
    if len(assessors) < 2:
        raise InputError(
            f"All the judgments are by {assessors[0]}. A study needs an authority and at least one stand-in: "
            "add an assessor column, or give one file for each assessor."
        )
