"""A row for each document and a column for each assessor."""

from collections import Counter
from collections.abc import Iterable

from classifier_study.readers.columns import NAMES, document_ids
from classifier_study.readers.judgment_set import JudgmentSet
from classifier_study.readers.labels import is_usual_label, normalise_label
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Roles
from evalsite.core.reading.header import header_keys
from evalsite.core.reading.options import Question

BLANK = Question(
    "blank",
    "Some assessors' cells are blank. Does a blank mean “no”, or that the document was not judged?",
    {"no": "No: the document is not relevant", "unjudged": "Not judged"},
)
_OTHER_HEADERS = """
    # no nr index row id year month day volume issue pages round batch total sum mean average agreement agree
    conflict confidence notes note comment comments annotationid leadtime rank
"""
_NOT_ASSESSORS = {"", *_OTHER_HEADERS.split()}
_TOTALS = {"total", "totals", "sum"}


def is_wide(grid: Grid, roles: Roles, *, alone: bool) -> bool:
    """Whether columns headed like those of a long table ("Reviewer (AB)", "decision") are assessors' too."""
    keys = [roles[role] for role in ("topic", "doc_id") if role in roles]
    named = [roles[role] for role in ("assessor", "label") if role in roles]
    columns = assessor_columns(grid, set(roles.values()) - set(named))
    others = [column for column in columns if column not in named]
    if "label" in roles and "assessor" not in roles and not alone:
        # Each file may well be one assessor's, with their confidence or time beside the label.
        others = [column for column in others if _same_scale(grid, column, roles["label"])]
    if not others:
        return False
    if "assessor" in roles:
        if roles["assessor"] not in columns or len(_label_counts(grid, roles["assessor"])) < 2:
            return False
        two_are_named = NAMES.find(grid.header, "assessor", named) in others
        return two_are_named or ("label" not in roles and _each_document_once(grid, keys))
    if "label" not in roles or len(others) > 1 or NAMES.find(grid.header, "label", named) in others:
        return True
    own, other = (set(_label_counts(grid, column)) for column in (roles["label"], others[0]))
    return alone and not grid.sheet and other <= own


def _same_scale(grid: Grid, column: int, other: int) -> bool:
    counts = _label_counts(grid, column)
    return sum(counts[label] for label in _label_counts(grid, other)) >= 0.75 * counts.total()


def _each_document_once(grid: Grid, keys: list[int]) -> bool:
    rows = {tuple("".join(cells[column : column + 1]) for column in keys) for _, cells in grid.top}
    return len(rows) == len(grid.top)


def assessor_columns(grid: Grid, taken: Iterable[int]) -> list[int]:
    """The columns that hold labels: usual ones, or the same few words as another column."""
    taken = set(taken)
    free = [
        column
        for column, cell in enumerate(grid.header[:1000])
        if column not in taken and header_keys(cell)[0] not in _NOT_ASSESSORS
    ]
    counts = {column: _label_counts(grid, column) for column in free}
    few = {
        column: set(labels)
        for column, labels in counts.items()
        if 1 < len(labels) <= min(6, labels.total() - 1)
    }

    def holds_labels(column: int) -> bool:
        usual = sum(count for label, count in counts[column].items() if is_usual_label(label))
        if usual >= 0.75 * counts[column].total() > 0:
            return True
        words = column in few and not any(map(is_number, few[column]))
        return words and any(other != column and len(few[column] & few[other]) > 1 for other in few)

    return list(filter(holds_labels, free))


def _label_counts(grid: Grid, column: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for cell, count in Counter(grid.sample(column)).items():
        if label := normalise_label(cell[:200]):
            counts[label] += count
    return counts


def add_wide(file_set: FileSet, grid: Grid, roles: Roles, topic: str, judgments: JudgmentSet) -> bool:
    """False if no column holds labels."""
    # Assessors who split the work may have no label near the top.
    grid.top += [(line, list(map(str.strip, cells))) for line, cells in grid.rest]
    while "doc_id" in roles and grid.top and _is_total(grid.top[-1][1], roles["doc_id"]):
        file_set.skip(grid, grid.top.pop()[0], "the total of the rows above")
    columns = assessor_columns(grid, roles.values())
    if not columns:
        return False
    names = [" ".join(grid.header[column].split()) for column in columns]
    if repeated := [name for name, count in Counter(map(str.casefold, names)).items() if count > 1]:
        raise file_set.unsure(
            grid, roles, f"two columns are headed “{repeated[0]}”. Give each assessor's its own name."
        )
    file_set.found("Table with a column for each assessor")
    file_set.preview(grid, roles)
    _note_unused(file_set, grid, {*roles.values(), *columns})
    graded = all(map(is_number, (label for column in columns for label in _label_counts(grid, column))))
    for batch in grid.batches({**roles, **{str(column): column for column in columns}}):
        topics = batch.columns.get("topic") or [topic] * len(batch.lines)
        labels = zip(*(batch.columns[str(column)] for column in columns), strict=True)
        for line, row_topic, doc_id, row in zip(
            batch.lines, topics, document_ids(batch), labels, strict=True
        ):
            if not doc_id:
                file_set.skip(grid, line, "there is no document id")
                continue
            for name, label in zip(names, row, strict=True):
                if not label and file_set.ask(grid.name, BLANK) == "no":
                    label = "0" if graded else "no"
                if label:
                    judgments.add(grid, line, row_topic, doc_id, name, label)
    return True


def _is_total(cells: list[str], ids: int) -> bool:
    return "".join(cells[ids:][:1]).lower().rstrip(":") in _TOTALS


def _note_unused(file_set: FileSet, grid: Grid, used: set[int]) -> None:
    unused = [cell[:40] for column, cell in enumerate(grid.header) if cell and column not in used]
    if unused:
        file_set.note(f"These columns are not read as assessors: {', '.join(unused[:20])}.", once="unused")
