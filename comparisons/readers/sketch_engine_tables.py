"""Sketch Engine's CSV and XLSX exports: a frame that names the corpus, then a table."""

import re
from dataclasses import dataclass, field

from comparisons.method.output import Kind
from comparisons.readers.layout import Layout
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Roles, Row
from evalsite.core.reading.header import filled, header_keys

_FRAME = re.compile(
    r"(method name|(?:focus |ref(?:erence)?[ _.]*)?(?:sub)?corpus|concordance size|query)(?::\s*(.*))?",
    re.I | re.S,
)


@dataclass
class Frame:
    """What the rows above the table say."""

    corpora: list[str] = field(default_factory=list)
    headword: str = ""
    pos: str = ""


def take_frame(grid: Grid) -> Frame | None:
    """Move the frame, if there is one, out of the rows, with the row that names a thesaurus's headword."""
    frame = _take_corpus(grid)
    if len(grid.top) < 2 or filled(grid.top[1][1]) < 3:
        return frame
    word, number, pos, *rest = [*grid.top[0][1], "", ""]  # As in "phone",0,"-n".
    is_marked = re.fullmatch(r"-[a-z]", pos) or (frame and not pos and number == "0")
    if any(rest) or not (word and is_number(number) and is_marked):
        return frame
    del grid.top[0]
    return Frame(frame.corpora if frame else [], word, pos)


def framed(file_set: FileSet, layout: Layout, frame: Frame) -> Layout:
    """Add what the frame says to a table's layout."""
    layout.format, layout.corpora = "Sketch Engine table", frame.corpora
    layout.headword, layout.pos, layout.unused = frame.headword, frame.pos, []
    if layout.outline and "relation" in layout.roles:
        _drop_groups(file_set, layout.grid, layout.roles)
    if frame.headword:
        layout.kind = Kind.THESAURUS
    elif not (layout.kind or file_set.options.columns or layout.roles.keys() & {"headword", "relation"}):
        layout.kind = Kind.TERMS
    return layout


def is_outline(grid: Grid, roles: Roles, *, indented: bool) -> bool:
    """Tell whether each relation, or else each headword, has a row of its own above its items."""
    if indented or "relation" not in roles:
        return indented and bool(roles.keys() & {"headword", "relation"})
    both = (roles["relation"], roles["item"])
    pairs = [["".join(cells[column : column + 1]) for column in both] for _, cells in grid.top[:2]]
    return bool(pairs[0][0]) and not pairs[0][1] and not all(pairs[-1])


def _take_corpus(grid: Grid) -> Frame | None:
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


def repeats_its_neighbour(grid: Grid, roles: Roles) -> bool:
    """Tell whether "Input lemma" is filled with the neighbour, as in the thesaurus in XLSX."""
    named = [column for column, cell in enumerate(grid.header) if header_keys(cell)[0] == "inputlemma"]
    if roles.get("headword") not in named:
        return False
    return len(set(grid.sample(roles["headword"])) & set(grid.sample(roles["item"]))) > len(grid.top) / 2


def _drop_groups(file_set: FileSet, grid: Grid, roles: Roles) -> None:
    """Drop the relations that have no score where others do: they list relations, not collocates."""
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


def outline_roles(grid: Grid) -> Roles | None:
    """Return the roles in an old sketch, which has no header and indents collocates below their relation."""
    starts = [next(column for column, cell in enumerate(cells) if cell) for _, cells in grid.top]
    item = max(starts, default=0)
    headings = [cells for (_, cells), start in zip(grid.top, starts, strict=True) if start < item]
    if not 0 < item < 4 or any(cell and not is_number(cell) for cells in headings for cell in cells[item:]):
        return None
    named = [column for column in range(item) if not all(map(is_number, grid.sample(column)))]
    roles = {"item": item, "frequency": item + 1, "score": item + 2}
    roles |= zip(("relation", "headword"), reversed(named), strict=False)
    return {role: column for role, column in roles.items() if grid.sample(column)}
