"""TREC qrels: topic, a second column of several uses, document, grade."""

import re
import unicodedata
from collections.abc import Iterator

from classifier_study.readers.columns import NAMES
from classifier_study.readers.judgment_set import JudgmentSet
from evalsite.core.numerals import is_number, parse_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Row
from evalsite.core.reading.options import Question

ROLES = {"topic": 0, "doc_id": 2, "label": 3}
_LINE = re.compile(r"\S+\s+(Q0|[\d.]+)\s+\S+\s+-?[\d.]+", re.IGNORECASE)
SECOND_COLUMN = Question(
    "column2",
    "Some documents are listed more than once for a topic, and only the second column tells the rows apart. "
    "Is it the judge, or a round of judging?",
    {"judge": "The judge: each value is an assessor", "round": "A round: the latest label counts"},
)


def split_as_qrels(grid: Grid) -> Grid:
    """Drop comments, and split at whitespace where the lines have no delimiter or mix spaces and tabs."""
    no_header = not any(cell in NAMES for _, cells in grid.top[:5] for cell in cells)
    has_spaces = any(len(cells) < 4 and _LINE.fullmatch(" ".join(cells)) for _, cells in grid.top)
    if grid.delimiter == "" or (grid.delimiter == "\t" and no_header and has_spaces):
        grid = grid.resplit(str.split)
        grid.delimiter = ""
    if grid.delimiter == "" or (grid.delimiter and no_header):
        grid.edit(lambda row: None if row[1][0].lstrip().startswith("#") else row)
    return grid


def is_qrels(grid: Grid) -> bool:
    """Tell whether most lines are four fields that end in a grade, with no header."""
    rows = [_fields(cells) for _, cells in grid.top]
    fitting = [cells for cells in rows if len(cells) == 4 and is_number(cells[3])]
    # Between spaces, a title's words look like a header, but they name no column of ids.
    is_title = grid.delimiter == "" and NAMES.find(grid.header, "doc_id") is None
    if (grid.header and not is_title) or 2 * len(fitting) < len(rows) or not fitting:
        return False
    seconds, thirds = ({cells[column] for cells in fitting} for column in (1, 2))
    # A long table with no header has its documents second, and its few assessors third.
    return seconds <= {"0", "Q0", "q0"} or (
        len(seconds) <= len(thirds) and (grid.delimiter == "" or len(thirds) > 10)
    )


def _fields(cells: list[str]) -> list[str]:
    """Return a line's filled cells, less any comment after the grade."""
    fields = list(filter(None, map(str.strip, cells)))
    return fields[:4] if "".join(fields[4:5]).startswith("#") else fields


def add_qrels(file_set: FileSet, grid: Grid, assessor: str, judgments: JudgmentSet) -> None:
    file_set.found("TREC qrels")
    if grid.header:
        file_set.note(f"{grid.name}: “{' '.join(grid.header)[:80]}” is taken as a title.", once="title")
        grid.header = []
    file_set.preview(grid, ROLES)
    rows = list(_complete_rows(grid))
    by_judge = False
    if _second_column_separates(rows):
        by_judge = file_set.ask(grid.name, SECOND_COLUMN) == "judge"
        rows = rows if by_judge else _latest(file_set, grid, rows)
    for line, (topic, second, doc_id, grade) in rows:
        judgments.add(grid, line, topic, doc_id, second if by_judge else assessor, grade)
    if any(cells[3].startswith("-") for _, cells in rows):
        file_set.note("Some grades are negative. In qrels, -1 has meant “not judged” and -2 “junk”.")


def _complete_rows(grid: Grid) -> Iterator[Row]:
    for line, cells in grid.rows():
        fields = [unicodedata.normalize("NFC", field) for field in _fields(cells)]
        if len(fields) != 4:
            raise grid.error(
                line,
                f"a line of qrels needs four fields: topic, 0, document and grade. This one has {len(fields)}"
                f"{', as if two lines were joined' * (len(fields) > 6)}. Mend or remove it.",
            )
        if not fields[3].isdigit() and not is_number(fields[3]):
            raise grid.error(line, f"the grade “{fields[3][:30]}” is not a number. Mend or remove the line.")
        yield line, fields


def _second_column_separates(rows: list[Row]) -> bool:
    if len({cells[1] for _, cells in rows}) == 1:
        return False
    seen: dict[tuple[str, str], str] = {}
    return any(seen.setdefault((topic, doc_id), second) != second for _, (topic, second, doc_id, _) in rows)


def _latest(file_set: FileSet, grid: Grid, rows: list[Row]) -> list[Row]:
    def order(round: str) -> tuple[float, int, str]:
        return parse_number(round) or 0, len(round), round

    last: dict[tuple[str, str], str] = {}
    for _, (topic, round, doc_id, _) in rows:
        last[topic, doc_id] = max(last.get((topic, doc_id), round), round, key=order)
    for line, (topic, round, doc_id, _) in rows:
        if round != last[topic, doc_id]:
            file_set.skip(grid, line, f"document {doc_id[:60]} was judged again in a later round")
    return [(line, cells) for line, cells in rows if cells[1] == last[cells[0], cells[2]]]
