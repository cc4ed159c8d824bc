"""Plain files, for readers with no formats of their own: a table with named columns, and running text."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet, open_file_set
from evalsite.core.reading.grid import Grid, Roles
from evalsite.core.reading.header import Names
from evalsite.core.reading.json_values import by_rows
from evalsite.core.reading.options import ReadOptions, no_progress
from evalsite.core.wording import listed


@dataclass(frozen=True, slots=True)
class TableRow:
    """One row's cells by role, trimmed, and where the row stands."""

    cells: dict[str, str]
    line: int
    grid: Grid

    def error(self, problem: str) -> InputError:
        """Make an error that starts with the file and the line."""
        return self.grid.error(self.line, problem)


def table_rows(
    paths: Sequence[Path],
    columns: Mapping[str, str],
    *,
    optional: Collection[str] = (),
    headerless: bool = False,
    options: ReadOptions | None = None,
) -> Iterator[TableRow]:
    """Stream the rows of tables in any file that `FileSet` reads.

    `columns` maps each role to its headers: in lower case, with no punctuation, parted by spaces. A row lacks
    the `optional` roles that its table lacks. With `headerless`, a table may have just these columns, unnamed.
    """
    names, found = Names(dict(columns), also_data=headerless), False
    with open_file_set(paths, options, no_progress) as file_set:
        for grid in (grid for file in file_set.files() for grid in _grids(file_set, file, names)):
            file_set.take_header(grid, names)
            if file_set.passes_over(grid):
                continue
            roles = file_set.given_roles(grid, columns) or _roles(grid, names, headerless=headerless)
            if lacking := [role for role in columns if role not in roles and role not in optional]:
                raise InputError(
                    f"{grid.name} has no column headed “{lacking[0]}”. It needs a header with "
                    f"{listed([role for role in columns if role not in optional])}."
                )
            for batch in grid.batches(roles):
                found = True
                for line, *cells in zip(batch.lines, *batch.columns.values(), strict=True):
                    yield TableRow(dict(zip(batch.columns, cells, strict=True)), line, grid)
        if not found:
            raise file_set.nothing_found("rows")


def _grids(file_set: FileSet, file: File, names: Names) -> Iterator[Grid]:
    if file.syntax == "json lines":
        yield file_set.records_grid(file, file.json_lines())
    elif file.syntax == "json":
        value = by_rows(file.json(), names)
        yield file_set.records_grid(file, enumerate(value if isinstance(value, list) else [value], 1))
    else:
        yield from file_set.grids(file, names)


def _roles(grid: Grid, names: Names, *, headerless: bool) -> Roles:
    if headerless and not grid.header and grid.breadth <= len(names.roles):
        return dict(zip(names.roles, range(grid.breadth), strict=False))
    found = {role: names.columns(grid.header, role) for role in names.roles}
    for role, columns in found.items():
        if len(columns) > 1:
            headers = listed([f"“{grid.header[column]}”" for column in columns])
            raise InputError(f"{grid.name}: {headers} could each be the {role}. Keep one of them.")
    return {role: columns[0] for role, columns in found.items() if columns}


def text_files(file_set: FileSet) -> Iterator[File]:
    """Yield the files that are text, to be streamed with `File.blocks` or `File.lines`. Others are skipped."""
    for file in file_set.files():
        if file.syntax == "workbook":
            file_set.skip_file(file.name, "it is a workbook or an Office file. Save it as plain text")
        else:
            yield file
