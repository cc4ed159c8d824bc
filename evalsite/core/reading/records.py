"""JSON as records, and records as a table."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.reading.dialogue import Dialogue
from evalsite.core.reading.grid import Grid, Row, take_rows
from evalsite.core.reading.json_pieces import json_pieces
from evalsite.core.reading.json_values import COLUMNS, cell
from evalsite.core.reading.names import Names

KEY_RECORDS = 2_000
HELD_CELLS = 10**7

Record = tuple[int, Any]
"""A line or record number, and a JSON value."""
Unwrap = Callable[[dict[str, Any]], list[Any]]


def json_records(name: str, blocks: Iterable[str], names: Names, unwrap: Unwrap) -> Iterator[Record]:
    """Yield the members of a list, the rows of a table that is kept by columns, or what `unwrap` finds in an object."""
    pieces = (_by_rows(piece, names) for piece in json_pieces(name, blocks))
    lists = (unwrap(it) if isinstance(it, dict) else it if isinstance(it, list) else [it] for it in pieces)
    return enumerate(chain.from_iterable(lists), 1)


def _by_rows(value: Any, names: Names) -> Any:
    """Turn a table that is kept by columns, as pandas writes it, into records. Other values stay as they are."""
    match value:
        case {"columns": [*keys], "data": [*rows]} if all(type(it) is list for it in rows):
            return [dict(zip(map(cell, keys), row, strict=False)) for row in rows]
        case dict() if 0 < len(value) <= COLUMNS and (columns := _columns(value, names)):
            return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    return value


def _columns(value: dict[str, Any], names: Names) -> list[list[Any]]:
    """Return the columns, if the keys are headers. A thesaurus too may have equally long members."""
    members, named = list(value.values()), sum(key in names for key in value)
    first = members[0]
    if named and all(type(it) is dict and it.keys() == first.keys() for it in members):
        # Keys that were sorted as text put row 10 before row 2.
        rows = sorted(first, key=len) if list(first) == sorted(first) else first
        members = [list(map(it.get, rows)) for it in members] if all(map(str.isdecimal, rows)) else []
    elif named < (max(2, len(value) / 2) if names.also_data else 1):
        return []
    is_even = members and all(type(it) is list and len(it) == len(first) for it in members)
    return members if is_even and not any(isinstance(it, list | dict) for it in members[0]) else []


def records_grid(dialogue: Dialogue, name: str, unit: str, records: Iterable[Record], *, whole: bool) -> Grid:
    """Make a table of objects under their keys, or of lists and plain values with no header.

    The records are streamed unless `whole`, so the first of them settle the columns.
    """
    keys: dict[str, None] = {}
    is_settled = False

    def rows() -> Iterator[Row]:
        for index, (number, value) in enumerate(it for it in records if it[1] not in (None, {})):
            if index and isinstance(value, dict) != bool(keys):
                raise InputError(f"{name}, {unit} {number}: this is unlike the others. Mend or remove it.")
            if not isinstance(value, dict):
                yield number, list(map(cell, value if isinstance(value, list) else [value]))
                continue
            if not is_settled:
                keys.update(dict.fromkeys(value))
            elif late := value.keys() - keys:
                dialogue.note(f"{name}: the key “{min(late)[:40]}” comes too late to be read.", once="key")
            if len(keys) > COLUMNS or (whole and len(keys) > 100 and index * len(keys) > HELD_CELLS):
                raise InputError(f"{name} has too many keys ({len(keys):,}). Give every record the same few.")
            yield number, list(map(cell, map(value.get, keys)))

    rest = rows()
    first, is_settled = list(rest) if whole else take_rows(rest, KEY_RECORDS), True
    return Grid(name, chain(first, rest), list(keys), "JSON records", unit=unit)
