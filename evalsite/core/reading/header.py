"""Finding a table's header by its content, below any titles and above any row of units."""

import re
import statistics

from evalsite.core.numerals import is_missing, is_number, mostly_numbers, parse_number
from evalsite.core.reading.grid import Grid, Row
from evalsite.core.reading.names import Names, header_key

HEADER_ROWS = 25
_UNITS = {"", "unit", "units", "none", "text", "string", "str", "word", "name", "id", "code", "category"}
VALUE = re.compile(r"^[-+]?[\d.,]+$|\d\.\d|, .*, ")
"""A number, a word with its score, or a list."""
_COMMENT = re.compile(r"#(\s|.*: |#)")


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def take_header(grid: Grid, names: Names) -> list[Row]:
    """Move the header, if there is one, out of the rows. Returns the titles and notes taken with it."""
    if grid.header or not grid.top:
        return []
    top = _Top(grid.top[: 2 * HEADER_ROWS], names)
    at = top.header()
    start = top.first_data if at is None else at + 1 + top.gives_units(at + 1)
    above = [row for index, row in enumerate(grid.top[:start]) if index != at]
    grid.header = [] if at is None else grid.top[at][1]
    del grid.top[:start]
    numbered = [cells[0] for _, cells in grid.top[:2] if len(cells) == len(grid.header) + 1]
    if grid.header and numbered == ["1", "2"]:  # R writes no header above its row numbers.
        grid.header = ["", *grid.header]
    if grid.delimiter is not None and grid.top:
        grid.width = len(grid.header) or statistics.mode(len(cells) for _, cells in grid.top[::-1])
    return above


class _Top:
    """The first rows of a table. The lower half of them shows what its data looks like."""

    def __init__(self, rows: list[Row], names: Names) -> None:
        self.lines, self.rows, self.names = [line for line, _ in rows], [cells for _, cells in rows], names
        body = self.rows[len(rows) // 2 :]
        self.usual = statistics.median_high(map(filled, body))
        self.ragged = len(set(map(filled, body))) > 1
        columns = range(min(30, statistics.median_high(map(len, body))) if self.usual > 1 else 0)
        self.numeric = {c for c in columns if mostly_numbers((row[c] for row in body if c < len(row)), 0.6)}
        self.first_data = next(filter(self._is_data, range(min(HEADER_ROWS, len(rows)))), 0)

    def header(self) -> int | None:
        """Return the header with the names of the most roles, or else one in any language just above the data."""
        known = [len({cell for cell in row[:100] if cell in self.names}) for row in self.rows[:HEADER_ROWS]]
        named = [index for index, count in enumerate(known) if count and self._is_named_header(index, count)]
        if named:  # Data such as "include" and "relevant" may be names too, but seldom of several roles.
            return max(named, key=self._count_roles) if named[1:] else named[0]
        if (index := self.first_data - 1) < 0:
            return None
        is_wide = filled(self.rows[index]) >= max(2, self.usual - 1)
        return index if (is_wide and self._heads_numbers(index)) or self._is_numbering(index) else None

    def _count_roles(self, index: int) -> int:
        return sum(self.names.has(role, *self.rows[index][:100]) for role in self.names.roles)

    def _over_numbers(self, index: int) -> list[str]:
        return [cell for c, cell in enumerate(self.rows[index]) if c in self.numeric and not is_missing(cell)]

    def _heads_numbers(self, index: int) -> bool:
        return set(map(is_number, self._over_numbers(index))) == {False}

    def _is_named_header(self, index: int, known: int) -> bool:
        cells, size = self.rows[index], filled(self.rows[index])
        if size == 1 and not (self.usual == 1 and self.names.has(next(iter(self.names.roles)), *cells)):
            return False
        if self.names.also_data and self._is_numbering(index):
            return True
        if self._heads_numbers(index) and (known > 1 or index <= self.first_data):
            return known > 1 or size >= self.usual - 1
        is_first = all(filled(row) < size for row in self.rows[:index] if not _COMMENT.match(row[0]))
        opens = is_first or (0 < index < 6 and self.lines[index] > self.lines[index - 1] + 1)
        if not self.names.also_data:
            return opens or known > 1
        firsts = [row[0] for row in self.rows[: index + 2] if row[0]]
        if any(map(VALUE.search, cells[:9])) or (self.usual > 1 and len(set(firsts)) < len(firsts)):
            return False  # Data, or among the rows of one headword.
        share = 0 if size < 6 and next(filter(None, cells)) in self.names else 0.5
        return known == size > 1 or (opens and known >= share * size)

    def _is_data(self, index: int) -> bool:
        cells = self.rows[index]
        if _COMMENT.match(cells[0]) or self._is_numbering(index):
            return False
        if self._over_numbers(index):
            return not self._heads_numbers(index)
        may_be_short = self.numeric or self.ragged or " " not in cells[0]
        return filled(cells) >= (min(2, self.usual) if may_be_short else self.usual)

    def _is_numbering(self, index: int) -> bool:
        """Tell whether a row is a header by its counting: a blank above row numbers, or cells such as "top 1"."""
        if [cells[0] for cells in self.rows[index : index + 3]] in (["", "0", "1"], ["", "1", "2"]):
            return True
        cells = list(filter(None, self.rows[index]))
        numbers = list(map(parse_number, cells))
        if len(self.numeric) < self.usual and numbers[1:] and numbers == list(range(len(cells))):
            return True  # So pandas heads nameless columns.
        stem = "".join(cells[1:2])[:-1]
        return not self.numeric and cells[1:4] == [f"{stem}{number}" for number in (1, 2, 3)]

    def gives_units(self, index: int) -> bool:
        """Tell whether a row holds only units or types: in brackets, usual ones, or words above numbers."""
        if index + 1 >= len(self.rows):
            return False
        words = [cell for c, cell in enumerate(self.rows[index]) if cell and c not in self.numeric]
        usual = [header_key(cell) in _UNITS or cell in self.names for cell in words]
        bracketed = [cell[0] in "([" and cell[-1] in ")]" for cell in words]
        if self._heads_numbers(index):
            return all(map(max, usual, bracketed, strict=True))
        # With no numbers to go by, the row must differ from the next, and "[UNK]" alone is an item.
        is_marked = all(bracketed) and not any(cell[:1] in ("(", "[") for cell in self.rows[index + 1])
        return is_marked and not self._over_numbers(index) and (len(words) > 1 or any(usual))
