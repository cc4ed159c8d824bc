"""One list as JSON holds it or Python prints it: words, pairs of a word and its score, records, or scores by word."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from comparisons.readers.columns import NAMES
from comparisons.readers.leftovers import not_read
from evalsite.core.errors import InputError
from evalsite.core.numerals import is_missing, is_number
from evalsite.core.reading.json_values import Number, cell, parse_json

PRINTED = r"""[\[({][\[({]?(?:np\.\w+\()?['"].*[\])}]"""
# The closing quote is optional, or a string that lacks it would be scanned again from each quote inside it.
_STRING = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?)""")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_NO_COMMA = re.compile(r"\0\s+(?=\0)")  # As NumPy prints an array.
_IN_JSON = {"(": "[", ")": "]", "nan": "NaN", "None": "null", "\xa0": " "}


def is_printed(text: str) -> bool:
    return re.fullmatch(PRINTED, text, re.DOTALL) is not None


def parse_printed(name: str, text: str) -> Any:
    """Parse a list that Python printed. Rewriting it as JSON takes far less time and memory than `literal_eval`."""
    pieces = _STRING.split(text)
    # What is between the strings is rewritten in one go. A NUL, which no file may hold, keeps each string's place.
    frame = _NO_COMMA.sub("\0,", _NUMPY_SCALAR.sub(r"\1", "\0".join(pieces[::2])))
    for python, in_json in _IN_JSON.items():
        frame = frame.replace(python, in_json)
    try:
        pieces[::2], pieces[1::2] = frame.split("\0"), map(_json_string, pieces[1::2])
        return parse_json(name, "".join(pieces))
    except InputError, SyntaxError, ValueError:
        raise not_read(name, f"“{text[:60]}” is not a whole list") from None


def _json_string(literal: str) -> str:
    if "\\" not in literal and '"' not in literal:
        return f'"{literal[1:-1]}"'
    with warnings.catch_warnings(action="ignore"):
        return json.dumps(ast.literal_eval(literal))


def is_score(value: Any) -> bool:
    return value is None or (isinstance(value, str) and (is_number(value) or is_missing(value)))


def list_entries(name: str, listed: Any) -> Iterator[list[str]]:
    """Yield each item of a list, then any score and frequency. Whatever holds more than these is refused."""
    are_numbers = type(listed) is list and len(listed) > 1 and {*map(type, listed)} == {Number}
    if are_numbers or not isinstance(listed, list | dict):
        raise not_read(name, f"{str(listed)[:60]} is not a list of items")
    for entry in map(list, listed.items()) if isinstance(listed, dict) else listed:
        match entry:
            case [str(), Number()]:
                yield entry
            case str():
                yield [entry]
            case [Number() as score, str(item)]:
                yield [item, score]
            case [str(item), *numbers] if len(numbers) < 3 and all(map(is_score, numbers)):
                yield [item, *map(cell, numbers)]
            case dict() if keys := _entry_keys(tuple(entry)):
                yield [cell(entry.get(key)) for key in keys]
            case _:
                raise not_read(name, f"the entry {str(entry)[:60]} holds more than an item and its score")


@lru_cache(maxsize=64)
def _entry_keys(keys: tuple[str, ...]) -> list[str]:
    """Return the keys of a record's item, score and frequency, if it has an item and no other key."""
    found = [next((it for it in keys if NAMES.has(role, it)), "") for role in ("item", "score", "frequency")]
    return found if found[0] and set(found) >= set(keys) else []
