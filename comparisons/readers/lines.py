"""Lines with no delimiter. A space may part the columns or stand inside a term, and numbers show which."""

import csv
import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from comparisons.method.output import Kind
from comparisons.readers.columns import NAMES
from comparisons.readers.layout import mapped
from comparisons.readers.leftovers import BULLET, not_read, refuse_structure
from comparisons.readers.nested import PRINTED, is_printed, list_entries, parse_printed
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Row
from evalsite.core.reading.json_values import Number
from evalsite.core.reading.options import Question

LISTS = Question(
    "lists",
    "Each line is a list of words. What are they?",
    {"neighbours": "A headword and its neighbours", "phrases": "The words of one term", "terms": "Terms"},
)
_TITLE_LINES = 3
_TWO_CELLS = [
    re.compile(rf"([^\[({{]{{1,500}}?) ?(?:[,;:=]|[-=]>)? ?({PRINTED}),?"),  # river: [('stream', 0.6)]
    re.compile(r"(.{1,500}?)(?:(?<=\D):|: | ?= | [-–] | [-=]> )(-?\d[\d.,eE-]{0,40})"),  # rotor: 0.4
    re.compile(r"(.{1,500}) \((-?\d*[.,]?\d+)\)"),  # rotor (0.4)
]
_SCORED_NEIGHBOURS = re.compile(r"\S+ \S+[ :]-?[\d.,]+ [^\d\s]\S*[ :]-?[\d.,]+( |$)")  # sea bay 0.6 gulf 0.5
_PPRINTED = re.compile(r"^\[?(\((?:(?!\), ).){1,600}\))[,\]]$")  # A line of a list that pprint wrote.
_QUOTED_BY_R = re.compile(r'"[^"]*" ["\d-]')


def printed_lines(file_set: FileSet, grid: Grid, kind: Kind | None) -> Grid | None:
    """Make a table of lines that are each a list or a pair as Python prints it, with no headword before it."""
    if any(_PPRINTED.match(cells[0]) for _, cells in grid.top[:5]):
        grid.edit(lambda _, cells: [[_PPRINTED.sub(r"\1", cells[0].strip())]])
    body = list(dropwhile(lambda row: not is_printed(row[1][0]), grid.top))
    titles = grid.top[: len(grid.top) - len(body)]
    if (
        not all(is_printed(cells[0]) for _, cells in body)
        or not any(", " in cells[0] for _, cells in body)
        or len(titles) > _TITLE_LINES
    ):
        return None
    file_set.skip_titles(grid, titles)
    grid.top = body

    def entries(text: str) -> list[list[str]]:
        value = parse_printed(grid.name, text.strip())
        return list(list_entries(grid.name, [value] if Number in map(type, value) else value))

    first = entries(body[0][1][0])
    shape = "terms"
    if len(body) > 1 and not first[0][1:]:
        place = f"{grid.name}, at “{body[0][1][0][:60]}”"
        shape = "neighbours" if kind is Kind.THESAURUS else file_set.ask(place, LISTS)
    elif len(body) > 1 and first[1:] and kind is not Kind.TERMS:
        raise not_read(grid.name, "its lists have no headwords")

    def rows() -> Iterator[Row]:
        for line, cells in grid.rows():
            if not is_printed(cells[0].strip()):
                raise grid.error(line, "this is not a list like the others. Mend or remove the line.")
            own = entries(cells[0])
            headword = own.pop(0)[0] if shape == "neighbours" else ""
            own = [[" ".join(word for word, *_ in own)]] if shape == "phrases" else own
            yield from ((line, [headword, "", "", *entry]) for entry in own)

    return mapped("Lists as Python prints them", grid, rows())


def split_lines(grid: Grid, kind: Kind | None, *, alone: bool) -> Grid:
    """Split lines into columns if those below any title follow a documented layout, or else keep them whole."""
    lines = [cells[0].split() for _, cells in grid.top[:60] if cells[0] and not cells[0].startswith("#")]
    body = lines[min(_TITLE_LINES, len(lines) // 3) :]
    texts = [" ".join(words) for words in body]
    if not body or any(len(words) == 1 and NAMES.has("item", *words) for words in lines[:3]):
        return grid  # A header of one word heads one column.
    if all(map(_QUOTED_BY_R.match, texts)):
        return grid.resplit(lambda line: next(csv.reader([line], delimiter=" ")))
    lower = texts[-max(2, len(texts) // 2) :]
    if all(_SCORED_NEIGHBOURS.match(text) for text in lower):
        return grid.resplit(lambda line: line.split() if re.search(r"[ :]-?[\d.,]+$", line) else [line])
    if pattern := next((it for it in _TWO_CELLS if all(map(it.fullmatch, lower))), None):
        return grid.resplit(lambda line: [*found.groups()] if (found := pattern.fullmatch(line)) else [line])
    refuse_structure(grid.name, "item", texts, [BULLET])
    if (ends := (_numbers_first(body), _numbers_first([words[::-1] for words in body]))) != (0, 0):
        return _split_off_numbers(grid, lines, *ends, kind, alone=alone)
    # Terms have spaces too, so the lines of a thesaurus must be longer than most terms are, or start alike.
    are_lists = _start_alike(body) or 2 * sum(len(words) > 2 for words in body) > len(body)
    is_bare = min(map(len, body)) > 1 and not any(re.search(", |[=-]>|→", text) for text in texts)
    return grid.resplit(str.split) if kind is Kind.THESAURUS and alone and are_lists and is_bare else grid


def _split_off_numbers(
    grid: Grid, lines: list[list[str]], before: int, after: int, kind: Kind | None, *, alone: bool
) -> Grid:
    """Make cells of the numbers at the ends of each line, and of the words between if they cannot be a term."""
    middles = [words[before : len(words) - after] for words in lines]
    if len(set(map(tuple, middles))) < 0.8 * len(lines):
        return grid  # The numbers are what tells the terms apart: "type 1", "type 2".
    is_even = set(map(len, middles[_TITLE_LINES:] or middles[-2:])) in ({2}, {3})
    apart = is_even and kind is not Kind.TERMS and ((kind and alone) or _start_alike(middles))

    def split(line: str) -> list[str]:
        words = line.split()
        end = len(words) - after
        fits = all(map(is_number, words[:before] + words[end:])) or all(word in NAMES for word in words)
        if end <= before or not fits:
            return [*[""] * before, line]
        return words if apart else [*words[:before], " ".join(words[before:end]), *words[end:]]

    return grid.resplit(split)


def _start_alike(lines: list[list[str]]) -> bool:
    return 2 * len({"".join(words[:1]) for words in lines}) <= len(lines)


def _numbers_first(lines: list[list[str]]) -> int:
    """Count the numbers that nearly every line starts with, leaving at least one word."""
    counts = sorted(len(list(takewhile(is_number, words[:-1]))) for words in lines)
    return counts[len(counts) // 10]
