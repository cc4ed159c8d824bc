"""Sketch Engine's CSV and XLSX exports: a frame that names the corpus, then a table."""

import re
from dataclasses import dataclass, field

from comparisons.method.output import Kind
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Roles, Row
from evalsite.core.reading.header import filled, header_keys, mostly_numbers

_FRAME = re.compile(
    r"(method name|(?:focus |ref(?:erence)?[ _.]*)?(?:sub)?corpus|concordance size|query)(?::\s*(.*))?",
    re.I | re.S,
)


@dataclass
class Frame:
    corpora: list[str] = field(default_factory=list)
    headword: str = ""
    pos: str = ""


def take_frame(grid: Grid) -> Frame | None:
    """Move the frame, if there is one, out of the rows."""
    entries = [_frame_entry(cells) for _, cells in grid.top[:20]]
    keys = [key for key, _ in entries]
    if "corpus" not in keys[:10] or keys[keys.index("corpus") + 1 :][:1] != ["subcorpus"]:
        return None
    start = keys.index("corpus")
    if filled(grid.top[start][1]) > 2 and entries[start + 1][1] != "-":
        return None  # Two headwords and their neighbours.
    end = next((index for index in range(start, len(keys)) if not keys[index]), len(keys))
    del grid.top[:end]
    if grid.delimiter:
        grid.edit(_undouble_apostrophes)
    return Frame([entries[start][1]])


def _undouble_apostrophes(row: Row) -> Row:
    return (row[0], [cell.replace("''", "'") for cell in row[1]]) if "''" in "".join(row[1]) else row


def _frame_entry(cells: list[str]) -> tuple[str, str]:
    found = _FRAME.fullmatch(cells[0])
    if not found or any(map(is_number, cells[2:])):
        return "", ""
    key, value = found[1].lower(), found[2] or next(filter(None, cells[1:]), "")
    is_a_term = is_number(value) and key != "concordance size"
    return ("", "") if is_a_term or (not value and len(cells) == 1 and found[2] is None) else (key, value)


def starts_with_a_note(grid: Grid) -> bool:
    """A lone cell above a wider table, unless it heads indented rows."""
    rows = [cells for _, cells in grid.top[:10]]
    if len(rows) < 3 or filled(rows[0]) > 1 or filled(rows[-1]) < 3:
        return False
    return _indent(rows[1]) == 0 or _indent(rows[2]) > _indent(rows[1])


def _indent(cells: list[str]) -> int:
    return next(column for column, cell in enumerate(cells) if cell)


def take_thesaurus_headword(grid: Grid, frame: Frame | None) -> Frame | None:
    """A row such as `"phone",0,"-n"` stands above the neighbours."""
    if len(grid.top) < 2 or filled(grid.top[1][1]) < 3:
        return frame
    word, number, pos, *rest = [*grid.top[0][1], "", ""]
    has_pos = re.fullmatch(r"-[a-z]", pos) is not None
    if (
        any(rest)
        or not word
        or not is_number(number)
        or not (has_pos or (frame and not pos and number == "0"))
    ):
        return frame
    del grid.top[0]
    return Frame(frame.corpora if frame else [], word, pos)


def repeats_its_neighbour(grid: Grid, roles: Roles) -> bool:
    """The thesaurus in XLSX fills "Input lemma" with the neighbour."""
    named = [column for column, cell in enumerate(grid.header) if header_keys(cell)[0] == "inputlemma"]
    if roles.get("headword") not in named:
        return False
    return len(set(grid.sample(roles["headword"])) & set(grid.sample(roles["item"]))) > len(grid.top) / 2


def drop_groups(file_set: FileSet, grid: Grid, roles: Roles) -> None:
    """A relation with no score, among others that have one, is a group: it lists relations, not collocates."""
    if "score" not in roles:
        return
    relation, item, score = roles["relation"], roles["item"], roles["score"]
    in_group = False

    def keep(row: Row) -> Row | None:
        nonlocal in_group
        line, cells = row
        if any(cells[relation : relation + 1]):
            in_group = not any(cells[score : score + 1] + cells[item : item + 1])
        elif in_group:
            file_set.skip(grid, line, "a relation in a group, not a collocate")
            return None
        return row

    if any(len(cells) > max(relation, score) and cells[relation] and cells[score] for _, cells in grid.top):
        grid.edit(keep)


def outline_roles(grid: Grid, kind: Kind | None, *, framed: bool) -> Roles | None:
    """A sketch with no header: a row for each relation, and its collocates indented below. Likewise a thesaurus."""
    starts = [_indent(cells) for _, cells in grid.top]
    item = max(starts, default=0)
    if not 0 < item < 4 or starts[0] == item or (2 * starts.count(item) < len(starts) and not framed):
        return None
    first_item = starts.index(item)
    if not framed and (first_item > 1 or min(starts[first_item:]) == item):
        return None  # Titles above an indented table.
    headings = [cells for (_, cells), start in zip(grid.top, starts, strict=True) if start < item]
    if any(cell and not is_number(cell) for cells in headings for cell in cells[item:]):
        return None
    named = [column for column in range(item) if not all(map(is_number, grid.sample(column)))]
    if kind is Kind.THESAURUS and not framed and len(named) == 1:
        return {"headword": named[0], "item": item} | ({"score": item + 1} if grid.sample(item + 1) else {})
    roles = {"item": item} | dict(zip(("relation", "headword"), reversed(named), strict=False))
    for role, column in (("frequency", item + 1), ("score", item + 2)):
        if mostly_numbers(grid.sample(column)):
            roles[role] = column
    return roles
