"""Which labels count as relevant."""

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.settings import Settings, UndecidedError
from evalsite.core.errors import InputError
from evalsite.core.numerals import parse_number as grade
from evalsite.core.wording import listed


class Meaning(IntEnum):
    """What a label says of a document. The values are those that the solver takes."""

    RELEVANT = 1
    IRRELEVANT = -1
    UNJUDGED = 0


_WORDS = {
    Meaning.RELEVANT: "yes, y, true, x, relevant, rel, r, highly relevant, responsive, include, included, "
    "positive, pos, accept, accepted, ✓, ✔",
    Meaning.IRRELEVANT: "no, n, false, irrelevant, not relevant, non relevant, nonrelevant, nonrel, nr, "
    "not responsive, non responsive, nonresponsive, unresponsive, exclude, excluded, negative, neg, reject, "
    "rejected, ✗, ✘",
    Meaning.UNJUDGED: "unjudged, not judged, unlabelled, unlabeled, skip, skipped",
}
_MEANING_OF_WORD = {word: meaning for meaning, words in _WORDS.items() for word in words.split(", ")}


def find_label(named: str, labels: Sequence[str]) -> str:
    """Find the label that the user means by "Include" or "1.0"."""
    for label in (named, named.strip().lower()):
        if label in labels:
            return label
    for label in labels:
        if grade(label) is not None and grade(label) == grade(named):
            return label
    raise InputError(f"No judgment has the label “{named}”. The labels are {listed(labels, 20)}.")


def usual_meanings(labels: Sequence[str], relevant_from: float | None = None) -> dict[str, Meaning | None]:
    """Give each label's usual meaning, or None where only the user can say.

    Grades with no zero could run either way: screening files code include as 1 and exclude as 2.
    Beside a zero, -1 is TREC's mark for a document that was pooled but not judged.
    """
    grades = {value for label in labels if (value := grade(label)) is not None}
    threshold = 1 if relevant_from is None and (0 in grades or grades == {1}) else relevant_from

    def guess(label: str) -> Meaning | None:
        value = grade(label)
        if value is None:
            return _MEANING_OF_WORD.get(re.sub(r"[-_\s]+", " ", label.lower()))
        if threshold is None:
            return None
        if value >= threshold:
            return Meaning.RELEVANT
        return Meaning.UNJUDGED if value == -1 and 0 in grades else Meaning.IRRELEVANT

    return {label: guess(label) for label in labels}


def meanings(labels: Sequence[str], settings: Settings) -> dict[str, Meaning]:
    """Give each label's meaning under the settings. Classes have become 0 and 1 by now, in `arrange`."""
    if settings.classes_as_topics:
        return {"0": Meaning.IRRELEVANT, "1": Meaning.RELEVANT}
    found = usual_meanings(labels, settings.relevant_from)
    if settings.relevant_labels:
        relevant = {find_label(label, labels) for label in settings.relevant_labels}
        usual = settings.unjudged_labels is None
        found = {
            label: meaning if usual and meaning is Meaning.UNJUDGED else Meaning.IRRELEVANT
            for label, meaning in found.items()
        }
        found.update(dict.fromkeys(relevant, Meaning.RELEVANT))
    found |= {find_label(label, labels): Meaning.UNJUDGED for label in settings.unjudged_labels or ()}
    if unclear := [label for label, meaning in found.items() if meaning is None]:
        graded = all(grade(label) is not None for label in unclear)
        cause = "none is 0, so the scale could run either way" if graded else "they are not all yes or no"
        raise UndecidedError(
            f"The labels are {listed(labels, 20)}, and {cause}. Say which count as relevant, or make each a topic.",
            "labels",
        )
    if Meaning.RELEVANT not in found.values():
        raise UndecidedError(
            f"None of the labels ({listed(labels, 20)}) counts as relevant. Say which do.", "labels"
        )
    return {label: meaning for label, meaning in found.items() if meaning is not None}


def signs(labels: Sequence[str], settings: Settings) -> NDArray[np.int8]:
    """Give the labels' meanings as an array of +1, -1 and 0, which judgments' labels can index."""
    return np.array(list(meanings(labels, settings).values()), np.int8)
