"""Values from JSON. Numbers are kept as they were written, since ids stay text."""

import json
import re
from contextlib import suppress
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.reading.decoding import refuse_characters

COLUMNS = 1_000
"""An object with more keys than this holds words or ids, and is no record."""


class Number(str):
    """The text of a number, as against a string."""

    __slots__ = ()


DECODER = json.JSONDecoder(parse_float=Number, parse_int=Number, parse_constant=Number, strict=False)
_ESCAPE = re.compile(r"\\(?:\\|u[dD][89abAB]..\\u[dD][c-fC-F]..|u(0000|[dD][89a-fA-F][0-9a-fA-F]{2}))")


def is_json_lines(head: str) -> bool:
    """Tell whether a whole value on the first line has another after it."""
    first, _, rest = head.lstrip().partition("\n")
    with suppress(InputError):
        return bool(rest.strip()) and parse_json("", first) is not None
    return False


def parse_json(name: str, text: str, line: int = 1) -> Any:
    refuse_forbidden_escapes(name, text, line)
    try:
        return DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {line + error.lineno - 1}: this is not valid JSON ({error.msg.removesuffix(' at')}). "
            "Mend that line or, if the file is cut short, export it again."
        ) from None


def refuse_forbidden_escapes(name: str, text: str, line: int) -> None:
    for escape in _ESCAPE.finditer(text) if "\\u" in text else ():
        if escape[1]:
            refuse_characters(name, line + text.count("\n", 0, escape.start()), chr(int(escape[1], 16)))


def cell(value: Any) -> str:
    """Return a value as a table shows it. Of a list, that is its plain members; an object shows nothing."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "\n".join(member for member in value if isinstance(member, str))
    return str(value).lower() if isinstance(value, bool) else ""


def objects(value: Any) -> list[dict[str, Any]]:
    """Return the objects in what should be a list of them."""
    return [member for member in value if type(member) is dict] if isinstance(value, list) else []
