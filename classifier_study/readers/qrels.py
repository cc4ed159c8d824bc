"""TREC qrels: topic, a second column of several uses, document, grade."""

import re

from classifier_study.readers.columns import NAMES
from evalsite.core.numerals import is_number, parse_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Row
from evalsite.core.reading.options import Question

FORMAT = "TREC qrels"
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
    if grid.delimiter == "" or (grid.delimiter and no_header):
        grid.edit(lambda _, cells: [] if cells[0].lstrip().startswith("#") else [cells])
    return grid


def map_qrels(file_set: FileSet, grid: Grid) -> None:
    """If the table is qrels, and the user has not named other columns, check each line and give the roles."""
    roles = {"topic": 1, "doc_id": 3, "label": 4}
    is_overruled = any(name != str(roles.get(role)) for role, name in file_set.options.column_pairs)
    if is_overruled or not _is_qrels(grid):
        return
    if grid.header:
        file_set.note(f"{grid.name}: “{' '.join(grid.header)[:80]}” is taken as a title.", once="title")
    grid.format, grid.header, grid.width = FORMAT, [], None
    grid.preset = {role: [number - 1] for role, number in roles.items()}
    rows = [(line, _four_fields(grid, line, cells)) for line, cells in grid.rows()]
    latest: dict[tuple[str, str], str] = {}
    is_repeated = False
    for _, (topic, second, doc_id, _) in rows if len({cells[1] for _, cells in rows}) > 1 else ():
        is_repeated |= (earlier := latest.get((topic, doc_id), second)) != second
        latest[topic, doc_id] = max(earlier, second, key=lambda it: (parse_number(it) or 0, len(it), it))
    if is_repeated and file_set.ask(grid.name, SECOND_COLUMN) == "judge":
        grid.preset["assessor"], latest = [1], {}

    def is_latest(row: Row) -> bool:
        line, (topic, second, doc_id, _) = row
        if is_earlier := latest[topic, doc_id] != second:
            file_set.skip(grid.name, f"document {doc_id[:60]} was judged again in a later round", line)
        return not is_earlier

    grid.replace_rows(filter(is_latest, rows) if latest else rows)
    if any(cells[3].startswith("-") for _, cells in rows):
        file_set.note("Some grades are negative. In qrels, -1 has meant “not judged” and -2 “junk”.")


def _is_qrels(grid: Grid) -> bool:
    """Tell whether most lines are four fields that end in a grade, with no header."""
    fitting = [cells for _, row in grid.top if len(cells := _fields(row)) == 4 and is_number(cells[3])]
    # Between spaces, a title's words look like a header, but they name no column of ids.
    is_title = grid.delimiter == "" and not NAMES.has("doc_id", *grid.header)
    seconds, thirds = ({cells[column] for cells in fitting} for column in (1, 2))
    # A long table with no header has its documents second, and its few assessors third.
    is_long = len(seconds) > len(thirds) or (grid.delimiter != "" and len(thirds) <= 10)
    fits = 2 * len(fitting) >= len(grid.top) > 0 and (is_title or not grid.header)
    return fits and (seconds <= {"0", "Q0", "q0"} or not is_long)


def _fields(cells: list[str]) -> list[str]:
    """Return a line's filled cells, less any comment after the grade."""
    fields = list(filter(None, map(str.strip, cells)))
    return fields[:4] if "".join(fields[4:5]).startswith("#") else fields


def _four_fields(grid: Grid, line: int, cells: list[str]) -> list[str]:
    if len(fields := _fields(cells)) != 4:
        raise grid.error(
            line,
            f"a line of qrels needs four fields: topic, 0, document and grade. This one has {len(fields)}"
            f"{', as if two lines were joined' * (len(fields) > 6)}. Mend or remove it.",
        )
    if not fields[3].isdigit() and not is_number(fields[3]):
        raise grid.error(line, f"the grade “{fields[3][:30]}” is not a number. Mend or remove the line.")
    return fields
