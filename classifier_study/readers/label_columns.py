"""Which columns of a table hold labels. Where that is open to doubt, the user is asked."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from classifier_study.readers.columns import NAMES, headers
from classifier_study.readers.labels import are_usual
from evalsite.core.numerals import is_number, parse_number
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.options import UnsureError

Counts = dict[int, Counter[str]]
"""How often each label occurs, by column."""
Ask = Callable[[list[int], list[int], str], UnsureError]
"""Makes the question from the likeliest columns of labels, the columns at fault and the problem."""

_ABOUT_THE_DOCUMENT = """
    no nr index row id unnamed year month day date volume issue pages journal author authors source language
    lang split url round batch total sum mean average agreement agree conflict confidence conf probability prob
    difficulty time minutes seconds duration timestamp notes note comment comments rationale explanation rank
    remarks remark reason iteration iter q0
"""
_NOT_LABELS = frozenset(_ABOUT_THE_DOCUMENT.split())
_CLASSES = 20


class Layout(NamedTuple):
    """What else is known of a table."""

    has_assessors: bool
    is_alone: bool
    """Whether its file is the upload's only one."""
    is_export: bool
    """Whether a labelling tool wrote it, so that a column of answers may have any header."""


def _words(header: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:80]).casefold())


def _is_headed_otherwise(header: str) -> bool:
    """Tell whether a header says that its column is no assessor's, as "year" and "model confidence" do."""
    words = _words(header)
    return not words or words[-1] in _NOT_LABELS or words[0] in ("unnamed", "confidence")


def _ends_as_label(header: str) -> bool:
    return NAMES.find(_words(header)[-1:], "label") is not None and _words(header)[-1] != "score"


def _is_someones_label(header: str) -> bool:
    return len(_words(header)) > 1 and _ends_as_label(header)


def _could_be_labels(labels: Counter[str]) -> bool:
    """Tell small grades and words that recur from measurements, names and sentences."""
    if all(map(is_number, labels)):
        return are_usual(labels) and all(2 * (parse_number(label) or 0) % 1 == 0 for label in labels)
    recur = len(labels) <= max(3, min(_CLASSES, labels.total() - 1), labels.total() / 10)
    return are_usual(labels) or (recur and sum(len(label) > 40 for label in labels) < len(labels) / 2)


def _share_a_scale(one: Counter[str], other: Counter[str]) -> bool:
    """Tell whether two columns have three labels at most between them, or mostly give the same ones."""
    if len(one | other) <= 3 and (one & other or are_usual(one + other)):
        return True
    return all(sum(own[label] for label in one & other) >= 0.75 * own.total() for own in (one, other))


def label_columns(grid: Grid, counts: Counts, rows: int, ask: Ask, layout: Layout) -> list[int]:
    """Choose among the columns that have no other role: one of labels, one for each assessor, or none."""
    filled = {column: grid.header[column] for column, labels in counts.items() if labels}
    named = [column for column, header in filled.items() if NAMES.find([header], "label") is not None]
    others = [
        c
        for c in filled
        if c not in named and not _is_headed_otherwise(filled[c]) and _could_be_labels(counts[c])
    ]
    constant = [
        column for column in others if len(counts[column]) == 1 and counts[column].total() == rows > 4
    ]
    if named:
        scale = sum((counts[column] for column in named), Counter[str]())
        others = [c for c in others if c not in constant]
        others = [c for c in others if are_usual(counts[c]) or counts[c] & scale or _ends_as_label(filled[c])]
    found = sorted(named + others)
    if len(found) < 2:
        if others and not layout.is_export and (layout.has_assessors or not are_usual(counts[others[0]])):
            raise ask(found, [], f"no column is headed as labels. {headers(grid, found)} could hold them.")
    elif layout.has_assessors or (named and not layout.is_alone):
        first, *rest = sorted(found, key=lambda column: column not in named)
        raise ask([first], rest, f"{headers(grid, found)} could each be the label. Choose one, or several.")
    else:
        doubted = constant if len(found) > 2 or not layout.is_alone else []
        _check_one_scale(grid, {column: counts[column] for column in found}, doubted, ask)
    return found


def _check_one_scale(grid: Grid, counts: Counts, doubted: list[int], ask: Ask) -> None:
    """Ask about a column that is unlike the other assessors', unless it has words under a header like "Gold Label"."""
    odd = [
        column
        for column, labels in counts.items()
        if column in doubted
        or not (
            any(_share_a_scale(labels, counts[other]) for other in counts if other != column)
            or (_is_someones_label(grid.header[column]) and not any(map(is_number, labels)))
        )
    ]
    if odd:
        likeliest = [column for column in counts if column not in odd]
        problem = f"{headers(grid, odd)} may or may not hold an assessor's labels."
        raise ask(likeliest or odd, odd if likeliest else [], problem)
