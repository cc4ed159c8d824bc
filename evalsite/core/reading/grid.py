"""A table of text, whatever file it came from: its top to look at, the rest to stream, and its columns' roles."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.numerals import mostly_numbers
from evalsite.core.reading.names import header_key
from evalsite.core.wording import counted, listed

TOP_ROWS = 200
FEWEST_TOP_ROWS = 8
BATCH_ROWS = 500
HELD_CHARACTERS = 4 * 10**6
"""The top, and a batch, end early at this size, since one row can hold a whole document."""

Row = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""
Column = int | str
"""A column by its number from 0, or by its role."""


@dataclass
class Grid:
    file: str
    rest: Iterator[Row]
    header: list[str] = field(default_factory=list)
    format: str = "Table"
    sheet: str = ""
    """The sheet's name, if the workbook has several."""
    unit: str = "line"
    """What row numbers count: "line", "row", "record" or "column"."""
    delimiter: str | None = None
    """For text files only. It is "" if the lines have none."""
    width: int | None = None
    """In a text file, the cells that a row has unless a delimiter or a line break has strayed."""
    top_rows: int = TOP_ROWS
    roles: dict[str, list[int]] = field(default_factory=dict)
    preset: dict[str, list[int]] = field(default_factory=dict)
    """The roles that the format gives unless the user says otherwise. The role "" leaves columns out."""
    free: dict[int, str] = field(default_factory=dict)
    """The header of each column that has no role yet, and is not left out."""
    top: list[Row] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        self.replace_rows(row for row in self.rest if "".join(row[1]).strip())

    def replace_rows(self, rows: Iterable[Row]) -> None:
        self.rest = iter(rows)
        top = take_rows(self.rest, self.top_rows, fewest=FEWEST_TOP_ROWS)
        self.top = [(line, _tidy(cells)) for line, cells in top]

    @property
    def name(self) -> str:
        return f"{self.file}, sheet {self.sheet}" if self.sheet else self.file

    @property
    def keys(self) -> list[str]:
        return list(map(header_key, self.header))

    @property
    def breadth(self) -> int:
        return max([len(self.header), *(len(cells) for _, cells in self.top)])

    def assign(self, role: str, *columns: int) -> None:
        """Give a role to those of the columns that are free, unless it has some already."""
        if role not in self.roles and (own := [c for c in columns if self.free.pop(c, None) is not None]):
            self.roles[role] = own

    def _number(self, column: Column) -> int | None:
        return column if isinstance(column, int) else next(iter(self.roles.get(column, ())), None)

    def sample(self, column: Column) -> list[str]:
        """Return the filled cells at the top of a column."""
        at = self._number(column)
        return [] if at is None else [cells[at] for _, cells in self.top if at < len(cells) and cells[at]]

    def mostly(self, fits: Callable[[str], object], column: Column, share: float = 0.7) -> bool:
        cells = self.sample(column)[:50]
        return sum(bool(fits(cell)) for cell in cells) > share * len(cells)

    def has_numbers(self, column: Column) -> bool:
        return mostly_numbers(self.sample(column)[:50])

    def repeats(self, column: Column, share: float = 0.3) -> bool:
        """Tell whether a share of a column's values came earlier, as headwords and relations do."""
        cells = self.sample(column)
        return len(cells) - len(set(cells)) >= max(1, share * len(cells))

    def is_unique(self, column: Column) -> bool:
        """Tell whether each row at the top has a value of its own in a column, as it has an id."""
        return len(set(self.sample(column))) == len(self.top)

    def find(self, name: str) -> int | None:
        """Return the column that the user names by its header or by its number from 1."""
        name, keys = name.strip(), self.keys
        if name.isdecimal() and len(name) < 6 and 1 <= int(name) <= self.breadth:
            return int(name) - 1
        if name in self.header:
            return self.header.index(name)
        return keys.index(key) if (key := header_key(name)) and key in keys else None

    def titles(self, *columns: int) -> str:
        """Return what a message calls some columns."""
        headers = dict(enumerate(self.header))
        return listed([f"“{headers[c][:40]}”" if headers.get(c) else f"column {c + 1}" for c in columns])

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, {self.unit} {line}: {problem}")

    def rows(self) -> Iterator[Row]:
        """Yield every row that is not blank. A grid can be read once."""
        return chain(self.top, self.rest)

    def edit(self, change: Callable[[int, list[str]], Iterable[list[str]]]) -> None:
        """Replace each row by those that `change` makes of its line and cells: one, none or several."""
        self.replace_rows((line, new) for line, cells in self.rows() for new in change(line, cells))

    def resplit(self, split: Callable[[str], list[str]]) -> Grid:
        rows = ((line, split(" ".join(cells).strip())) for line, cells in self.rows())
        return replace(self, rest=rows, delimiter="")

    def batches(self, *columns: Column) -> Iterator[list[list[Any]]]:
        """Yield the lines of some rows, then those rows of each column, trimmed and in NFC.

        Whole columns are far quicker to work on than cells. A role that the table lacks has blanks.
        """
        rows, numbers = self.rows(), list(map(self._number, columns))
        if self.delimiter and len(self.header) > 1:  # Files that were joined repeat their header.
            rows = (row for row in rows if row[1] != self.header)
        needed = 1 + max(filter(None, numbers), default=0)
        while batch := take_rows(rows, BATCH_ROWS):
            table = list(map(itemgetter(1), batch))
            lengths = set(map(len, table))
            if self.width is not None and lengths != {self.width}:
                self._refuse_strays(batch, self.width)
            if min(lengths) < needed:
                table = [cells + [""] * (needed - len(cells)) for cells in table]
            cut = ([""] * len(table) if at is None else _tidy(map(itemgetter(at), table)) for at in numbers)
            yield [list(map(itemgetter(0), batch)), *cut]

    def select(self, *columns: Column) -> Iterator[tuple[Any, ...]]:
        """Yield each row's line, then its cell in each column."""
        return chain.from_iterable(zip(*batch, strict=True) for batch in self.batches(*columns))

    def _refuse_strays(self, rows: list[Row], width: int) -> None:
        for line, cells in rows:
            is_short = len(cells) < width and self.delimiter and not self.header
            if (is_short or "".join(cells[width:]).strip()) and not cells[0].startswith("# "):
                mark = {"\t": "a tab", "": "a tab", ",": "a comma"}.get(self.delimiter or "", self.delimiter)
                raise self.error(
                    line,
                    f"the row has {counted(len(cells), 'cell')}, but the table has {width}. Mend or remove it, "
                    f"and put double quotes around any value that holds {mark} or a line break.",
                )


def take_rows(rows: Iterator[Row], most: int, fewest: int = 1) -> list[Row]:
    """Take `most` rows, or fewer if they are large."""
    taken, size = [], 0
    for row in islice(rows, most):
        taken.append(row)
        size += len(row[1]) + len("".join(row[1]))
        if size > HELD_CHARACTERS and len(taken) >= fewest:
            break
    return taken


def _tidy(cells: Iterable[str]) -> list[str]:
    column = list(map(str.strip, cells))
    if unicodedata.is_normalized("NFC", " ".join(column)):
        return column
    return [unicodedata.normalize("NFC", cell) for cell in column]
