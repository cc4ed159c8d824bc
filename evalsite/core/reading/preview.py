"""A table's columns as the user sees and names them."""

from collections.abc import Mapping, Sequence

from evalsite.core.reading.grid import Grid
from evalsite.core.reading.header import header_keys
from evalsite.core.reading.options import TablePreview, by_role

PREVIEW_ROWS = 8
PREVIEW_COLUMNS = 900
"""Django refuses a form of 1,000 fields."""
PREVIEW_VALUES = 4

AnyRoles = Mapping[str, int | Sequence[int]]
"""Role to column or columns, from 0."""


def column_index(grid: Grid, column: str) -> int | None:
    """Find the column that the user names by its header or by its number from 1."""
    column = column.strip()
    if column.isdecimal() and len(column) < 6 and 1 <= int(column) <= grid.breadth:
        return int(column) - 1
    if column in grid.header:
        return grid.header.index(column)
    keys = [header_keys(cell)[0] for cell in grid.header]
    return keys.index(key) if (key := header_keys(column)[0]) and key in keys else None


def table_preview(grid: Grid, roles: AnyRoles) -> TablePreview:
    """Describe the top of a table, with the roles of its columns."""
    breadth = min(grid.breadth, PREVIEW_COLUMNS)

    def cut(cells: list[str]) -> list[str]:
        return [cell if len(cell) <= 200 else cell[:199] + "…" for cell in cells[:breadth]]

    header, *rows = (
        cut(cells) + [""] * (breadth - len(cells))
        for cells in [grid.header, *(cells for _, cells in grid.top[:PREVIEW_ROWS])]
    )
    numbers = by_role(
        (role, column + 1)
        for role, own in roles.items()
        for column in ([own] if isinstance(own, int) else own)
    )
    values = [cut([*dict.fromkeys(grid.sample(column))][:PREVIEW_VALUES]) for column in range(breadth)]
    return TablePreview(grid.name, header, rows, numbers, values)
