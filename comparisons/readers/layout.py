"""What every format is mapped onto."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from comparisons.method.output import Kind
from evalsite.core.reading.file_set import File
from evalsite.core.reading.grid import TOP_ROWS, Grid, Row

FIELDS = ("headword", "pos", "relation", "item", "score", "frequency", "example", "system")
"""The cells of a row that a mapping makes."""
EXPORT_TOP_ROWS = 10
"""Sketch Engine's JSON and XML leave little to look at, and come in thousands of short files."""


@dataclass
class Layout:
    """A table whose columns have their roles, and what its file says beside them."""

    grid: Grid
    kinds: Sequence[Kind] = ()
    """What the format or the header lets it be, likeliest first, if it says."""
    headword: str = ""
    """Named above the table, as is `pos`."""
    pos: str = ""
    corpora: list[str] = field(default_factory=list)
    unordered: bool = False
    """The items were the keys of a JSON object, which has no order."""


def failed_export(said: str) -> str:
    """Return the reason to skip a file that holds a tool's error message where the export should be."""
    return f"it is a failed export ({' '.join(said[:120].split())}). Export it again"


def mapped(format: str, source: File | Grid, rows: Iterator[Row], top_rows: int = TOP_ROWS) -> Grid:
    """Make the table of some rows of `FIELDS` that come from a file or from another table."""
    file, sheet = (source.file, source.sheet) if isinstance(source, Grid) else (source.name, "")
    roles = {role: [column] for column, role in enumerate(FIELDS)}
    return Grid(file, rows, format=format, sheet=sheet, unit=source.unit, top_rows=top_rows, roles=roles)
