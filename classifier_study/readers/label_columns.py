"""Which of a table's remaining columns hold labels: one headed so, or like columns, one for each assessor."""

import re
from collections import Counter

from classifier_study.method.design.judgments import MOST_LABELS
from classifier_study.readers.columns import NAMES
from classifier_study.readers.labels import are_usual
from evalsite.core.numerals import is_number

Counts = dict[int, Counter[str]]
"""How often each value occurs, by column."""

_ABOUT_THE_DOCUMENT = """
    no nr index row id unnamed year month day date volume issue pages journal author authors source language
    lang split url round batch total sum mean average agreement agree conflict confidence conf probability prob
    difficulty time minutes seconds duration timestamp notes note comment comments rationale explanation rank
    remarks remark reason iteration iter q0
"""
_NOT_LABELS = frozenset(_ABOUT_THE_DOCUMENT.split())


def _words(header: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:80]).casefold())


def _is_headed_otherwise(header: str) -> bool:
    """Tell whether a header says that its column is no assessor's, as "year" and "model confidence" do."""
    words = _words(header)
    return not words or words[-1] in _NOT_LABELS or words[0] in ("unnamed", "confidence")


def _ends_as_label(header: str) -> bool:
    return NAMES.find(_words(header)[-1:], "label") is not None and _words(header)[-1] != "score"


def is_constant(values: Counter[str], rows: int) -> bool:
    """Tell whether every row has the same value. In a handful of rows, that says nothing."""
    return len(values) == 1 and values.total() == rows > 4


def possible_labels(header: list[str], counts: Counts, named: list[int]) -> list[int]:
    """Return the columns that could hold labels: those `named` so, and those of grades or of words such as yes.

    So could one that shares a value with a named column or, if none is named, has a word that recurs.
    """
    few = [counts[column] for column in named or counts if len(counts[column]) <= MOST_LABELS]
    seen = sum(few, Counter[str]())
    telling = {value for value in seen if named or (seen[value] > 1 and not is_number(value))}

    def could_be(header: str, values: Counter[str]) -> bool:
        has_labels = are_usual(values) or (len(values) <= MOST_LABELS and not telling.isdisjoint(values))
        return not _is_headed_otherwise(header) and (has_labels or _ends_as_label(header))

    return [c for c, values in counts.items() if values and (c in named or could_be(header[c], values))]


def unlike_the_rest(header: list[str], counts: Counts, rows: int) -> list[int]:
    """Return the columns that never vary, and those that are off the scale that most of the columns share.

    A column may add one label to that scale, or several, such as slips of typing, in a quarter of its cells.
    One that shares nothing must be a usual mark, such as x, or stand under a header such as "Gold Label".
    """
    uses = Counter(label for labels in counts.values() for label in labels)
    is_plain_pair = len(counts) == 2 and not NAMES.columns([header[c] for c in counts], "label")

    def is_alike(header: str, labels: Counter[str]) -> bool:
        if is_constant(labels, rows) and not is_plain_pair:
            return False
        strays = [count for label, count in labels.items() if 2 * uses[label] <= len(counts)]
        may_add_one = len(labels) > 1 or are_usual(labels) or _ends_as_label(header)
        return (len(strays) == 1 and may_add_one) or 4 * sum(strays) <= labels.total()

    return [column for column, labels in counts.items() if not is_alike(header[column], labels)]
