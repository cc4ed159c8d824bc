"""Finding a table's header by its content, and columns by their usual names."""

import re
import statistics
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from evalsite.core.numerals import is_missing, is_number, parse_number
from evalsite.core.reading.grid import Grid, Row

HEADER_ROWS = 25
_UNITS = {"", "unit", "units", "none", "text", "string", "str", "word", "name", "id", "code", "category"}
_COMMENT = re.compile(r"#(\s|.*: |#)")


def _fold(text: str) -> str:
    return re.sub(r"[^\w#]|_", "", unicodedata.normalize("NFKD", text).casefold())


def header_keys(cell: str) -> tuple[str, str]:
    """Return a header without case, accents or punctuation: whole, and without what follows a bracket."""
    return _keys(cell[:80])


@lru_cache(maxsize=65_536)
def _keys(cell: str) -> tuple[str, str]:
    return _fold(cell), _fold(re.split(r"[(\[（]", cell)[0])


class Names:
    """The usual headers of each role, as keys, likeliest first. Only the first role can be a table's one column."""

    def __init__(self, roles: dict[str, str], *, also_data: bool = False) -> None:
        self.roles = {role: names.split() for role, names in roles.items()}
        self.also_data = also_data
        """Whether a cell of data could hold one of these names, as in a list of words."""
        self._known = {name for names in self.roles.values() for name in names}

    def __contains__(self, cell: str) -> bool:
        return not self._known.isdisjoint(header_keys(cell))

    def including(self, headers: Iterable[str]) -> "Names":
        given = " ".join(header_keys(header)[0] for header in headers if not header.isdecimal())
        roles = {role: " ".join(names) for role, names in self.roles.items()}
        return Names({**roles, "given": given}, also_data=self.also_data) if given else self

    def columns(self, header: Sequence[str], role: str, taken: Collection[int] = ()) -> list[int]:
        """Return every column that has one of the role's names, in the order of the names."""
        order = {name: place for place, name in reversed(list(enumerate(self.roles[role])))}
        found = sorted(
            (order[key], column)
            for column, cell in enumerate(header)
            for key in header_keys(cell)
            if key in order and column not in taken
        )
        return list(dict.fromkeys(column for _, column in found))

    def find(self, header: Sequence[str], role: str, taken: Collection[int] = ()) -> int | None:
        """Return the column with the likeliest of the role's names."""
        return next(iter(self.columns(header, role, taken)), None)


def mostly_numbers(cells: Iterable[str], share: float = 0.8) -> bool:
    numbers = [is_number(cell) for cell in cells if not is_missing(cell)]
    return any(numbers) and sum(numbers) >= share * len(numbers)


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def take_header(grid: Grid, names: Names) -> list[Row]:
    """Move the header, if there is one, out of the rows. Returns the titles and notes taken with it."""
    if grid.header or not grid.top:
        return []
    top = _Top(grid.top[: 2 * HEADER_ROWS], names)
    at = top.named_header()
    start = top.first_data() if at is None else at + 1
    if at is None and start and top.heads_numbers(start - 1):
        at = start - 1
    if at is not None and start < len(grid.top) - 1 and top.gives_units(start):
        start += 1
    above = [row for index, row in enumerate(grid.top[:start]) if index != at]
    grid.header = [] if at is None else grid.top[at][1]
    del grid.top[:start]
    if grid.header and _has_row_names(grid):
        grid.header = ["", *grid.header]
    if grid.delimiter is not None and grid.top:
        grid.width = len(grid.header) or statistics.mode(len(cells) for _, cells in grid.top)
    return above


def _has_row_names(grid: Grid) -> bool:
    """Tell whether the rows start with numbers that have no header above them, as R writes them."""
    return len(grid.top) > 1 and all(
        len(cells) == len(grid.header) + 1 and cells[0] == str(number)
        for number, (_, cells) in enumerate(grid.top[:20], 1)
    )


class _Top:
    """The first rows of a table. The lower half of them shows what its data looks like."""

    def __init__(self, rows: list[Row], names: Names) -> None:
        self.lines = [line for line, _ in rows]
        self.rows = [cells for _, cells in rows]
        self.names = names
        body = self.rows[len(rows) // 2 :]
        self.usual = statistics.median_high(map(filled, body))
        self.ragged = len(set(map(filled, body))) > 1
        self.numeric = [
            column
            for column in range(min(30, max(map(len, body))))
            if self.usual > 1
            and mostly_numbers((cells[column] for cells in body if column < len(cells)), 0.6)
        ]

    def _over_numbers(self, index: int) -> list[str]:
        cells = self.rows[index]
        return [
            cells[column] for column in self.numeric if column < len(cells) and not is_missing(cells[column])
        ]

    def _words_over_numbers(self, index: int) -> bool:
        cells = self._over_numbers(index)
        return bool(cells) and not any(map(is_number, cells))

    def named_header(self) -> int | None:
        known = [
            len({cell for cell in cells[:100] if cell in self.names}) for cells in self.rows[:HEADER_ROWS]
        ]
        likeliest = sorted(range(len(known)), key=lambda index: -known[index])
        return next(
            (index for index in likeliest if known[index] and self._is_header(index, known[index])), None
        )

    def _is_header(self, index: int, known: int) -> bool:
        cells = self.rows[index]
        if filled(cells) < min(2, self.usual):
            return False
        if self.usual == 1 == filled(cells) and self.names.find(cells, next(iter(self.names.roles))) is None:
            return False
        if self._words_over_numbers(index) and (known > 1 or index <= self.first_data()):
            return known > 1 or filled(cells) >= self.usual - 1
        if self.names.also_data and self._could_be_data(index):
            return False
        if known == filled(cells) > 1:
            return True
        first = all(filled(row) < filled(cells) for row in self.rows[:index] if not _COMMENT.match(row[0]))
        after_gap = 0 < index < 6 and self.lines[index] > self.lines[index - 1] + 1
        if not self.names.also_data:
            return first or after_gap or known > 1
        return (first or after_gap) and (
            next(filter(None, cells)) in self.names or known >= filled(cells) / 2
        )

    def _could_be_data(self, index: int) -> bool:
        """Tell whether a row holds a number, or is among rows that repeat a headword."""
        firsts = [cells[0] for cells in self.rows[: index + 2] if cells[0]]
        repeats = len(set(firsts)) < len(firsts)
        return (repeats and self.usual > 1) or any(map(is_number, self.rows[index]))

    def first_data(self) -> int:
        candidates = range(min(HEADER_ROWS, len(self.rows)))
        return next((index for index in candidates if self._is_data(index)), 0)

    def _is_data(self, index: int) -> bool:
        cells = self.rows[index]
        if _COMMENT.match(cells[0]) or self._numbers_its_columns(index) or self._heads_row_numbers(index):
            return False
        if not self.numeric:
            return filled(cells) >= (min(2, self.usual) if self.ragged else self.usual)
        over_numbers = self._over_numbers(index)
        if over_numbers:
            return any(map(is_number, over_numbers))
        return filled(cells) >= min(2, self.usual)

    def _numbers_its_columns(self, index: int) -> bool:
        """Tell whether a row is 0, 1, 2, as pandas heads nameless columns."""
        cells = list(filter(None, self.rows[index]))
        if len(cells) == 1 and (index or mostly_numbers(row[0] for row in self.rows)):
            return False
        counts_up = all(parse_number(cell) == number for number, cell in enumerate(cells))
        return bool(cells) and counts_up and len(self.numeric) < self.usual

    def _heads_row_numbers(self, index: int) -> bool:
        """Tell whether a row has a blank above the rows' own numbers, as a header from R or pandas has."""
        return [cells[0] for cells in self.rows[index : index + 3]] in (["", "0", "1"], ["", "1", "2"])

    def heads_numbers(self, index: int) -> bool:
        """Tell whether a row has words above the columns of numbers, as a header in any language does."""
        wide_enough = filled(self.rows[index]) >= max(2, self.usual - 1)
        over_numbers = self._words_over_numbers(index) or self._numbers_its_columns(index)
        return (wide_enough and over_numbers) or self._heads_row_numbers(index)

    def gives_units(self, index: int) -> bool:
        """Tell whether a row holds only units or types: in brackets, usual ones, or words above numbers."""
        cells = {column: cell for column, cell in enumerate(self.rows[index]) if cell}
        others = [cell for column, cell in cells.items() if column not in self.numeric]
        bracketed = {cell for cell in cells.values() if cell[0] in "([" and cell[-1] in ")]"}
        if self._words_over_numbers(index):
            return all(cell in bracketed or _fold(cell) in _UNITS or cell in self.names for cell in others)
        # With no numbers to go by, the row must differ from the next, and "[UNK]" alone is an item.
        is_marked = bracketed == set(cells.values()) and not any(
            cell[:1] in ("(", "[") for cell in self.rows[index + 1]
        )
        return is_marked and (len(cells) > 1 or _fold(min(bracketed)) in _UNITS)
