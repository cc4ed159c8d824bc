"""Plain files, for readers with no formats of their own: a table with named columns, and running text."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet, open_file_set
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.names import Names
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
    needed = [role for role in columns if role not in optional]
    with open_file_set(paths, options, no_progress) as file_set:
        for grid in (grid for file in file_set.files() for grid in file_set.grids(file, names)):
            file_set.take_header(grid, names)
            if not file_set.apply_choices(grid, columns):
                continue
            if headerless and not grid.header and grid.breadth <= len(columns):
                for column, role in enumerate(columns):
                    grid.assign(role, column)
            file_set.assign_by_name(grid, names, *columns)
            if lacking := [role for role in needed if role not in grid.roles]:
                raise InputError(
                    f"{grid.name} has no column headed “{lacking[0]}”. It needs a header with {listed(needed)}."
                )
            for line, *cells in grid.select(*grid.roles):
                found = True
                yield TableRow(dict(zip(grid.roles, cells, strict=True)), line, grid)
        if not found:
            raise file_set.nothing_found("rows")


def text_files(file_set: FileSet) -> Iterator[File]:
    """Yield the files that are text, to be streamed with `File.blocks` or `File.lines`. Others are skipped."""
    for file in file_set.files():
        if file.syntax == "workbook":
            file_set.skip(file.name, "it is a workbook or an Office file. Save it as plain text")
        else:
            yield file
