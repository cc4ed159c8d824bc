"""A model's votes: a table of ids from the sheet, each with its net clicks."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.numerals import parse_number
from evalsite.core.reading.options import ReadOptions
from evalsite.core.reading.plain import TableRow, table_rows

COLUMNS = {"id": "id", "vote": "vote votes"}


def read_votes(
    paths: Sequence[Path], place: Callable[[str], tuple[int, int] | None], options: ReadOptions | None = None
) -> dict[int, dict[int, int]]:
    """Read the net clicks by page and slot, which `place` finds for an id. A row with an empty vote gives none."""
    nets: dict[int, dict[int, int]] = defaultdict(dict)
    for row in table_rows(paths, COLUMNS, options=options):
        if (found := place(row.cells["id"])) is None:
            raise row.error(f"“{row.cells['id'][:40]}” is not an id on this comparison's sheet.")
        page, slot = found
        if row.cells["vote"] and nets[page].setdefault(slot, vote := _vote(row)) != vote:
            raise row.error(f"“{row.cells['id']}” has another vote further up. Keep one of them.")
    if not nets:
        raise InputError("The table has no votes. Fill in its “vote” column with each row's net clicks.")
    return nets


def _vote(row: TableRow) -> int:
    text = row.cells["vote"]
    value = None if "%" in text else parse_number(text)
    if value is None or not value.is_integer() or abs(value) > limits.NET_CLICKS:
        raise row.error(
            f"the vote “{text[:40]}” is not a whole number from −{limits.NET_CLICKS} to {limits.NET_CLICKS}."
        )
    return int(value)
