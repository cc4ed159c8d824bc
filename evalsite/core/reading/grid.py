"""A table of text, whatever file it came from: its top to look at, and the rest to stream."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise
from operator import itemgetter
from typing import NamedTuple

from evalsite.core.errors import InputError

TOP_ROWS = 200
FEWEST_TOP_ROWS = 8
BATCH_ROWS = 500
HELD_CHARACTERS = 4 * 10**6
"""The top, and a batch, end early at this size, since one row can hold a whole document."""

Row = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""
Roles = dict[str, int]
"""Role to column, from 0."""


class Batch(NamedTuple):
    """Some rows, turned into a column for each role: whole columns are far quicker to work on than cells."""

    lines: list[int]
    columns: dict[str, list[str]]

    def without(self, positions: set[int]) -> "Batch":
        if not positions:
            return self
        kept = [position for position in range(len(self.lines)) if position not in positions]
        columns = {role: [column[position] for position in kept] for role, column in self.columns.items()}
        return Batch([self.lines[position] for position in kept], columns)


@dataclass
class Grid:
    file: str
    rest: Iterator[Row]
    header: list[str] = field(default_factory=list)
    sheet: str = ""
    """The sheet's name, if the workbook has several."""
    unit: str = "line"
    """What row numbers count: "line", "row" or "record"."""
    delimiter: str | None = None
    """For text files only. It is "" if the lines have none."""
    width: int | None = None
    """In a text file, a row with more cells than this has a stray delimiter."""
    top_rows: int = TOP_ROWS
    top: list[Row] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        self.rest = (row for row in self.rest if "".join(row[1]).strip())
        self._fill_top()

    def _fill_top(self) -> None:
        more = _take(self.rest, self.top_rows - len(self.top), fewest=FEWEST_TOP_ROWS - len(self.top))
        self.top += [(line, _tidy(cells)) for line, cells in more]

    @property
    def name(self) -> str:
        return f"{self.file}, sheet {self.sheet}" if self.sheet else self.file

    @property
    def breadth(self) -> int:
        return max([len(self.header), *(len(cells) for _, cells in self.top)])

    @property
    def gaps(self) -> list[int]:
        """The places of the rows at the top that follow blank lines."""
        return [place for place, (a, b) in enumerate(pairwise(self.top), 1) if b[0] > a[0] + 1]

    @property
    def above_gap(self) -> int:
        """How many rows, if there are few, stand above the only gap at the top."""
        return self.gaps[0] if len(self.gaps) == 1 and self.gaps[0] < min(4, len(self.top) - 1) else 0

    def sample(self, column: int) -> list[str]:
        """Return the filled cells at the top of a column."""
        return [cells[column] for _, cells in self.top if column < len(cells) and cells[column]]

    def title(self, column: int) -> str:
        """Return what a message calls a column."""
        header = "".join(self.header[column : column + 1])
        return f"“{header[:40]}”" if header else f"column {column + 1}"

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, {self.unit} {line}: {problem}")

    def rows(self) -> Iterator[Row]:
        """Yield every row that is not blank. A grid can be read once."""
        return chain(self.top, self.rest)

    def edit(self, change: Callable[[Row], Row | None]) -> None:
        """Change each row in turn, or drop it with None."""
        self.top = list(filter(None, map(change, self.top)))
        self.rest = filter(None, map(change, self.rest))
        self._fill_top()

    def resplit(self, split: Callable[[str], list[str]]) -> "Grid":
        return replace(self, rest=((line, split(" ".join(cells).strip())) for line, cells in self.rows()))

    def batches(self, roles: Mapping[str, int]) -> Iterator[Batch]:
        """Yield the wanted columns, trimmed and in NFC. Headers that repeat, as in joined files, are dropped."""
        rows, needed = self.rows(), max(roles.values()) + 1
        while batch := _take(rows, BATCH_ROWS):
            table = list(map(itemgetter(1), batch))
            if self.delimiter and len(self.header) > 1 and self.header in table:
                batch = [row for row in batch if row[1] != self.header]
                if not (table := list(map(itemgetter(1), batch))):
                    continue
            lengths = set(map(len, table))
            if self.width is not None and max(lengths) > self.width:
                self._refuse_extra_cells(batch, self.width)
            if min(lengths) < needed:
                table = [cells + [""] * (needed - len(cells)) for cells in table]
            columns = {role: _tidy(map(itemgetter(column), table)) for role, column in roles.items()}
            yield Batch(list(map(itemgetter(0), batch)), columns)

    def _refuse_extra_cells(self, rows: list[Row], width: int) -> None:
        for line, cells in rows:
            if "".join(cells[width:]).strip() and not cells[0].startswith("# "):
                mark = {"\t": "a tab", "": "a tab", ",": "a comma"}.get(self.delimiter or "", self.delimiter)
                raise self.error(
                    line,
                    f"the row has {len(cells)} cells, but the table has {width}. "
                    f"Put double quotes around any value that holds {mark}.",
                )


def _take(rows: Iterator[Row], most: int, fewest: int = 1) -> list[Row]:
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
