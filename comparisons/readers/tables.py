"""The layout of a table, from any file that holds one."""

import re
from contextlib import suppress

from comparisons.method.output import Kind
from comparisons.readers import sketch_engine_tables as sketch_engine
from comparisons.readers.columns import NAMES, OUTPUT_ROLES, REPEATABLE_ROLES, assign_named, stated_kind
from comparisons.readers.headerless import PLAIN_HEADERS, assign_by_place, tidy_bare_list
from comparisons.readers.layout import Layout
from comparisons.readers.leftovers import leftover
from comparisons.readers.lines import printed_lines, split_lines
from comparisons.readers.neighbour_rows import Spreader, assign_neighbours
from comparisons.readers.study_files import StudyFileError, refuse_study_table
from comparisons.readers.tool_tables import assign_by_tool
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.header import filled
from evalsite.core.reading.names import header_key
from evalsite.core.reading.options import UnsureError

_TOOLS = (sketch_engine.FORMAT, "AntConc")
_OLD_ANTCONC = re.compile(r"#(Types|Keyword Types|Word Types|Total No)")
_EVIDENCE = {
    "context": "To show it under each item, give it the role “example”.",
    "url": "To give each item a link, set a link template for the comparison.",
}


def table_layouts(file_set: FileSet, grids: list[Grid], kind: Kind | None) -> list[Layout]:
    """Lay out the fullest of a file's tables, and those like it. Other sheets hold notes or other results."""
    fullest = max(grids, key=lambda grid: sum(filled(cells) for _, cells in grid.top), default=None)
    if not fullest or not (main := table_layout(file_set, fullest, kind)):
        return []
    layouts = []
    for grid in grids:
        layout = main if grid is fullest else None
        with suppress(UnsureError, StudyFileError):
            layout = layout or table_layout(file_set, grid, kind)
        if layout and layout.grid.roles.keys() == main.grid.roles.keys():
            layouts.append(layout)
        else:
            file_set.skip(grid.name, f"its columns are not those of sheet {fullest.sheet}")
    if len(layouts) == 1:
        layouts[0].grid.sheet = ""  # Then the file's name supplies a missing headword.
    return layouts


def table_layout(file_set: FileSet, grid: Grid, kind: Kind | None) -> Layout | None:
    """Lay out one table, or return None if it is skipped."""
    layout = Layout(grid)
    sketch_engine.take_frame(layout)
    if grid.format == sketch_engine.FORMAT:
        sketch_engine.head_old_sketch(grid)
    elif any(_OLD_ANTCONC.match(cells[0]) for _, cells in grid.top[:25]):
        grid.format = "AntConc"
    elif grid.delimiter == "":
        if printed := printed_lines(file_set, grid, kind):
            return Layout(printed)
        if (split := split_lines(grid, kind, alone=not file_set.several)) is not grid:
            file_set.note(f"The lines of {grid.name} are split at spaces or punctuation.", once="spaces")
            layout.grid = grid = split
    file_set.take_header(grid, NAMES)
    if len(grid.header) == 1 and grid.header[0].lower() not in PLAIN_HEADERS:
        file_set.note(f"“{grid.header[0]}” at the top of {grid.name} is read as a header.", once="top")
    if not grid.header and grid.top and grid.format not in _TOOLS:
        tidy_bare_list(file_set, grid, kind)
    if not file_set.options.columns:
        refuse_study_table(grid)
    if not file_set.apply_choices(grid, OUTPUT_ROLES, REPEATABLE_ROLES):
        return None
    if grid.format not in _TOOLS and assign_neighbours(file_set, grid, kind):
        return Layout(Spreader(file_set, grid).table())
    is_chosen = "item" in grid.roles
    _assign_roles(file_set, grid, kind)
    if grid.format == sketch_engine.FORMAT:
        sketch_engine.finish(file_set, grid)
    file_set.found(grid.format, grid)
    layout.kinds = () if is_chosen else _kinds(file_set, layout)
    return layout


def _assign_roles(file_set: FileSet, grid: Grid, kind: Kind | None) -> None:
    if assign_by_tool(file_set, grid):
        return
    if "item" in grid.roles:
        file_set.assign_by_name(grid, NAMES, "system")
    elif any(cell and not cell.isdecimal() for cell in grid.header):  # pandas heads columns 0, 1, 2.
        assign_named(file_set, grid, kind)
        if found := leftover(grid.sample("item"), tolerance=0.6):
            grid.roles["neighbours" if "list" in found else "item"] = grid.roles.pop("item")
            raise file_set.unsure(grid, f"most items would hold {found}.")
    else:
        assign_by_place(file_set, grid, kind, known_tool=grid.format in _TOOLS)
    for header in grid.free.values():
        if advice := _EVIDENCE.get(header_key(header).removesuffix("s")):
            file_set.note(f"Evaluators will not see the column “{header}”. {advice}")


def _kinds(file_set: FileSet, layout: Layout) -> list[Kind]:
    """Return what the format or the item's header lets a table be, if either says."""
    grid, kind = layout.grid, Kind.THESAURUS if layout.headword else stated_kind(layout.grid)
    if grid.format in ("Table", "JSON records") or (grid.format == "AntConc" and not grid.header):
        if kind is Kind.TERMS and file_set.several:
            return list(reversed(Kind))  # A file for each headword may well head its items "term".
    elif not kind and not grid.roles.keys() & {"headword", "relation"}:
        kind = Kind.TERMS
    return [Kind.SKETCH, Kind.THESAURUS] if kind is Kind.SKETCH else [kind] if kind else []
