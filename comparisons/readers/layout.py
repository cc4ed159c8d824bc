"""What every format is mapped onto."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from comparisons.method.output import Kind
from evalsite.core.reading.grid import TOP_ROWS, Grid, Roles, Row

FIELDS = ("headword", "pos", "relation", "item", "score", "frequency", "example", "system")
"""The cells of a row that a mapping makes."""
WORD_ROLES = ("item", "headword")
EXPORT_TOP_ROWS = 10
"""Sketch Engine's JSON and XML leave little to guess, and come in thousands of short files."""


@dataclass
class Layout:
    """A table, and the roles of its columns."""

    format: str
    grid: Grid
    roles: Roles
    kind: Kind | None = None
    """Set where the format or the header says what it is. Else the filled columns decide."""
    headword: str = ""
    """Named above the table, as is `pos`."""
    pos: str = ""
    corpora: list[str] = field(default_factory=list)
    outline: bool = False
    """Each relation, or else each headword, has a row of its own, above its items."""
    unordered: bool = False
    """The items were the keys of a JSON object, which has no order."""
    by_shape: tuple[str, ...] = ()
    """Roles that no header or format vouches for. They are checked for leftover structure."""
    unused: list[int] = field(default_factory=list)
    """Columns that nothing accounts for. They are checked for splitting the lists."""

    def sample(self, role: str) -> list[str]:
        """Return the filled cells at the top of a role's column, if it has one."""
        return self.grid.sample(self.roles[role]) if role in self.roles else []


class FailedExportError(Exception):
    """The file holds a tool's error message where the export should be."""

    def __init__(self, said: str) -> None:
        super().__init__(f"it is a failed export ({' '.join(said[:120].split())}). Export it again")


def mapped(
    format: str, file: str, rows: Iterator[Row], unit: str, kind: Kind | None = None, top_rows: int = TOP_ROWS
) -> Layout:
    """Make the layout of rows of `FIELDS`."""
    grid = Grid(file, rows, unit=unit, top_rows=top_rows)
    return Layout(format, grid, {role: column for column, role in enumerate(FIELDS)}, kind)
