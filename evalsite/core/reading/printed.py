"""Lists as Python prints them, such as [('radio', 0.4), ('laptop', 0.3)]: what gensim gives, saved as it came."""

import ast
import re
import warnings

# The closing quote is optional, or a string that lacks it would be scanned again from each quote inside it.
_STRING = r"""'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?"""
_NUMPY = r"(?:np\.\w+\()?"
_START = re.compile(rf"""[\[({{][\[(]?{_NUMPY}['"]""")
_RECORD = re.compile(r"""[{ ]'\w+': ['"]""")
_JOINER = re.compile(r"([,;:=]|[-=]>)$")
_ENTRY = re.compile(rf"({_STRING})\)?(?:[,:] ?{_NUMPY}(-?\d[\d.eE+-]*))?")


def is_printed(cell: str) -> bool:
    """Tell whether a cell is a printed list. A record such as {'word': 'radio'} is not: its keys are no items."""
    return _START.match(cell) is not None and cell[-1] in "])}" and not _RECORD.search(cell)


def is_nested(cell: str) -> bool:
    """Tell whether a printed list holds more than items, each perhaps paired with a score."""
    outline = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", re.sub(_STRING, "s", cell)).replace(" ", "")
    return re.search(r":[\[({s]|.[\[({]s,[s\[({]|.[\[({]s[\])}]", outline) is not None


def split_off(line: str) -> list[str]:
    """Return what stands before a printed list, and the list."""
    found = _START.search(line)
    if not found:
        return [line, ""]
    return [_JOINER.sub("", line[: found.start()].rstrip()), line[found.start() :].rstrip(", ")]


def printed_entries(cell: str) -> list[tuple[str, str]]:
    """Return each item, and its score or ""."""
    return [(_unescaped(text) if "\\" in text else text[1:-1], score) for text, score in _ENTRY.findall(cell)]


def _unescaped(literal: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            text: str = ast.literal_eval(literal)
    except (SyntaxError, ValueError):
        return literal[1:-1]
    return text if text.isprintable() else literal[1:-1]
