"""A layout's rows, checked and gathered into columns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, repeat
from typing import Any, NamedTuple

from comparisons.readers.columns import repeats
from comparisons.readers.layout import Layout
from evalsite.core import limits
from evalsite.core.numerals import decimal_mark, is_missing, is_number, parse_numbers
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Batch, Grid
from evalsite.core.reading.header import mostly_numbers

KEY_ROLES = ("system", "headword", "pos", "relation")
NUMBER_ROLES = ("rank", "score", "frequency")
SHARED_VALUES = 1_300_000
LISTS = 10**6
"""Each list takes as much memory as some ten entries."""
WATCHED_COLUMNS = 4
_TOTALS = {"total", "totals", "sum", "grand total"}

Key = tuple[str, str, str, str]


class Room(NamedTuple):
    """How many more entries and lists an upload may have."""

    entries: int
    lists: int


@dataclass
class Entries:
    """One table's entries in file order."""

    keys: dict[Key, int] = field(default_factory=lambda: defaultdict(count().__next__))
    """The number of each list, in order of first appearance."""
    list_numbers: list[int] = field(default_factory=list)
    columns: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    unused: dict[int, list[Any]] = field(default_factory=dict)
    """The values of unused columns that could split the lists."""
    known: dict[object, object] = field(default_factory=dict)

    def shared(self, values: Sequence[object]) -> Iterator[object]:
        """Give equal values as one object, since words, ranks and counts come again and again."""
        if len(self.known) > SHARED_VALUES:
            self.known.clear()
        return map(self.known.setdefault, values, values)


def gather(file_set: FileSet, layout: Layout, room: Room) -> Entries:
    """Read a table's rows."""
    grid, entries = layout.grid, Entries()
    marks = {role: decimal_mark(layout.sample(role), counts=role == "frequency") for role in NUMBER_ROLES}
    above = dict.fromkeys(KEY_ROLES, "")
    last_line = 0
    entries.unused = {column: [] for column in _few_valued(grid, layout.unused)}
    for batch in grid.batches(layout.roles | {str(column): column for column in entries.unused}):
        batch = _checked(layout, _complete(file_set, layout, batch, above))
        if len(entries.list_numbers) + len(batch.lines) > room.entries:
            raise grid.error(
                batch.lines[room.entries - len(entries.list_numbers)],
                f"an output can have {limits.OUTPUT_ENTRIES:,} entries at most. Export shorter lists, and give "
                "each system in a file of its own.",
            )
        keys = zip(
            *(batch.columns.get(role) or repeat("", len(batch.lines)) for role in KEY_ROLES), strict=True
        )
        entries.list_numbers += map(entries.keys.__getitem__, keys)
        if len(entries.keys) > room.lists:
            raise grid.error(
                batch.lines[-1],
                f"an output can have {LISTS:,} lists at most, one for each headword and relation. "
                "Export fewer headwords.",
            )
        for column, held in entries.unused.items():
            held += entries.shared(batch.columns[str(column)])
        for role in layout.roles.keys() - KEY_ROLES:
            values = (
                _numbers(file_set, layout, batch, role, marks[role]) if role in marks else batch.columns[role]
            )
            entries.columns[role] += values if role == "score" else entries.shared(values)
        last_line = batch.lines[-1] if batch.lines else last_line
    entries.known.clear()
    if _ends_in_a_total(entries):
        file_set.skip(grid, last_line, "the total of the rows above")
        for values in (entries.list_numbers, *entries.columns.values()):
            values.pop()
    return entries


def _few_valued(grid: Grid, columns: list[int]) -> list[int]:
    """Return the columns whose values repeat most at the top, as systems' names would: words first."""
    found = [column for column in columns if grid.sample(column) and repeats(grid, column)]
    return sorted(
        found, key=lambda column: (mostly_numbers(grid.sample(column)), len(set(grid.sample(column))))
    )[:WATCHED_COLUMNS]


def _complete(file_set: FileSet, layout: Layout, batch: Batch, above: dict[str, str]) -> Batch:
    """Fill in headwords and relations that are written once above their items, and drop rows with no item."""
    items = batch.columns["item"]
    if len(batch.columns) > 1 and "# " in "".join(items):  # A comment has a row to itself.
        rows = zip(items, zip(*batch.columns.values(), strict=True), strict=True)
        items[:] = ["" if item.startswith("# ") and "".join(cells) == item else item for item, cells in rows]
    keys = {role: batch.columns[role] for role in KEY_ROLES if role in batch.columns}
    gaps = any("" in column and (above[role] or any(column)) for role, column in keys.items())
    if not gaps and "" not in items:
        above.update((role, column[-1]) for role, column in keys.items())
        return batch
    dropped, heading_role = set(), "relation" if "relation" in keys else "headword"
    for position, item in enumerate(items):
        heading = layout.outline and bool(keys[heading_role][position]) and (not item or is_number(item))
        if heading or not item:
            dropped.add(position)
        if not heading and not item:
            file_set.skip(layout.grid, batch.lines[position], "there is no item")
        new_headword = "headword" in keys and keys["headword"][position] not in ("", above["headword"])
        for role, column in keys.items():
            if column[position] or (new_headword and role != "system"):
                above[role] = column[position]
            column[position] = above[role]
    return batch.without(dropped)


def _checked(layout: Layout, batch: Batch) -> Batch:
    """Refuse overlong entries, and tidy the spaces in the others."""
    for role in ("item", "lemma", *KEY_ROLES):
        column = batch.columns.get(role, [])
        joined = "".join(column)
        if (
            len(joined) > limits.ENTRY_CHARACTERS
            and len(longest := max(column, key=len)) > limits.ENTRY_CHARACTERS
        ):
            raise layout.grid.error(
                batch.lines[column.index(longest)],
                f"an entry can have {limits.ENTRY_CHARACTERS} characters at most, and “{longest[:30]}…” has "
                f"{len(longest):,}. Shorten it, or check that this is the right file and column.",
            )
        if "\n" in joined or "\t" in joined or "\xa0" in joined:
            column[:] = [" ".join(cell.split()) for cell in column]
    if examples := batch.columns.get("example"):
        examples[:] = [example[: limits.ENTRY_CHARACTERS] for example in examples]
    return batch


def _numbers(file_set: FileSet, layout: Layout, batch: Batch, role: str, mark: str) -> list[float | None]:
    cells = batch.columns[role]
    numbers = list(parse_numbers(cells, mark))
    if None in numbers and any(cells):
        for line, text, number in zip(batch.lines, cells, numbers, strict=True):
            if number is None and not is_missing(text):
                place = f"{layout.grid.name}, {layout.grid.unit} {line}"
                file_set.note(
                    f"A {role} that is not a number is left blank, as “{text[:30]}” in {place}.", once=role
                )
                break
    return numbers


def _ends_in_a_total(entries: Entries) -> bool:
    """Tell whether the last entry is a total. The word can be a term too, so its number must be the sum."""
    items = entries.columns["item"]
    if len(items) < 3 or items[-1].lower().rstrip(":") not in _TOTALS:
        return False
    columns = [entries.columns[role] for role in NUMBER_ROLES if role in entries.columns]
    return any(
        column[-1] and abs(sum(filter(None, column[:-1])) - column[-1]) <= 0.001 * abs(column[-1])
        for column in columns
    )
