"""The layout of a table, from any file that holds one."""

from collections import Counter

from comparisons.method.output import Kind
from comparisons.readers import sketch_engine_tables as sketch_engine
from comparisons.readers.columns import NAMES, OUTPUT_ROLES, guess_roles, is_antconc, stated_kind
from comparisons.readers.layout import Layout
from comparisons.readers.leftovers import leftovers
from comparisons.readers.neighbour_rows import NeighbourRows
from comparisons.readers.spaces import split_at_spaces
from comparisons.readers.study_files import StudyFileError, refuse_study_table
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Roles, Row
from evalsite.core.reading.header import Names, filled, header_keys
from evalsite.core.reading.options import UnsureError

_TERMSUITE = Names(
    {
        "item": "pilot lemma lm key gkey groupingkey",
        "lemma": "lemma lm",
        "rank": "rank",
        "score": "spec sp specificity",
        "frequency": "freq f frequency",
    }
)
_PLAIN_HEADERS = ("term", "terms", "item", "items")


def table_layouts(file_set: FileSet, grids: list[Grid], kind: Kind | None) -> list[Layout]:
    """Of several sheets, the fullest and those laid out like it. The others hold notes or other results."""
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
    """None if the table has no rows."""
    frame = sketch_engine.take_frame(grid)
    while frame and sketch_engine.starts_with_a_note(grid):
        file_set.skip(grid, grid.top.pop(0)[0], "a title or note, not a row of the table")
    frame = sketch_engine.take_thesaurus_headword(grid, frame)
    if grid.delimiter == "" and frame is None:
        whole, grid = grid, split_at_spaces(grid, kind, alone=not file_set.several)
        if grid is not whole:
            file_set.note(f"The lines of {grid.name} are split at spaces or punctuation.", once="spaces")
    outline = None if grid.header else sketch_engine.outline_roles(grid, kind, framed=frame is not None)
    if outline is None:
        file_set.take_header(grid, NAMES)
        _take_foreign_header(file_set, grid)
        if grid.delimiter == "" and len(grid.header) == 1 and grid.header[0].lower() not in _PLAIN_HEADERS:
            file_set.note(
                f"“{grid.header[0]}” at the top of {grid.name} is read as a header, not an item.", once="top"
            )
    if file_set.passes_over(grid):
        return None
    layout = _recognise(file_set, grid, kind, outline)
    if frame:
        layout.format, layout.corpora = "Sketch Engine table", frame.corpora
        layout.headword, layout.pos = frame.headword, frame.pos
        if layout.outline:
            sketch_engine.drop_groups(file_set, grid, layout.roles)
        if frame.headword:
            layout.kind = Kind.THESAURUS
        elif (
            layout.kind is None
            and not file_set.options.columns
            and not layout.roles.keys() & {"headword", "relation"}
        ):
            layout.kind = Kind.TERMS
    return layout


def _take_foreign_header(file_set: FileSet, grid: Grid) -> None:
    """With no numbers to go by, a header is a first row that stands alone above lists of several rows."""
    if (
        grid.header
        or len(grid.top) < 4
        or any(map(is_number, grid.top[0][1]))
        or filled(grid.top[0][1]) not in (2, 3)
    ):
        return
    first, *others = Counter(grid.sample(0)).values() or [0]
    if first == 1 and others and min(others[:-1] or others) >= 3:
        grid.header = grid.top.pop(0)[1]
        file_set.note(f"The first row of {grid.name} is read as a header.", once="header")


def _recognise(file_set: FileSet, grid: Grid, kind: Kind | None, outline: Roles | None) -> Layout:
    given = file_set.given_roles(grid, OUTPUT_ROLES)
    if not given:
        refuse_study_table(grid)
    rows = NeighbourRows(grid, kind)
    if given.keys() == {"headword"} or (not given and not outline and rows.fit()):
        rows.headword = given.get("headword", rows.headword)
        file_set.preview(grid, {"headword": rows.headword})
        layout = rows.layout()
        if not given and not rows.printed:
            _doubt_leftovers(
                file_set, grid, {"headword": rows.headword}, layout.grid.sample(layout.roles["item"])
            )
        return layout
    if given and "item" not in given:
        raise file_set.unsure(grid, given, "no column is marked as the item. Choose one.")
    if (types := _termsuite_types(grid)) is not None:
        return _termsuite(file_set, grid, types, given)
    roles = given or outline or _sure_roles(file_set, grid, kind)
    if sketch_engine.repeats_its_neighbour(grid, roles):
        del roles["headword"]
    file_set.preview(grid, roles)
    stated = None if given else stated_kind(grid, roles)
    if is_antconc(grid):
        return Layout("AntConc", grid, roles, stated or (None if given else Kind.TERMS))
    format = "Table" if grid.header else "List with no header"
    return Layout(
        format,
        grid,
        roles,
        stated,
        outline=bool(outline and roles.keys() & {"headword", "relation"})
        or ("relation" in roles and _is_outline(grid, roles)),
    )


def _sure_roles(file_set: FileSet, grid: Grid, kind: Kind | None) -> Roles:
    roles, sure = guess_roles(grid, kind)
    if not sure:
        raise file_set.unsure(
            grid, roles, "it is not clear which column holds the items. Say what each column is."
        )
    _doubt_leftovers(file_set, grid, roles, grid.sample(roles["item"]))
    return roles


def _doubt_leftovers(file_set: FileSet, grid: Grid, roles: Roles, items: list[str]) -> None:
    if found := leftovers(items):
        raise file_set.unsure(
            grid,
            roles,
            f"most items would hold {found}. Save the file with a column each for the item and its score or, "
            "if these are the items, say what each column is.",
        )


def _is_outline(grid: Grid, roles: Roles) -> bool:
    both = (roles["relation"], roles["item"])
    pairs = [[cells[column] if column < len(cells) else "" for column in both] for _, cells in grid.top[:2]]
    return bool(pairs[0][0]) and not pairs[0][1] and not all(pairs[-1])


def _termsuite_types(grid: Grid) -> int | None:
    """The column that marks terms as T and their variants as V."""
    keys = [header_keys(cell)[0] for cell in grid.header]
    if "#" not in keys or "type" not in keys or _TERMSUITE.find(grid.header, "item") is None:
        return None
    return keys.index("type") if "T" in map(str.upper, grid.sample(keys.index("type"))) else None


def _termsuite(file_set: FileSet, grid: Grid, types: int, given: Roles) -> Layout:
    roles: Roles = {}
    for role in _TERMSUITE.roles:
        if (column := _TERMSUITE.find(grid.header, role, roles.values())) is not None:
            roles[role] = column
    file_set.preview(grid, given or roles)
    key = roles["item"] if header_keys(grid.header[roles["item"]])[0].endswith("key") else None

    def term(row: Row) -> Row | None:
        line, cells = row
        if "".join(cells[types : types + 1]).strip().upper().startswith("V"):
            file_set.skip(grid, line, "a variant of the term above")
            return None
        if key is not None and key < len(cells):  # "na: wind turbine"
            cells[key] = cells[key].split(": ", 1)[-1]
        return row

    grid.edit(term)
    return Layout("TermSuite", grid, given or roles, Kind.TERMS)
