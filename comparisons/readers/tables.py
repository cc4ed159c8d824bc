"""The layout of a table, from any file that holds one."""

import re
from collections import Counter

from comparisons.method.output import Kind
from comparisons.readers import sketch_engine_tables as sketch_engine
from comparisons.readers.columns import (
    NAMES,
    OUTPUT_ROLES,
    REMARKS,
    REPEATABLE_ROLES,
    named_roles,
    stated_kind,
)
from comparisons.readers.headerless import plain_roles
from comparisons.readers.layout import WORD_ROLES, Layout
from comparisons.readers.leftovers import HEADING, RULE, leftover, not_read, refuse_structure
from comparisons.readers.neighbour_rows import Columns, NeighbourRows, neighbour_columns
from comparisons.readers.spaces import split_at_spaces, split_printed_lists
from comparisons.readers.study_files import StudyFileError, refuse_study_table
from comparisons.readers.tool_tables import tool_layout
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Roles
from evalsite.core.reading.header import filled, header_keys
from evalsite.core.reading.options import Question, UnsureError

TOP = Question(
    "top",
    "The top of the list stands apart from the rest. Is it a title or header, or are these entries too?",
    {"title": "A title or header: leave it out", "entries": "Entries like the others"},
)
_OLD_ANTCONC = re.compile(r"#(Types|Keyword Types|Word Types|Total No)")
_PLAIN_HEADERS = ("term", "terms", "item", "items")
_EVIDENCE = {
    "context": "To show it under each item, give it the role “example”.",
    "url": "To give each item a link, set a link template for the comparison.",
}


def table_layouts(file_set: FileSet, grids: list[Grid], kind: Kind | None) -> list[Layout]:
    """Lay out the fullest of several sheets, and those like it. The others hold notes or other results."""
    if len(grids) < 2:
        return [layout for grid in grids if (layout := table_layout(file_set, grid, kind))]
    fullest = max(grids, key=lambda grid: sum(filled(cells) for _, cells in grid.top))
    main = table_layout(file_set, fullest, kind)
    layouts = []
    for grid in grids:
        try:
            layout = main if grid is fullest else table_layout(file_set, grid, kind)
        except (UnsureError, StudyFileError):
            file_set.skip_file(grid.name, "its columns are not clear")
            continue
        if layout and main and layout.roles.keys() != main.roles.keys():
            file_set.skip_file(grid.name, f"its columns are not those of sheet {fullest.sheet}")
        elif layout:
            layouts.append(layout)
    if len(layouts) == 1:
        layouts[0].grid.sheet = ""  # Then the file's name supplies a missing headword.
    return layouts


def table_layout(file_set: FileSet, grid: Grid, kind: Kind | None) -> Layout | None:
    """Lay out one table, or return None if it has no rows."""
    frame = sketch_engine.take_frame(grid)
    known_tool = bool(frame or any(_OLD_ANTCONC.match(cells[0]) for _, cells in grid.top[:25]))
    if grid.delimiter == "" and not frame:
        if layout := split_printed_lists(file_set, grid, kind):
            return layout
        whole, grid = grid, split_at_spaces(grid, kind, alone=not file_set.several)
        if grid is not whole:
            file_set.note(f"The lines of {grid.name} are split at spaces or punctuation.", once="spaces")
    outline = sketch_engine.outline_roles(grid) if frame else None
    if outline is None:
        _take_header(file_set, grid, known_tool=known_tool)
    if file_set.passes_over(grid):
        return None
    is_lone_list = grid.breadth == 1 and not (grid.header or file_set.several or file_set.options.columns)
    if is_lone_list and kind in (Kind.THESAURUS, Kind.SKETCH) and 1 < len(grid.gaps) < len(grid.top) / 2:
        raise not_read(grid.name, "blank lines part it into blocks")
    layout = _recognise(file_set, grid, kind, outline, known_tool=known_tool)
    return sketch_engine.framed(file_set, layout, frame) if frame else layout


def _take_header(file_set: FileSet, grid: Grid, *, known_tool: bool) -> None:
    file_set.take_header(grid, NAMES)
    if len(grid.header) == 1 and grid.header[0].lower() not in _PLAIN_HEADERS:
        file_set.note(f"“{grid.header[0]}” at the top of {grid.name} is read as a header.", once="top")
    if grid.header or known_tool:
        return
    apart, lines = _rows_apart(grid), ["\t".join(cells) for _, cells in grid.top]
    if not file_set.options.columns:  # No answer would mend these.
        refuse_structure(grid.name, "item", lines[apart:], [RULE])
        refuse_structure(grid.name, "item", lines if apart else [], [HEADING])
    if apart and file_set.ask(f"{grid.name}, at “{grid.top[0][1][0][:60]}”", TOP) == "title":
        file_set.skip_titles(grid, grid.top[:apart])
        del grid.top[:apart]


def _rows_apart(grid: Grid) -> int:
    """Count the first rows that may be no entries: down to a lone header or the only gap, or above all runs."""
    for place, (_, cells) in enumerate(grid.top[: min(4, len(grid.top) - 1)], 1):
        if filled(cells) == 1 and cells[0].lower() in (*_PLAIN_HEADERS, "0"):
            return place
    sizes = list(Counter(grid.sample(0)).values())
    if grid.above_gap and sizes[:1] == [1]:
        return grid.above_gap
    in_words = len(sizes) > 1 and not any(map(is_number, grid.top[0][1]))
    return int(in_words and sizes[0] == 1 and min(sizes[1:-1] or sizes[1:]) >= 3)


def _recognise(
    file_set: FileSet, grid: Grid, kind: Kind | None, outline: Roles | None, *, known_tool: bool
) -> Layout:
    if not file_set.options.columns:
        refuse_study_table(grid)
    chosen = file_set.given_columns(grid, OUTPUT_ROLES, REPEATABLE_ROLES)
    if not outline and (columns := _neighbour_columns(file_set, grid, kind, chosen)):
        file_set.preview(grid, {role: own for role, own in columns.items() if own})
        unused = _unused(file_set, grid, {column for own in columns.values() for column in own})
        return NeighbourRows(grid, columns, chosen="headword" in chosen).layout(file_set, unused)
    given = {role: own[0] for role, own in chosen.items() if role != "neighbours"}
    if known := tool_layout(file_set, grid, given):
        return known
    has_names = any(cell and not cell.isdecimal() for cell in grid.header)  # pandas heads columns 0, 1, 2.
    if "item" in given:
        systems = NAMES.columns(grid.header, "system", file_set.ignored(grid) | set(given.values()))
        roles = dict(zip(["system"], systems, strict=False)) | given
    elif has_names:
        roles = named_roles(file_set, grid, kind, given)
        if found := leftover(grid.sample(roles["item"]), tolerance=0.6):
            raise file_set.unsure(grid, roles, f"most items would hold {found}.")
    else:
        roles = outline or plain_roles(file_set, grid, kind, given, known_tool=known_tool)
    if sketch_engine.repeats_its_neighbour(grid, roles):
        del roles["headword"]
    file_set.preview(grid, roles)
    layout = Layout("Table" if grid.header else "List with no header", grid, roles)
    layout.outline = sketch_engine.is_outline(grid, roles, indented=bool(outline))
    _note_evidence(file_set, grid, roles)
    if "item" not in given:
        layout.kind = stated_kind(grid, roles)
        layout.by_shape = () if has_names or known_tool else WORD_ROLES
    tags = [] if "headword" in roles else NAMES.columns(grid.header, "pos")
    layout.unused = _unused(file_set, grid, {*roles.values(), *tags})
    return layout


def _neighbour_columns(file_set: FileSet, grid: Grid, kind: Kind | None, chosen: Columns) -> Columns | None:
    """Return the columns of a table with a row for each headword. A headword named alone means one."""
    if "neighbours" in chosen:
        if "headword" not in chosen or "item" in chosen:
            problem = "neighbours need a column of headwords, and no column of items."
            raise file_set.unsure(grid, chosen, problem, needs="headword")
        return chosen
    if chosen.keys() - {"headword", "system"}:
        return None
    columns = neighbour_columns(grid, kind, file_set.ignored(grid) | set(chosen.get("system", [])))
    if columns and chosen.get("headword") in (None, columns["headword"]):
        return columns | chosen
    if chosen.keys() == {"headword"} and not NAMES.columns(grid.header, "item", chosen["headword"]):
        return chosen | {"neighbours": list(range(chosen["headword"][0] + 1, grid.breadth))}
    return None


def _unused(file_set: FileSet, grid: Grid, used: set[int]) -> list[int]:
    """Return the columns that nothing accounts for."""
    known = {*used, *file_set.ignored(grid), *REMARKS.columns(grid.header, "remark")}
    return [column for column, cell in enumerate(grid.header) if cell and column not in known]


def _note_evidence(file_set: FileSet, grid: Grid, roles: Roles) -> None:
    for column, cell in enumerate(grid.header):
        advice = _EVIDENCE.get(header_keys(cell)[1].removesuffix("s"))
        if advice and column not in roles.values():
            file_set.note(f"Evaluators will not see the column “{cell}”. {advice}")
