"""The documented layouts of a table with no header: an item, perhaps after a headword and a relation, and numbers."""

from itertools import pairwise

from comparisons.method.output import Kind
from comparisons.readers.columns import BY_PLACE, repeats, text_columns
from comparisons.readers.parts_of_speech import looks_like_tags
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
    roles = dict(zip(BY_PLACE.get(len(words), ()), words, strict=False))
    left = [column for column in sorted({*free} - {*words}) if not _place_number(grid, roles, column)]
    if "headword" in roles and "frequency" in roles and "score" not in roles:
        roles["score"] = roles.pop("frequency")
    roles = roles | given
    if "item" not in roles or not _words_fit(grid, kind, words):
        raise file_set.unsure(grid, roles, "no header says which column holds the items.", needs="item")
    if left and not known_tool:
        raise file_set.unsure(grid, roles, f"no header says what {grid.title(left[0])} is.", ignorable=left)
    return roles


def _words_fit(grid: Grid, kind: Kind | None, words: list[int]) -> bool:
    """Tell whether several columns of words can be a headword, perhaps a relation, and an item."""
    if len(words) == 1:
        return True
    tags = (grid.sample(column) for column in words[1:] if repeats(grid, column))
    if any(sum(map(looks_like_tags, cells)) > 0.7 * len(cells) for cells in tags):
        return False
    if len(words) == 2:
        return kind is not Kind.TERMS or repeats(grid, words[0])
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
