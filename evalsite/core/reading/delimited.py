"""Rows from delimited text."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from evalsite.core.errors import InputError
from evalsite.core.reading.decoding import LINE_CHARACTERS
from evalsite.core.reading.grid import Grid, Row
from evalsite.core.reading.names import Names

DELIMITERS = "\t;|,"
"""In order of trust: commas also stand in text and in numbers."""
SAMPLE_LINES = 60

_QUOTED = re.compile(r'(?:^|(?<=[\t;|, ]))"((?:[^"]|"")*+)"(?=[\t;|,]|$)', re.MULTILINE)
_NOT_A_ROW = re.compile(r"```\w*\s*|\"?sep=.\"?\s*|\|[-:| ]+\|\s*")
_PRINTED_LIST = re.compile(r""",?[\[({](np\.\w+\(|[\[(]){0,2}['"].{0,500}?, .*""")
"""The commas in a list that Python printed part no cells."""
_SPACE_THEN_DECIMAL = re.compile(r"[^,]+( +-?\d+,\d+)+\s*")

csv.field_size_limit(LINE_CHARACTERS)


def delimited_grid(name: str, head: str, lines: Iterable[str], names: Names) -> Grid:
    if _NOT_A_ROW.match(head) or head.startswith("|"):
        # Excel's note of the separator, or Markdown around a pasted table.
        lines = ("\n" if _NOT_A_ROW.fullmatch(line) else line for line in lines)
    delimiter = find_delimiter(head, names)
    rows = _tabbed(lines) if delimiter in ("", "\t") else _quoted(name, lines, delimiter)
    return Grid(name, rows, delimiter=delimiter)


def find_delimiter(head: str, names: Names) -> str:
    """Return the mark that splits a line into known headers, or else the one that most lines have, or ""."""
    masked = _QUOTED.sub(lambda found: re.sub(r"[\t;|,\n]", " ", found[1]), head[:50_000])
    lines = [line for line in masked.split("\n", 10 * SAMPLE_LINES) if line.strip()][:SAMPLE_LINES]
    lines = [_PRINTED_LIST.sub("", line) for line in lines if not _NOT_A_ROW.fullmatch(line)]
    present = [mark for mark in DELIMITERS if any(mark in line for line in lines)]
    for line in lines[:12]:
        for mark in present:
            cells = [cell for cell in line.split(mark, 50) if cell.strip()]
            if sum(cell in names for cell in cells) >= max(2, len(cells) / 2):
                return mark
    lines = [line for line in lines if not line.startswith("#")] or lines
    if all(_SPACE_THEN_DECIMAL.fullmatch(line[-200:]) for line in lines[len(lines) // 2 :]):
        present = [mark for mark in present if mark != ","]
    # The lower half is past any title, and the whole breaks ties.
    shares = {mark: (_share(mark, lines[len(lines) // 2 :]), _share(mark, lines)) for mark in present}
    if shares.get("\t", (0, 0))[0] >= 0.8:
        return "\t"
    best = max(present, key=shares.__getitem__, default="")
    if best and shares[best][0] >= 0.8 and shares[best][1] > (0.4 if len(lines) > 2 else 0.5):
        return best
    return "\t" if "\t" in present else ""


def _share(mark: str, lines: list[str]) -> float:
    return sum(mark in line for line in lines) / len(lines)


def _quoted(name: str, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    # Strict, or one stray quote would silently swallow the rows after it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    done = 0
    try:
        for cells in reader:
            yield done + 1, cells
            done = reader.line_num
    except csv.Error:
        raise InputError(
            f"{name}, line {done + 1}: a double quote is not closed where its cell ends. If the file is not "
            'cut short, put quotes around the whole cell and double those inside it, as in "a ""b"" c".'
        ) from None


def _tabbed(lines: Iterable[str]) -> Iterator[Row]:
    """Split lines at tabs. Some programs quote cells and others do not, so each row is judged by itself."""
    numbered, width = enumerate(lines, 1), 0
    ahead: deque[tuple[int, str]] = deque()

    def peek() -> Iterator[str]:
        yield from (line for _, line in ahead)
        for entry in numbered:
            ahead.append(entry)
            yield entry[1]

    while entry := ahead.popleft() if ahead else next(numbered, None):
        number, line = entry
        cells = line.removesuffix("\n").split("\t")
        if '"' in line and (line[0] == '"' or '\t"' in line):
            with suppress(csv.Error):  # Then its quotes are only text.
                reader = csv.reader(chain([line], peek()), delimiter="\t", strict=True)
                quoted, usual = next(reader), width or len(cells)
                spanned = [line, *islice(peek(), reader.line_num - 1)]
                each_is_a_row = all(text.count("\t") + 1 == usual for text in spanned if text.strip())
                if not each_is_a_row or (len(spanned) == 1 and len(quoted) == usual):
                    cells = quoted
                    for _ in spanned[1:]:
                        ahead.popleft()
        width = len(cells) if line != "\n" else width
        yield number, cells
