"""A row for each headword, followed by its neighbours, with or without scores."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from operator import itemgetter

from comparisons.method.output import Kind
from comparisons.readers.columns import NAMES, holds_words, unexplained
from comparisons.readers.layout import mapped
from comparisons.readers.leftovers import refuse_leftovers
from comparisons.readers.nested import is_printed, list_entries, parse_printed
from comparisons.readers.parts_of_speech import is_tag
from evalsite.core.numerals import mostly_numbers
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Row

FORMAT = "Headwords followed by their neighbours"
_SCORED = re.compile(r"(.{1,200}?)(?:(?<=\D): ?| \(| (?=\S*[.,]))(-?\d*[.,]?\d+(?:[eE]-?\d+)?)\)?")
_PLACE = re.compile(r"\D*(\d{1,9})$")
_SPACES = r"\s+"
_SEPARATORS = {
    r"\D[,;|\n]|[,;|]\D|[、，]": r"[;|\n、，]|,(?!\d)|(?<!\d),",
    r":[\d.]+ \S+:": r"(?<=\d) +",
    r" .* ": _SPACES,
}
"""What shows that a cell is a whole list, and what then parts its neighbours."""


def assign_neighbours(file_set: FileSet, grid: Grid, kind: Kind | None) -> bool:
    """Tell whether the user, the header or the shape shows a row for each headword. If so, give the roles."""
    if grid.roles.keys() <= {"headword", "system"}:
        if grid.header:
            grid.assign("neighbours", *_headed_as_lists(file_set, grid))
        else:
            _assign_by_shape(grid, kind)
    if grid.roles.keys() == {"headword"} and not NAMES.columns("item", grid.free):  # It was named alone.
        grid.assign("neighbours", *range(grid.roles["headword"][0], grid.breadth))
    if "neighbours" not in grid.roles:
        return False
    file_set.assign_by_name(grid, NAMES, "system", "relation", "headword", "pos")
    if "headword" not in grid.roles or "item" in grid.roles:
        problem = "neighbours need a column of headwords, and no column of items."
        raise file_set.unsure(grid, problem, needs="headword")
    return True


def _headed_as_lists(file_set: FileSet, grid: Grid) -> list[int]:
    """Return the columns headed "neighbour 1", "score 1" and so on, or the one with a list of neighbours."""
    places = {column: int(found[1]) for column, key in enumerate(grid.keys) if (found := _PLACE.match(key))}
    series = sorted(places, key=places.__getitem__)
    has_headword = "headword" in grid.roles or set(NAMES.columns("headword", grid.free)) - set(series)
    if has_headword and sum(holds_words(grid, column) for column in series[:6]) > 1:
        return series
    printed = [column for column in NAMES.columns("item", grid.free) if grid.mostly(is_printed, column)]
    lists = printed or [c for c in NAMES.columns("neighbours", grid.free) if _separator(grid, c)]
    if lists[1:]:
        problem = f"{grid.titles(*lists)} could each be the neighbours."
        raise file_set.unsure(grid, problem, ignorable=lists[1:])
    return lists


def _assign_by_shape(grid: Grid, kind: Kind | None) -> None:
    """Take a headword, perhaps its part of speech or its count, and then neighbours, if no row can be one item's."""
    headword, *rest = [*grid.roles.get("headword", []), *filter(grid.sample, grid.free)] or [0]
    if not rest or grid.repeats(headword, 0.1) or grid.has_numbers(headword):
        return
    tags = rest[:1] if rest[1:] and grid.mostly(is_tag, rest[0]) else []
    if tags or (re.fullmatch("nw+", _shape(grid, rest)) and grid.mostly(str.isdecimal, rest[0])):
        del rest[0]
    if _are_neighbours(grid, rest, kind):
        grid.assign("headword", headword)
        grid.assign("pos", *tags)
        grid.assign("neighbours", *rest)


def _shape(grid: Grid, columns: list[int]) -> str:
    """Spell the first columns with "n" for numbers and "w" for words."""
    return "".join("n" if grid.has_numbers(column) else "w" for column in columns[:5])


def _are_neighbours(grid: Grid, columns: list[int], kind: Kind | None) -> bool:
    """Tell whether some columns are one of lists, words and scores in turn, or several of words."""
    first, shape = columns[0], _shape(grid, columns)
    if shape == "w":
        is_parted = _separator(grid, first) not in ("", _SPACES)
        return grid.mostly(is_printed, first) or (is_parted and kind is not Kind.TERMS)
    if shape.startswith("wnwnw" if kind is Kind.TERMS else "wnwn"):
        return True
    if kind is Kind.TERMS or not shape.startswith("www" if kind is Kind.SKETCH else "ww"):
        return False
    is_even = len({len(grid.sample(column)) for column in columns}) == 1
    share = 0.3 if len(columns) < 4 else 0.7  # Then one may hold relations or remarks.
    return not (is_even and any(grid.repeats(c, share) or grid.has_numbers(c) for c in columns[:40]))


def _separator(grid: Grid, column: int) -> str:
    found = (mark for sign, mark in _SEPARATORS.items() if grid.mostly(re.compile(sign).search, column, 0.5))
    return next(found, "")


class Spreader:
    """Makes the table that has a row for each neighbour."""

    def __init__(self, file_set: FileSet, grid: Grid) -> None:
        self.file_set, self.grid, self.breadth = file_set, grid, grid.breadth
        self.columns = first, *others = grid.roles["neighbours"]
        self.printed = not others and grid.mostly(is_printed, first)
        self.separator = "" if others or self.printed else _separator(grid, first)
        places = zip_longest(*(self._parts(cells)[:2] for _, cells in grid.top), fillvalue="")
        self.scored = list(map(mostly_numbers, places)) == [False, True]

    def table(self) -> Grid:
        self.file_set.found(FORMAT, self.grid)
        table = mapped(FORMAT, self.grid, self._rows())
        if not self.file_set.options.columns:
            refuse_leftovers(table, items=not self.printed)
        return table

    def _rows(self) -> Iterator[Row]:
        """Yield rows of `FIELDS`. Unused columns are asked about if a headword has two rows."""
        places = [self.grid.roles.get(role, [-1])[0] for role in ("headword", "pos", "relation", "system")]
        unused, first_lines = unexplained(self.grid), dict[tuple[str, ...], int]()
        for line, cells in self.grid.rows():
            headword, pos, relation, system = key = itemgetter(*places)(cells + [""] * self.breadth)
            if unused and first_lines.setdefault(key, line) != line:
                problem = f"“{headword[:40]}” has two rows, so another column may name their systems."
                raise self.file_set.unsure(self.grid, problem, needs="system", ignorable=unused)
            if not (own := [[*entry, "", ""][:3] for entry in self._entries(self._parts(cells)) if entry[0]]):
                self.file_set.skip(self.grid.name, "there are no neighbours", line)
            yield from ((line, [headword, pos, relation, *entry, "", system]) for entry in own)

    def _parts(self, cells: list[str]) -> list[str]:
        own = [cells[column].strip() for column in self.columns if column < len(cells)]
        if self.separator and own:
            from_r = own[0].startswith('c("')
            own = re.findall(r'"([^"]*)"', own[0]) if from_r else re.split(self.separator, own[0])
        # Later rows may be longer than any at the top.
        return [part.strip() for part in own + cells[self.breadth :] * (self.breadth - 1 in self.columns)]

    def _entries(self, parts: list[str]) -> Iterator[Sequence[str]]:
        name = self.grid.name
        if self.printed:
            return (it for part in parts if part for it in list_entries(name, parse_printed(name, part)))
        if self.scored:
            return zip_longest(parts[::2], parts[1::2], fillvalue="")
        return (found.groups() if (found := _SCORED.fullmatch(part)) else [part] for part in parts)
