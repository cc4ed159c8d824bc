"""A row for each headword, followed by its neighbours, with or without scores."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from comparisons.method.output import Kind
from comparisons.readers.columns import NAMES, stated_kind
from comparisons.readers.layout import Layout, mapped
from comparisons.readers.leftovers import is_a_list
from comparisons.readers.parts_of_speech import is_tag
from evalsite.core.numerals import is_missing, is_number
from evalsite.core.reading.grid import Grid, Row
from evalsite.core.reading.header import filled, header_keys, mostly_numbers
from evalsite.core.reading.printed import is_printed, printed_entries

SAMPLE_ROWS = 50

_SCORED = re.compile(r"(.+?)(?::| \(| )\s*(-?\d*[.,]\d+(?:[eE]-?\d+)?)\)?")
_AFTER_HEADWORD = re.compile(r": | [-=]> | → ")
_LISTS = {"neighbours", "neighbors", "similarwords", "synonyms", "mostsimilar"}


class NeighbourRows:
    def __init__(self, grid: Grid, kind: Kind | None) -> None:
        self.grid, self.kind = grid, kind
        self.columns = _named_columns(grid) or _column_of_lists(grid, kind)
        named = NAMES.find(grid.header, "headword", self.columns)
        numbered = bool(self.columns) and self.columns[0] > 1 and mostly_numbers(grid.sample(0))
        self.headword = int(numbered) if named is None else named

    def fit(self) -> bool:
        if self.grid.header and not self.columns:
            return False
        if self.printed:
            return True
        rows = self._top()
        if len({cells[0] for cells in rows}) < 0.9 * len(rows):
            return False
        words = max(
            sum(not is_number(cell) and not is_missing(cell) for cell in cells[:40]) for cells in rows
        )
        if self.columns:
            return self.kind is not Kind.TERMS and words > 2
        if mostly_numbers(cells[0] for cells in rows) or mostly_numbers(
            cells[1] for cells in rows if cells[1:]
        ):
            return False
        if _has_scores(rows):
            return words > (3 if self.kind is Kind.TERMS else 2)
        if (
            len({len(cells) for cells in rows}) == 1
            and len({cells[-2] for cells in rows if cells[1:]}) <= len(rows) / 2
        ):
            return False  # A column of relations or tags.
        ends_in_numbers = mostly_numbers((cells[-1] for cells in rows), 0.5)
        return (
            self.kind is not Kind.TERMS
            and not ends_in_numbers
            and words > (3 if self.kind is Kind.SKETCH else 2)
        )

    def layout(self) -> Layout:
        return mapped("Headwords followed by their neighbours", self.grid.name, self._rows(), self.grid.unit)

    def _rows(self) -> Iterator[Row]:
        scored = self.printed or _has_scores(self._top())
        for line, cells in self.grid.rows():
            headword, *rest = self._spread(cells)
            pos = "".join(cells[self.headword + 1 :][:1]).strip() if self.tagged else ""
            pairs = zip(rest[::2], [*rest[1::2], ""], strict=False) if scored else map(_with_score, rest)
            yield from ((line, [headword, pos, "", item, score]) for item, score in pairs if item)

    def _top(self) -> list[list[str]]:
        return [self._spread(cells) for _, cells in self.grid.top[:SAMPLE_ROWS]]

    def _listed(self, cells: list[str]) -> list[str]:
        """The cells that hold neighbours. Under one header, they may run on past the last."""
        if not self.columns:
            return cells[self.headword + 1 + (self.tagged or self.counted) :]
        run_on = cells[len(self.grid.header) :] if self.grid.header else []
        return [cells[column] for column in self.columns if column < len(cells)] + run_on

    @cached_property
    def printed(self) -> bool:
        return len(self.columns) == 1 and _mostly(is_printed, self.grid.sample(self.columns[0]))

    @cached_property
    def tagged(self) -> bool:
        """Whether the headword's part of speech follows it."""
        cells = self.grid.sample(self.headword + 1)
        return len(set(cells)) < len(cells) and _mostly(is_tag, cells)

    @cached_property
    def counted(self) -> bool:
        """Whether the headword's frequency follows it, and then only words."""
        rest = [cell for _, cells in self.grid.top[:SAMPLE_ROWS] for cell in cells[self.headword + 2 : 40]]
        return _mostly(str.isdecimal, self.grid.sample(self.headword + 1)) and not mostly_numbers(rest, 0.2)

    @cached_property
    def separator(self) -> str:
        """The pattern that parts the neighbours, if they all stand in one cell."""
        top = [self._listed(cells) for _, cells in self.grid.top[:SAMPLE_ROWS]]
        lists, most = [cells[0] for cells in top if filled(cells) == 1], 0.7 * len(top)
        if sum(bool(re.search(r"\D[,;|\n]|[,;|]\D", listed)) for listed in lists) > most:
            return r"[;|\n]|,(?!\d)"
        fewest = 3 if self.kind is Kind.THESAURUS or all(":" in listed for listed in lists) else 8
        return r"\s+" if sum(len(listed.split()) >= fewest for listed in lists) > most else ""

    def _spread(self, cells: list[str]) -> list[str]:
        """The headword, then a cell for each neighbour or score."""
        listed = self._listed(cells)
        if self.printed:
            listed = [part for cell in listed for entry in printed_entries(cell) for part in entry]
        elif self.separator and listed:
            listed = [*re.split(self.separator, listed[0].strip()), *listed[1:]]
        headword, *first = _AFTER_HEADWORD.split("".join(cells[self.headword :][:1]).strip(), 1)
        spread = [cell.strip() for cell in (headword.removesuffix(":") or headword, *first, *listed)]
        while len(spread) > 1 and not spread[-1]:
            spread.pop()
        return spread


def _named_columns(grid: Grid) -> list[int]:
    """The columns headed "neighbour 1", "score 1" and so on, or the one headed "neighbours"."""
    keys = [header_keys(cell)[0] for cell in grid.header]
    numbered = {
        column: found for column, key in enumerate(keys) if (found := re.fullmatch(r"(\D*)(\d+)", key))
    }
    series = Counter(found[1] for found in numbered.values())
    columns = [column for column, found in numbered.items() if series[found[1]] > 1]
    if len(columns) > 2 or (len(columns) == 2 and NAMES.find(grid.header, "headword", columns) is not None):
        return sorted(columns, key=lambda column: int(numbered[column][2]))
    return [column for column, key in enumerate(keys) if key in _LISTS][:1]


def _column_of_lists(grid: Grid, kind: Kind | None) -> list[int]:
    """The one column with a list in each cell, unless the lists are notes on items: variants, or contexts."""
    samples = [grid.sample(column) for column in range(min(grid.breadth, 10))]
    found = [column for column, cells in enumerate(samples) if column and _mostly(is_a_list, cells)]
    if len(found) != 1 or len(set(samples[0])) < 0.9 * len(samples[0]):
        return []
    rows_are_scored = any(
        mostly_numbers(cells) and not _mostly(str.isdecimal, cells) for cells in samples[1:]
    )
    item = NAMES.find(grid.header, "item")
    others_are_items = (
        item is not None
        and item != found[0]
        and (NAMES.find(grid.header, "headword") != item or stated_kind(grid, {"item": item}) is not None)
    )
    return [] if rows_are_scored or others_are_items or (kind is Kind.TERMS and samples[0]) else found


def _mostly(fits: Callable[[str], object], cells: list[str]) -> bool:
    return sum(bool(fits(cell)) for cell in cells[:SAMPLE_ROWS]) > 0.7 * len(cells[:SAMPLE_ROWS])


def _has_scores(rows: list[list[str]]) -> bool:
    scores = [cell for cells in rows for cell in cells[2:40:2]]
    return mostly_numbers(scores) and not mostly_numbers(
        (cell for cells in rows for cell in cells[3:40:2]), 0.5
    )


def _with_score(cell: str) -> tuple[str, str]:
    """From "radio:0.4" or "radio (0.4)"."""
    found = _SCORED.fullmatch(cell) if len(cell) < 200 else None
    return (found[1], found[2]) if found else (cell, "")
