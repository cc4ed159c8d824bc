"""Which of a table's remaining columns hold labels: one headed so, or like columns, one for each assessor."""

import re
from collections import Counter
from collections.abc import Iterator

from classifier_study.method.design.judgments import MOST_LABELS
from classifier_study.readers.columns import NAMES
from classifier_study.readers.labels import are_usual
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid

Key = tuple[str, str, str]
"""A row's document, topic and assessor."""
Counts = dict[int, Counter[str]]
"""How often each value occurs, by column."""

_ABOUT_THE_DOCUMENT = """
    no nr index row id unnamed year month day date volume issue pages journal author authors source language
    lang split url round batch total sum mean average agreement agree conflict confidence conf probability prob
    difficulty time minutes seconds duration timestamp notes note comment comments rationale explanation rank
    remarks remark reason iteration iter q0 at
"""


def assign_labels(file_set: FileSet, grid: Grid, keys: list[Key], values: dict[int, tuple[str, ...]]) -> bool:
    """Give the role of label to the columns that must have it, or ask. Returns whether their headers are names.

    `values` are the whole of each free column.
    """
    counts = {column: own for column in values if (own := Counter(filter(None, values[column])))}
    named = [column for column in NAMES.columns("label", grid.free) if column in counts]
    constant = {c for c, own in counts.items() if len(own) == 1 and own.total() == len(keys) > 4}
    labels = _possible_labels(grid, counts, named)
    is_long = "assessor" in grid.roles or labels == named[:1] or bool(named and file_set.several)
    if is_long and named:  # A row has one label, and a column that never varies is no rival to it.
        odd = [column for column in labels if column != named[0] and column not in constant - {*named}]
        labels = [named[0], *odd]
        problem = f"{grid.titles(*sorted(labels))} could each be the label. Choose one, or several."
    elif is_long:
        odd, problem = labels, f"no column is headed as labels. {grid.titles(*labels)} could hold them."
    else:  # Of just two columns, neither headed as the label, one may well never vary.
        odd = _off_the_scale(grid, {c: counts[c] for c in labels}, constant if named or labels[2:] else set())
        odd += [c for c in _doubtful(grid, counts, labels, named) if c not in {*odd, *constant}]
        problem = f"{grid.titles(*odd)} may or may not hold an assessor's labels."
    usual = [column for column in odd if are_usual(counts[column])]
    suggested = odd[:1] if is_long else usual or odd
    grid.assign("label", *([column for column in labels if column not in odd] or suggested))
    # An unused column may group the rows and tell a document's apart, as "model" would.
    for column in sorted(counts.keys() & grid.free) if labels and len(set(keys)) < len(keys) else ():
        is_group = 1 < len(counts[column]) <= len(keys) / 2
        if is_group and len(set(zip(keys, values[column], strict=True))) == len(keys):
            grid.assign("assessor" if is_long and "assessor" not in grid.roles else "topic", column)
            more = f" Also, {problem}" if set(odd) - {column} else ""
            problem = (
                f"{grid.titles(column)} tells a document's rows apart, as a topic or an assessor would.{more}"
            )
            raise file_set.unsure(grid, problem, ignorable=[column])
    if odd:
        raise file_set.unsure(grid, problem, ignorable=[column for column in odd if column in grid.free])
    return not is_long


def _doubtful(grid: Grid, counts: Counts, labels: list[int], named: list[int]) -> Iterator[int]:
    """Yield the columns whose header and values disagree: "First author" over labels, or "likes" beside "label"."""
    scale = {label for column in named[:1] or labels for label in counts[column]}
    for column, header in grid.free.items():
        fits = column in counts and counts[column].keys() <= scale
        is_flag = re.match("(is|has)[ _A-Z]", header)
        if (named and (is_flag or not fits)) if column in labels else (header and fits):
            yield column


def _last_word(grid: Grid, column: int) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", grid.free[column][:80])
    words: list[str] = re.findall(r"[^\W_]+", spaced.casefold()) or ["unnamed"]
    return words[0] if words[0] in ("unnamed", "confidence") else words[-1]


def _ends_as_label(grid: Grid, column: int) -> bool:
    return NAMES.has("label", word := _last_word(grid, column)) and word != "score"


def _possible_labels(grid: Grid, counts: Counts, named: list[int]) -> list[int]:
    """Return the columns that could hold labels: those `named` so, and those of grades or of words such as yes.

    So could one that shares a value with a named column or, if none is named, has a word that recurs.
    """
    few = {column: own for column, own in counts.items() if len(own) <= MOST_LABELS}
    seen = sum((few[column] for column in named or few if column in few), Counter[str]())
    telling = {value for value in seen if named or (seen[value] > 1 and not is_number(value))}

    def could_be(column: int) -> bool:
        has_labels = are_usual(counts[column]) or not telling.isdisjoint(few.get(column, ()))
        is_other = _last_word(grid, column) in _ABOUT_THE_DOCUMENT.split()
        return not is_other and (has_labels or _ends_as_label(grid, column))

    return [column for column in counts if column in named or could_be(column)]


def _off_the_scale(grid: Grid, counts: Counts, constant: set[int]) -> list[int]:
    """Return the `constant` columns, and those that are off the scale that most of the columns share.

    A column may add one label to that scale, or several, such as slips of typing, in a quarter of its cells.
    One that shares nothing must be a usual mark, such as x, or stand under a header such as "Gold Label".
    """
    uses = Counter(label for labels in counts.values() for label in labels)

    def is_alike(column: int, labels: Counter[str]) -> bool:
        strays = [count for label, count in labels.items() if 2 * uses[label] <= len(counts)]
        may_add_one = len(labels) > 1 or are_usual(labels) or _ends_as_label(grid, column)
        shares = (len(strays) == 1 and may_add_one) or 4 * sum(strays) <= labels.total()
        return shares and column not in constant if len(counts) > 1 else are_usual(labels)

    return [column for column, labels in counts.items() if not is_alike(column, labels)]
