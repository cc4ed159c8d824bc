"""A table's rows, checked and gathered into lists."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

from comparisons.readers.columns import NUMBER_ROLES, unexplained
from evalsite.core import limits
from evalsite.core.numerals import decimal_mark, is_missing, parse_numbers
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Column, Grid

KEY_ROLES = ("system", "headword", "pos", "relation")
SHARED_VALUES = 1_300_000
LISTS = 10**6
"""Each list takes as much memory as some ten entries."""
WATCHED_COLUMNS = 4
_TOTALS = {"total", "totals", "sum", "grand total"}

Key = tuple[str, str, str, str]
"""The values of `KEY_ROLES`, which name a list."""


class Entries:
    """One table's lists in file order. To save memory, each holds its rows' values end to end."""

    def __init__(self, file_set: FileSet, grid: Grid) -> None:
        self.file_set, self.grid = file_set, grid
        few_valued = list(filter(grid.repeats, unexplained(grid)))
        few_valued.sort(key=lambda column: (grid.has_numbers(column), len(set(grid.sample(column)))))
        self.watched = few_valued[:WATCHED_COLUMNS]
        """The unused columns whose values repeat most, as systems' names would."""
        roles = [role for role in ("item", *NUMBER_ROLES, "lemma", "example") if role in grid.roles]
        self.columns: list[Column] = [*roles, *self.watched]
        self.lists: dict[Key, list[Any]] = defaultdict(list)
        self.runs: Counter[tuple[str, ...]] = Counter()
        """How many times each headword's rows start."""
        self.size = 0
        self._shared: dict[object, object] = {}
        self._marks = {it: decimal_mark(grid.sample(it), counts=it == "frequency") for it in NUMBER_ROLES}

    def column(self, column: Column) -> Iterator[list[Any]]:
        """Yield each list's values in one column."""
        place, width = self.columns.index(column), len(self.columns)
        return (values[place::width] for values in self.lists.values())

    def gather(self, entries_so_far: int, lists_so_far: int) -> None:
        """Read the rows. A blank headword, relation or system repeats the one above."""
        written = key = ("", "", "", "")
        has_columns, last_line = sum(bool(self.grid.sample(role)) for role in self.grid.roles) > 1, 0
        wanted = [*KEY_ROLES, *self.columns]
        for lines, *cells in self.grid.batches(*wanted):
            system, headword, pos, relation, *values = map(self._values, wanted, cells, repeat(lines))
            keys = zip(system, headword, pos, relation, strict=True)
            for line, own, row in zip(lines, keys, zip(*values, strict=True), strict=True):
                if own != written:
                    written, key = own, self._filled_in(own, key)
                if not row[0] or (row[0].startswith("# ") and has_columns and not any(own + row[1:])):
                    self.file_set.skip(self.grid.name, "there is no item", line)
                else:
                    self.lists[key] += row
                    self.size, last_line = self.size + 1, line
            if entries_so_far + self.size > limits.OUTPUT_ENTRIES or lists_so_far + len(self.lists) > LISTS:
                raise self.grid.error(
                    last_line,
                    f"an output can have {limits.OUTPUT_ENTRIES:,} entries in {LISTS:,} lists at most. Export fewer "
                    "headwords or shorter lists, and give each system in a file of its own.",
                )
        self._shared.clear()
        if self._is_total(self.lists.get(key, [])[-len(self.columns) :]):
            self.file_set.skip(self.grid.name, "the total of the rows above", last_line)
            del self.lists[key][-len(self.columns) :]

    def _filled_in(self, own: Key, above: Key) -> Key:
        if own[1] not in ("", above[1]):  # A new headword takes over nothing but the system.
            key = (own[0] or above[0], *own[1:])
        else:
            key = (own[0] or above[0], above[1], own[2] or above[2], own[3] or above[3])
        if key[:3] != above[:3]:
            self.runs[key[:3]] += 1
        return key

    def _values(self, column: Column, cells: list[str], lines: list[int]) -> Sequence[Any]:
        """Turn some cells into numbers or tidy words. Equal values are one object, as most come again and again."""
        if not any(cells):
            return [None] * len(cells) if column in self._marks else cells
        values: Sequence[Any] = cells
        if column in self._marks:
            values = self._numbers(str(column), cells, lines)
        elif column == "example":
            values = [cell[: limits.ENTRY_CHARACTERS] for cell in cells]
        elif column not in self.watched:
            values = self._words(cells, lines)
        if len(self._shared) > SHARED_VALUES:
            self._shared.clear()
        if column == "score":
            return values
        return list(map(self._shared.setdefault, values, values, strict=True))

    def _words(self, cells: list[str], lines: list[int]) -> list[str]:
        if len(longest := max(cells, key=len)) > limits.ENTRY_CHARACTERS:
            raise self.grid.error(
                lines[cells.index(longest)],
                f"an entry can have {limits.ENTRY_CHARACTERS} characters at most, and “{longest[:30]}…” has "
                f"{len(longest):,}. Shorten it, or check that this is the right file and column.",
            )
        joined = "".join(cells)
        return [" ".join(cell.split()) for cell in cells] if any(it in joined for it in "\n\t\xa0") else cells

    def _numbers(self, role: str, cells: list[str], lines: list[int]) -> Sequence[float | None]:
        numbers = parse_numbers(cells, self._marks[role])
        for line, text, number in zip(lines, cells, numbers, strict=True) if None in numbers else ():
            if number is None and not is_missing(text):
                problem = f"a {role} that is not a number, as “{text[:30]}”, is left blank."
                self.file_set.note(str(self.grid.error(line, problem)), once=role)
        return numbers

    def _is_total(self, row: list[Any]) -> bool:
        """Tell whether the last row is a total. The word can be a term too, so its number must be the sum."""
        if self.size < 3 or not row or row[0].lower().rstrip(":") not in _TOTALS:
            return False
        return any(
            abs(sum(sum(filter(None, own)) for own in self.column(role)) - 2 * total) <= 0.001 * abs(total)
            for role, total in zip(self.columns, row, strict=True)
            if total and role in NUMBER_ROLES
        )
