"""Values and rows from JSON and JSON Lines. Numbers are kept as they were written, since ids stay text."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.decoding import forbidden_character
from evalsite.core.reading.grid import HELD_CHARACTERS, Grid, Row
from evalsite.core.reading.header import Names

COLUMNS = 1_000
VALUES = 8 * 10**6
"""The most that are held at once, counted by their commas and brackets."""
PIECE_CHARACTERS = 4 * 10**6
MEMBER_CHARACTERS = 10**8

Record = tuple[int, Any]
"""A line or record number, and a JSON value."""

_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_COLON = re.compile(r"\s*:\s*")
_COMMA = re.compile(r"\s*,\s*")
_SUSPECT = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_ESCAPE = re.compile(r"\\(?:\\|u[dD][89abAB]..\\u[dD][c-fC-F]..|u(0000|[dD][89a-fA-F][0-9a-fA-F]{2}))")


def is_json_lines(head: str) -> bool:
    """Tell whether a whole value on the first line has another after it."""
    first, _, rest = head.lstrip().partition("\n")
    if not rest.strip():
        return False
    try:
        _DECODER.decode(first)
    except (ValueError, RecursionError):
        return False
    return True


def parse_json(name: str, text: str, line: int = 1) -> Any:
    _refuse_forbidden_escapes(name, text, line)
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise _too_deep(name) from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {line + error.lineno - 1}: this is not valid JSON "
            f"({error.msg.removesuffix(' at')}). "
            "Mend that line or, if the file is cut short, export it again."
        ) from None


def parse_json_pieces(name: str, blocks: Iterable[str]) -> Iterator[tuple[Any, int]]:
    """Yield one JSON value: in pieces if it is a long list or object, or else whole.

    Each comes with the share of `VALUES` that it takes.
    """
    held: list[str] = []
    line, size, commas, brackets, cut_at = 1, 0, 0, 0, PIECE_CHARACTERS
    for block in blocks:
        held.append(block)
        size, commas = size + len(block), commas + block.count(",")
        brackets += block.count("[") + block.count("{")
        if brackets > commas + 100_000:
            raise _too_deep(name)
        if size > MEMBER_CHARACTERS or commas + brackets > VALUES:
            raise _too_large(name)
        if size > cut_at:
            held = ["".join(held)]
            piece, end = _whole_members(text := held[0])
            cut_at = PIECE_CHARACTERS if piece else 2 * size
            if piece:
                _refuse_forbidden_escapes(name, text[:end], line)
                yield piece, max(commas + brackets, size * VALUES // limits.UPLOAD_BYTES)
                line += text.count("\n", 0, end)
                held, size, commas, brackets = [text.lstrip()[0] + text[end:]], 0, 0, 0
    text = "".join(held)
    held.clear()
    yield parse_json(name, text, line), commas + brackets


def _whole_members(text: str) -> tuple[Any, int]:
    """Parse the members of an unfinished list or object that a comma follows, and return where they end."""
    start = len(text) - len(text.lstrip())
    is_object, members = text[start : start + 1] == "{", []
    end = len(text) - len(text[start + 1 :].lstrip())
    with suppress(ValueError, RecursionError):  # The rest is parsed later, and any error in it named then.
        while text[start] in "[{":
            member, at = _DECODER.raw_decode(text, end)
            if is_object and (colon := _COLON.match(text, at)) and type(member) is str:
                value, at = _DECODER.raw_decode(text, colon.end())
                member = (member, value)
            if not (comma := _COMMA.match(text, at)) or is_object != (type(member) is tuple):
                break
            members.append(member)
            end = comma.end()
    return dict(members) if is_object else members, end


def joined(name: str, pieces: Iterator[tuple[Any, int]]) -> Any:
    """Put the pieces of one value together."""
    whole, count = next(pieces)
    for piece, more in pieces:
        if (count := count + more) > VALUES:
            raise _too_large(name)
        (whole.update if isinstance(whole, dict) else whole.extend)(piece)
    return whole


def _too_large(name: str) -> InputError:
    return InputError(
        f"{name} is too large for one JSON value (the limit is {VALUES:,} values or "
        f"{limits.UPLOAD_BYTES // 10**6} MB, and {MEMBER_CHARACTERS // 10**6} MB for any one member). "
        "Save it as JSON Lines or CSV."
    )


def parse_json_lines(name: str, lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if text := line.strip():
            yield number, parse_json(name, text, number)


def _too_deep(name: str) -> InputError:
    return InputError(f"{name} is JSON that is nested too deeply. Save it as a flat list of records.")


def _refuse_forbidden_escapes(name: str, text: str, line: int) -> None:
    for escape in _ESCAPE.finditer(text) if _SUSPECT.search(text) else ():
        if escape[1]:
            raise forbidden_character(
                name, line + text.count("\n", 0, escape.start()), chr(int(escape[1], 16))
            )


def cell(value: Any) -> str:
    """Return a value as a table shows it. Of a list, that is its plain members; an object shows nothing."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return "\n".join(member for member in value if isinstance(member, str))
    return ""


def objects(value: Any) -> list[dict[str, Any]]:
    """Return the objects in what should be a list of them."""
    return [member for member in value if type(member) is dict] if isinstance(value, list) else []


def by_rows(value: Any, names: Names) -> Any:
    """Turn a table that is kept by columns, as pandas writes it, into records. Other values stay as they are."""
    if not isinstance(value, dict) or not 0 < len(value) <= COLUMNS:
        return value
    if value.keys() - {"index"} == {"columns", "data"} and isinstance(value["columns"], list):
        keys, rows = list(map(cell, value["columns"])), value["data"]
        if isinstance(rows, list) and all(type(row) is list and len(row) == len(keys) for row in rows):
            return [dict(zip(keys, row, strict=True)) for row in rows]
    return [dict(zip(value, row, strict=True)) for row in zip(*_columns(value, names), strict=True)] or value


def _columns(value: dict[str, Any], names: Names) -> list[list[Any]]:
    """Return the columns, if the keys are headers. A thesaurus too may have equally long members."""
    members, named = list(value.values()), sum(key in names for key in value)
    first = members[0]
    if not isinstance(first, list | dict) or any(type(each) is not type(first) for each in members):
        return []
    if isinstance(first, dict):
        same_rows = all(each.keys() == first.keys() for each in members)
        if not (same_rows and named and all(map(str.isdecimal, first))):
            return []
        # Keys that were sorted as text put row 10 before row 2.
        rows = sorted(first, key=len) if list(first) == sorted(first) else first
        members = [list(map(each.get, rows)) for each in members]
    elif named < (max(2, len(value) / 2) if names.also_data else 1) or len(set(map(len, members))) > 1:
        return []
    return [] if any(isinstance(each, list | dict) for each in members[0]) else members


def records_grid(
    name: str,
    records: Iterable[Record],
    unit: str,
    key_records: int | None,
    unread: Callable[[str, int], None],
) -> Grid:
    """Make a table of records: objects under their keys, or lists and plain values with no header.

    The keys come from the first `key_records`, or from all. `unread` is told of any later ones.
    """
    remaining = iter(records)
    first = list(remaining) if key_records is None else _first_records(remaining, key_records)
    header = list(dict.fromkeys(key for _, value in first if isinstance(value, dict) for key in value))
    if len(header) > COLUMNS:
        raise InputError(
            f"{name} has records with over {COLUMNS:,} different keys. Give every record the same keys."
        )

    known = set(header)

    def rows() -> Iterator[Row]:
        for number, value in chain(first, remaining):
            if isinstance(value, dict) != bool(header) and value not in (None, {}):
                raise InputError(
                    f"{name}, {unit} {number}: this is not like the other records. Mend or remove it."
                )
            if isinstance(value, dict):
                if not known.issuperset(value):
                    unread(min(value.keys() - known), number)
                yield number, [text if type(text) is str else cell(text) for text in map(value.get, header)]
            else:
                yield number, list(map(cell, value if isinstance(value, list) else [value]))

    return Grid(name, rows(), header=header, unit=unit)


def _first_records(records: Iterator[Record], most: int) -> list[Record]:
    """Take `most` records, or fewer if they hold long texts."""
    first, size = [], 0
    for record in islice(records, most):
        first.append(record)
        size += len(repr(record))
        if size > 4 * HELD_CHARACTERS:
            break
    return first
