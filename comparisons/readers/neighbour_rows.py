"""A row for each headword, followed by its neighbours, with or without scores."""

import re
from collections.abc import Iterator

from comparisons.method.output import Kind
from comparisons.readers.columns import NAMES, mostly, repeats
from comparisons.readers.layout import WORD_ROLES, Layout, mapped
from comparisons.readers.parts_of_speech import is_tag
from evalsite.core.numerals import is_missing, is_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Row
from evalsite.core.reading.header import filled, header_keys, mostly_numbers
from evalsite.core.reading.printed import is_printed, printed_entries

SAMPLE_ROWS = 50

_SCORED = re.compile(r"(.+?)(?::| \(| )\s*(-?\d*[.,]\d+(?:[eE]-?\d+)?)\)?")
_LISTS = re.compile(r"neighbou?rs|similarwords|synonyms|mostsimilar")
_SERIES = re.compile(r"(?:neighbou?r|similar|synonym|nn?|top|word|item|score|sim|similarity)(\d{1,9})")
_PARTED = r"[;|\n]|,(?!\d)"

Columns = dict[str, list[int]]


def neighbour_columns(grid: Grid, kind: Kind | None, ignored: set[int]) -> Columns | None:
    """Return the columns by role, if the header or the shape shows a row for each headword."""
    columns = _named(grid, ignored) if grid.header else _unnamed(grid, ignored)
    if not columns or not columns["neighbours"]:
        return None
    rows = NeighbourRows(grid, columns, chosen=False)
    if rows.printed or (grid.header and rows.most_words > 2):
        return columns
    return columns if not grid.header and rows.is_sure(kind) else None


def _named(grid: Grid, ignored: set[int]) -> Columns | None:
    """Find the columns headed "neighbour 1", "score 1" and so on, or the one with a list of neighbours."""
    keys = {column: header_keys(cell)[0] for column, cell in enumerate(grid.header) if column not in ignored}
    places = {column: int(found[1]) for column, key in keys.items() if (found := _SERIES.fullmatch(key))}
    items = set(NAMES.columns(grid.header, "item"))
    lists = [
        column
        for column, key in keys.items()
        if _LISTS.fullmatch(key) or (column in items and mostly(is_printed, grid, column))
    ]
    columns = {"neighbours": sorted(places, key=places.__getitem__) if len(places) > 1 else lists[:1]}
    taken = {*ignored, *columns["neighbours"]}
    columns |= {role: NAMES.columns(grid.header, role, taken) for role in ("headword", "pos", "system")}
    return columns if len(columns["headword"]) == 1 and len(columns["system"]) < 2 else None


def _unnamed(grid: Grid, ignored: set[int]) -> Columns:
    """Take the headword first, then perhaps its part of speech or its count, then the neighbours."""
    headword, *rest = [column for column in range(grid.breadth) if column not in ignored] or [0]
    tagged = len(rest) > 1 and mostly(is_tag, grid, rest[0])
    after = (cell for column in rest[1:40] for cell in grid.sample(column))
    counted = len(rest) > 1 and mostly(str.isdecimal, grid, rest[0]) and not mostly_numbers(after, 0.2)
    return {"headword": [headword], "pos": rest[:tagged], "neighbours": rest[tagged or counted :]}


class NeighbourRows:
    """The rows of a table, each spread into a headword and its neighbours."""

    def __init__(self, grid: Grid, columns: Columns, *, chosen: bool) -> None:
        self.grid, self.columns, self.chosen = grid, columns, chosen
        # Later rows may be longer than any at the top.
        self.run_on = grid.breadth if grid.breadth - 1 in columns["neighbours"] else None
        self.printed = len(columns["neighbours"]) == 1 and mostly(is_printed, grid, columns["neighbours"][0])
        self.separator = self._separator()
        self.top = [self._spread(cells) for _, cells in grid.top[:SAMPLE_ROWS]]
        self.most_words = max(
            sum(not is_number(c) and not is_missing(c) for c in row[:40]) for row in self.top
        )
        odd = (cell for cells in self.top for cell in cells[3:40:2])
        scores = (cell for cells in self.top for cell in cells[2:40:2])
        self.scored = self.printed or (mostly_numbers(scores) and not mostly_numbers(odd, 0.5))

    def is_sure(self, kind: Kind | None) -> bool:
        """Tell whether rows with no header cannot be a table with a row for each item."""
        rows = self.top
        if len({cells[0] for cells in rows}) < 0.9 * len(rows) or any(
            mostly_numbers(cells[place] for cells in rows if cells[place:]) for place in (0, 1)
        ):
            return False
        if self.scored:
            return self.most_words > (3 if kind is Kind.TERMS else 2)
        is_even = len(set(map(len, rows))) == 1
        if is_even and any(repeats(self.grid, column) for column in self.columns["neighbours"][:40]):
            return False  # A column of relations, tags or remarks.
        ends_in_numbers = mostly_numbers((cells[-1] for cells in rows), 0.5)
        return kind is not Kind.TERMS and not ends_in_numbers and self.most_words > 2 + (kind is Kind.SKETCH)

    def layout(self, file_set: FileSet, unused: list[int]) -> Layout:
        """Lay out a row for each neighbour. The `unused` columns are asked about if a headword has two rows."""
        rows = self._rows(file_set, unused)
        layout = mapped("Headwords followed by their neighbours", self.grid.name, rows, self.grid.unit)
        if not self.chosen:
            layout.by_shape = ("headword",) if self.printed else WORD_ROLES
        return layout

    def _rows(self, file_set: FileSet, unused: list[int]) -> Iterator[Row]:
        first_lines: dict[tuple[str, str, str], int] = {}
        for line, cells in self.grid.rows():
            headword, *rest = self._spread(cells)
            if not rest:
                file_set.skip(self.grid, line, "there are no neighbours")
            pos, system = (self._cell(cells, role) for role in ("pos", "system"))
            if unused and first_lines.setdefault((system, headword, pos), line) != line:
                problem = f"“{headword[:40]}” has two rows, so another column may name their systems."
                raise file_set.unsure(self.grid, self.columns, problem, needs="system", ignorable=unused)
            pairs = zip(rest[::2], [*rest[1::2], ""], strict=False) if self.scored else map(_with_score, rest)
            yield from (
                (line, [headword, pos, "", item, score, "", "", system]) for item, score in pairs if item
            )

    def _cell(self, cells: list[str], role: str) -> str:
        return "".join(cells[column] for column in self.columns.get(role, []) if column < len(cells)).strip()

    def _listed(self, cells: list[str]) -> list[str]:
        listed = [cells[column] for column in self.columns["neighbours"] if column < len(cells)]
        return listed + cells[self.run_on :] if self.run_on else listed

    def _separator(self) -> str:
        """Return the pattern that parts the neighbours, if they all stand in one cell."""
        top = [self._listed(cells) for _, cells in self.grid.top[:SAMPLE_ROWS]]
        lists, most = [cells[0] for cells in top if filled(cells) == 1], len(top) / 2
        if sum(bool(re.search(r"\D[,;|\n]|[,;|]\D", listed)) for listed in lists) > most:
            return _PARTED
        is_list = self.chosen or self.grid.header or all(":" in listed for listed in lists)
        return r"\s+" if is_list and sum(len(listed.split()) > 2 for listed in lists) > most else ""

    def _spread(self, cells: list[str]) -> list[str]:
        """Return the headword, then a cell for each neighbour or score."""
        listed = self._listed(cells)
        if self.printed:
            listed = [part for cell in listed for entry in printed_entries(cell) for part in entry]
        elif self.separator and listed:
            listed = [*re.split(self.separator, listed[0].strip()), *listed[1:]]
        headword, *first = self._cell(cells, "headword").split(": ", 1)
        spread = [cell.strip() for cell in (headword.removesuffix(":") or headword, *first, *listed)]
        while len(spread) > 1 and not spread[-1]:
            spread.pop()
        return spread


def _with_score(cell: str) -> tuple[str, str]:
    """Split "radio:0.4" or "radio (0.4)"."""
    found = _SCORED.fullmatch(cell) if len(cell) < 200 else None
    return (found[1], found[2]) if found else (cell, "")
