"""The documented layouts of a table with no header: an item, perhaps after a headword and a relation, and numbers."""

from itertools import pairwise

from comparisons.method.output import Kind
from comparisons.readers.columns import BY_PLACE, mostly, no_item, repeats, text_columns
from comparisons.readers.parts_of_speech import is_tag
from evalsite.core.numerals import decimal_mark, parse_numbers
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Roles


def plain_roles(file_set: FileSet, grid: Grid, kind: Kind | None, given: Roles, *, known_tool: bool) -> Roles:
    """Return the roles if a layout accounts for every column, or else ask. A `known_tool` may add numbers."""
    taken = file_set.ignored(grid) | set(given.values()) | ({0} if grid.header[:1] == [""] else set())
    free = [column for column in range(grid.breadth) if column not in taken and grid.sample(column)]
    words = text_columns(grid, taken)
    if len(free) == 3 and len(words) < 2 and kind is not Kind.TERMS and repeats(grid, free[0]):
        words = free[:2] if words in ([], free[:1]) else words  # A thesaurus that starts with numerals.
    words = words or free[:1]  # Years and codes are items too.
    by_place = dict(zip(BY_PLACE.get(len(words), ()), words, strict=False))
    numbers: Roles = {}
    left = [column for column in sorted({*free} - {*words}) if not _place_number(grid, numbers, column)]
    if "headword" in by_place and "frequency" in numbers and "score" not in numbers:
        numbers["score"] = numbers.pop("frequency")
    if not by_place or by_place.keys() & given or not _words_fit(grid, kind, words):
        raise no_item(file_set, grid, numbers | given, words)
    roles = by_place | numbers | given
    if left and not known_tool:
        raise file_set.unsure(grid, roles, f"no header says what {grid.title(left[0])} is.", ignorable=left)
    return roles


def _words_fit(grid: Grid, kind: Kind | None, words: list[int]) -> bool:
    """Tell whether several columns of words can be a headword, perhaps a relation, and an item."""
    if len(words) == 1:
        return True
    if any(mostly(is_tag, grid, column) and repeats(grid, column) for column in words[1:]):
        return False
    if len(words) == 2:  # Beside words that come once each may stand their headwords, tags or whole lists.
        is_other = repeats(grid, words[1]) or mostly(lambda cell: cell.count(" ") > 1, grid, words[1])
        return repeats(grid, words[0]) or not (kind is Kind.TERMS or is_other)
    few_relations = len(set(grid.sample(words[1]))) <= len(set(grid.sample(words[2])))
    return few_relations and (kind is Kind.SKETCH or (kind is None and repeats(grid, words[0])))


def _place_number(grid: Grid, roles: Roles, column: int) -> bool:
    """Take numbers that count up as ranks, other whole ones as frequencies and fractions as scores, once each."""
    cells = grid.sample(column)[:50]
    mark = decimal_mark(cells, counts=any(cell.isdecimal() for cell in cells))
    numbers = [number for number in parse_numbers(cells, mark) if number is not None]
    if not numbers:
        return False
    counts_up = 0 <= numbers[0] <= 1 < len(set(numbers)) and all(
        after in (before + 1, numbers[0]) for before, after in pairwise(numbers)
    )
    role = "score" if not all(map(float.is_integer, numbers)) else "rank" if counts_up else "frequency"
    return roles.setdefault(role, column) == column
