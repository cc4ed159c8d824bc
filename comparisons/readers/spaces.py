"""Lines with no delimiter. A space may part the columns or stand inside a term, and numbers show which."""

import csv
import re
from collections.abc import Iterator

from comparisons.method.output import Kind
from comparisons.readers.columns import NAMES
from comparisons.readers.layout import Layout, mapped
from comparisons.readers.leftovers import BULLET, RULE, leftover, not_read, refuse_structure
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Row
from evalsite.core.reading.options import Question
from evalsite.core.reading.printed import is_nested, is_printed, printed_entries, split_off

LISTS = Question(
    "lists",
    "Each line is a list of words. Is the first a headword, followed by its neighbours?",
    {"neighbours": "Yes: this is a thesaurus", "terms": "No: they are all terms"},
)
_SCORE_SET_APART = re.compile(r"(.+?)(?::| ?=| [-–]| [-=]>) (-?\d[\d.,eE-]*)|(.+) \((-?\d*[.,]\d+)\)")
_QUOTED_BY_R = re.compile(r'"[^"]*" ["\d-]')


def split_printed_lists(file_set: FileSet, grid: Grid, kind: Kind | None) -> Layout | None:
    """Lay out lines that are each a list as Python prints it, with no headword before it."""
    titles = next((place for place, (_, cells) in enumerate(grid.top) if is_printed(cells[0])), len(grid.top))
    body = grid.top[titles:]
    if not body or titles > max(3, len(body)) or not all(is_printed(cells[0]) for _, cells in body):
        return None
    if titles and len(body) == 1:
        return None  # One odd entry in a list.
    file_set.skip_titles(grid, grid.top[:titles])
    grid.top, lists = body, [printed_entries(cells[0]) for _, cells in body]
    if any(map(is_nested, (cells[0] for _, cells in body))):
        raise not_read(grid.name, "its lists hold other lists")
    headed = len(lists) > 1 and any(len(entries) > 1 for entries in lists) and kind is not Kind.TERMS
    if headed and lists[0][0][1]:
        raise not_read(grid.name, "its lists have no headwords")
    headed = headed and (kind is Kind.THESAURUS or file_set.ask(grid.name, LISTS) == "neighbours")

    def rows() -> Iterator[Row]:
        for line, cells in grid.rows():
            if not is_printed(text := cells[0].strip()):
                raise grid.error(line, "this is not a list like the others. Mend or remove the line.")
            entries = printed_entries(text)
            headword = entries.pop(0)[0] if headed else ""
            yield from ((line, [headword, "", "", item, score]) for item, score in entries)

    layout = mapped("Lists as Python prints them", grid.name, rows(), grid.unit)
    if not headed:
        del layout.roles["headword"]
    return layout


def split_at_spaces(grid: Grid, kind: Kind | None, *, alone: bool) -> Grid:
    """Split lines into columns if they follow one of the documented layouts, or else keep them whole."""
    lines = [cells[0].split() for _, cells in grid.top[:60] if cells[0] and not cells[0].startswith("#")]
    body = lines[max(grid.above_gap, min(3, len(lines) // 3)) :]
    texts = [" ".join(words) for words in body]
    if body and all(_QUOTED_BY_R.match(text) for text in texts):
        return grid.resplit(lambda line: next(csv.reader([line], delimiter=" ")))
    if body and all(is_printed(split_off(text)[1]) for text in texts):
        return grid.resplit(split_off)
    if len(body) > 1 and all(_term_and_score(text)[1:] for text in texts):
        return grid.resplit(_term_and_score)
    if not body or any(len(words) == 1 and NAMES.find(words, "item") is not None for words in lines[:3]):
        return grid  # A header of one word heads one column.
    refuse_structure(grid.name, "item", texts, [BULLET])
    if all(map(_is_scored_neighbours, body)):
        return grid.resplit(str.split)
    leading, trailing = _usual(body), _usual([words[::-1] for words in body])
    if not leading and not trailing:
        could_be = kind is Kind.THESAURUS and alone and not leftover(texts, signs=[RULE])
        return grid.resplit(str.split) if could_be and _are_headword_lines(body) else grid
    middles = [words[leading : len(words) - trailing] for words in body]
    if len({tuple(words[leading : len(words) - trailing]) for words in lines}) < 0.8 * len(lines):
        return grid  # The numbers are what tells the terms apart: "type 1", "type 2".
    apart = _words_are_columns(middles, kind, alone=alone)

    def split(line: str) -> list[str]:
        words = line.split()
        end = len(words) - trailing
        numbers = words[:leading] + words[end:]
        if end <= leading or not (all(map(is_number, numbers)) or all(word in NAMES for word in words)):
            return [*[""] * leading, line]
        return words if apart else [*words[:leading], " ".join(words[leading:end]), *words[end:]]

    return grid.resplit(split)


def _term_and_score(line: str) -> list[str]:
    """Split "rotor: 0.4", "rotor - 12" or "rotor (0.4)"."""
    found = _SCORE_SET_APART.fullmatch(line) if len(line) < 600 else None
    return list(filter(None, found.groups())) if found else [line]


def _are_headword_lines(lines: list[list[str]]) -> bool:
    """Tell whether the lines cannot be terms of two words: they are longer, or their first words repeat."""
    longer = 2 * sum(len(words) > 2 for words in lines) > len(lines)
    return all(len(words) > 1 for words in lines) and (
        longer or len({words[0] for words in lines}) <= len(lines) / 2
    )


def _is_scored_neighbours(words: list[str]) -> bool:
    in_pairs = len(words) > 4 and len(words) % 2 == 1
    return in_pairs and all(map(is_number, words[2::2])) and not is_number(words[3])


def _usual(lines: list[list[str]]) -> int:
    """Count the numbers that nearly every line starts with, leaving at least one word."""
    counts = sorted(
        next((index for index, word in enumerate(words[:-1]) if not is_number(word)), len(words) - 1)
        for words in lines
    )
    return counts[len(counts) // 10] if len(lines) > 1 else 0


def _words_are_columns(middles: list[list[str]], kind: Kind | None, *, alone: bool) -> bool:
    if kind is Kind.TERMS or {len(words) for words in middles} not in ({2}, {3}):
        return False
    return (kind is not None and alone) or len({words[0] for words in middles}) <= len(middles) / 2
