"""One large JSON value in pieces, so that memory does not grow with the file."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.reading.json_values import COLUMNS, DECODER, parse_json, refuse_forbidden_escapes

VALUES = 8 * 10**6
"""The most that are held at once, counted by their commas and brackets."""
CHARACTERS = 10**8
PIECE_CHARACTERS = 4 * 10**6

_COLON = re.compile(r"\s*:\s*")
_COMMA = re.compile(r"\s*,\s*")


def json_pieces(name: str, blocks: Iterable[str]) -> Iterator[Any]:
    """Yield one JSON value: in pieces if it is a long list or an object with many keys, or else whole."""
    text, line, values, cut_at = "", 1, 0, PIECE_CHARACTERS
    for block in blocks:
        text += block
        values += sum(map(block.count, ",[{"))
        if len(text) > CHARACTERS or values > VALUES:
            raise InputError(
                f"{name} is too large for one JSON value (the limit is {VALUES:,} values or "
                f"{CHARACTERS // 10**6} MB). Save it as JSON Lines or CSV."
            )
        if len(text) > cut_at:
            piece, end = _whole_members(text)
            cut_at = 2 * len(text)
            if len(piece) > (COLUMNS if isinstance(piece, dict) else 0):
                refuse_forbidden_escapes(name, text[:end], line)
                yield piece
                line += text.count("\n", 0, end)
                text, values, cut_at = text.lstrip()[0] + text[end:], 0, PIECE_CHARACTERS
    yield parse_json(name, text, line)


def _whole_members(text: str) -> tuple[Any, int]:
    """Parse the members of an unfinished list or object that a comma follows, and return where they end."""
    start = len(text) - len(text.lstrip())
    is_object, members = text[start : start + 1] == "{", []
    end = len(text) - len(text[start + 1 :].lstrip())
    with suppress(ValueError, RecursionError):  # The rest is parsed later, and any error in it named then.
        while text[start : start + 1] in ("[", "{"):
            member, at = DECODER.raw_decode(text, end)
            if is_object and (colon := _COLON.match(text, at)) and type(member) is str:
                value, at = DECODER.raw_decode(text, colon.end())
                member = (member, value)
            if not (comma := _COMMA.match(text, at)) or is_object != (type(member) is tuple):
                break
            members.append(member)
            end = comma.end()
    return dict(members) if is_object else members, end
