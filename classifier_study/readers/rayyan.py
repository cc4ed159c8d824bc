"""Rayyan's export, which keeps every reviewer's decision in one cell."""

import re
from collections.abc import Iterator

from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid

_MARK = "RAYYAN-INCLUSION:"
_DECISION = re.compile(r'"([^"]{1,200})"\s*=>\s*"([^"]{1,100})"')


def map_rayyan(file_set: FileSet, grid: Grid) -> None:
    """If this is Rayyan's export, make a row for each decision, with its reviewer in a new last column."""
    marked = [column for _, cells in grid.top for column, cell in enumerate(cells) if _MARK in cell]
    if "notes" in grid.keys and any(key.startswith("rayyan-") for key in grid.sample(0)):
        marked.append(grid.keys.index("notes"))  # Nobody may have screened the first rows.
    named = [grid.find(name) for role, name in file_set.options.column_pairs if role == "label"]
    if not marked or named not in ([], marked[:1]):
        return
    notes, breadth, header = marked[0], grid.breadth, grid.header

    def decisions(line: int, cells: list[str]) -> Iterator[list[str]]:
        cells = cells + [""] * (breadth - len(cells))
        found = _DECISION.findall(cells[notes].partition(_MARK)[2].partition("}")[0])
        if not found:
            file_set.skip(grid.name, "nobody has screened it", line)
        yield from ([*cells[:notes], decision, *cells[notes + 1 :], reviewer] for reviewer, decision in found)

    grid.edit(decisions)
    grid.header, grid.width = [*header, "Rayyan reviewer"], breadth + 1
    grid.format, grid.preset = "Rayyan", {"label": [notes], "assessor": [breadth]}
