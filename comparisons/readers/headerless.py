"""The documented layouts of a table with no header: an item, perhaps after a headword and a relation, and numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from comparisons.method.output import Kind
from comparisons.readers.columns import BY_PLACE, NAMES, holds_words, no_item
from comparisons.readers.leftovers import HEADING, RULE, not_read, refuse_leftovers, refuse_structure
from comparisons.readers.nested import is_printed
from comparisons.readers.parts_of_speech import is_tag
from evalsite.core.numerals import decimal_mark, parse_numbers
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.header import VALUE, filled
from evalsite.core.reading.options import Question

PLAIN_HEADERS = ("term", "terms", "item", "items")
TOP = Question(
    "top",
    "The top of the list stands apart from the rest. Is it a title or header, or are these entries too?",
    {"title": "A title or header: leave it out", "entries": "Entries like the others"},
)
RUN = Question(
    "headwords",
    "The table has no header. Does each row hold a headword and its neighbours, or each column?",
    {"rows": "Each row: the headwords are on the left", "columns": "Each column: they are at the top"},
)
_COLON = re.compile(r"(?::| [-–])(?: |$)")
_LISTS = re.compile(r"[-–:]\s.*[\t,;|].*[^\W\d]")


def tidy_bare_list(file_set: FileSet, grid: Grid, kind: Kind | None) -> None:
    """Ask about first rows that may be a title, refuse layouts in blocks, and part "river: stream" into two cells."""
    gaps = [place for place, (a, b) in enumerate(pairwise(grid.top), 1) if b[0] > a[0] + 1]
    apart, lines = _rows_apart(file_set, grid, gaps), ["\t".join(cells) for _, cells in grid.top]
    if not file_set.options.columns:  # No answer would mend these.
        refuse_structure(grid.name, "item", lines[apart:], [RULE])
        refuse_structure(grid.name, "item", lines if apart else [], [HEADING])
        is_lone_list = grid.breadth == 1 and not file_set.several and kind in (Kind.THESAURUS, Kind.SKETCH)
        is_indented = any("\t" not in line and below[0] == "\t" for line, below in pairwise(lines))
        if is_indented or (is_lone_list and 1 < len(gaps) < len(lines) / 2):
            raise not_read(grid.name, "blank lines or indents part it into blocks")
    if apart and file_set.ask(f"{grid.name}, at “{lines[0][:60]}”", TOP) == "title":
        file_set.skip_titles(grid, grid.top[:apart])
        del grid.top[:apart]
    if kind in (None, Kind.THESAURUS) and _has_a_column_each(file_set, grid):
        columns = zip_longest(*(cells for _, cells in grid.rows()), fillvalue="")
        grid.replace_rows((number, list(cells)) for number, cells in enumerate(columns, 1) if any(cells))
        grid.unit, grid.width = "column", None
    if kind is not Kind.TERMS and grid.mostly(_COLON.search, 0) and any(_LISTS.search(it) for it in lines):
        grid.edit(lambda _, cells: [[*filter(None, _COLON.split(cells[0].strip(), maxsplit=1)), *cells[1:]]])
        grid.width = None


def _has_a_column_each(file_set: FileSet, grid: Grid) -> bool:
    """Tell whether a block of words has a column, not a row, for each headword. Ask if anything suggests it.

    No list has a gap or repeats a word, so the lists run the way that has fewer of these faults.
    """
    if grid.breadth < 3 or len(grid.top) < 2 or any(map(grid.has_numbers, range(3))):
        return False
    columns = list(zip_longest(*(cells for _, cells in grid.top), fillvalue=""))
    across, down = sum(_is_faulty(cells) for _, cells in grid.top), sum(map(_is_faulty, columns))
    if across > down or (grid.unit == "row" and not down):  # Sheets that are made by hand often run down.
        first_row = " | ".join(grid.top[0][1])[:60]
        return file_set.ask(f"{grid.name}, at “{first_row}”", RUN) == "columns"
    return not down and file_set.offer(RUN) == "columns"


def _is_faulty(cells: Sequence[str]) -> bool:
    """Tell whether the words after a headword have a gap or a repeat."""
    end = max((place for place, cell in enumerate(cells) if cell), default=0)
    return len(set(cells[1:]) - {""}) < end


def _rows_apart(file_set: FileSet, grid: Grid, gaps: list[int]) -> int:
    """Count the first rows that may be no entries: down to a lone header or the only gap, or one unlike the rest."""
    rows, firsts = [cells for _, cells in grid.top], grid.sample(0)
    for place, cells in enumerate(rows[:-1][:4], 1):
        if filled(cells) == 1 and cells[0].lower() in (*PLAIN_HEADERS, "0"):
            return place
    if len(firsts) < 3 or firsts[0] in firsts[1:]:
        return 0
    if len(gaps) == 1 and gaps[0] < min(4, len(rows) - 1):
        return gaps[0]
    runs = list(Counter(firsts[1:]).values())
    capitals = sum(cell[0].isupper() for cell in firsts[1:])
    is_phrase = not grid.delimiter and len(" ".join(rows[0]).split()) > 2
    if file_set.several:  # Among hundreds of lists, some start with a name by chance.
        is_title = is_phrase and not capitals
    else:
        is_title = capitals <= len(rows) // 10 if is_phrase else len(rows) >= 20 and not capitals
    is_header = min(runs[:-1] or runs) >= 3 or (len(rows[0]) > 5 and firsts[0] in NAMES)
    is_data = any(VALUE.search(cell) or cell in grid.sample(c)[1:] for c, cell in enumerate(rows[0][:9]))
    return int((is_header or (is_title and firsts[0][0].isupper())) and not is_data)


def assign_by_place(file_set: FileSet, grid: Grid, kind: Kind | None, *, known_tool: bool) -> None:
    """Give the roles if a layout accounts for every column, or else ask. A `known_tool` may add numbers."""
    is_numbered = grid.header[:1] == [""] and grid.has_numbers(0)  # By pandas or R.
    free = [column for column in grid.free if grid.sample(column) and (column or not is_numbered)]
    words = [column for column in free if holds_words(grid, column)]
    if len(free) == 3 and words in ([], free[:1]) and kind is not Kind.TERMS and grid.repeats(free[0]):
        words = free[:2]  # A thesaurus that starts with numerals.
    words = words or free[:1]  # Years and codes are items too.
    for column in sorted({*free} - {*words}):
        grid.assign(_number_role(grid.sample(column)[:50]), column)
    if words[1:] and all(grid.mostly(is_printed, column) for column in words):
        raise not_read(grid.name, "its cells are printed pairs or lists, with no headwords")
    if kind is Kind.TERMS and len(words) == 2 and grid.repeats(words[0]):
        grid.roles |= {"system": words[:1], "item": words[1:]}
        problem = f"Choose that kind or, if {grid.titles(words[0])} names systems, say so."
        raise file_set.unsure(grid, f"it looks like a thesaurus, not a term list. {problem}")
    roles = BY_PLACE.get(len(words), ())
    if not roles or grid.roles.keys() & roles or not _words_fit(grid, kind, words):
        raise no_item(file_set, grid, words, kind)
    for role, column in zip(roles, words, strict=True):
        grid.assign(role, column)
    if "headword" in roles and "frequency" in grid.roles and "score" not in grid.roles:
        grid.roles["score"] = grid.roles.pop("frequency")
    if not known_tool:
        if left := [column for column in free if column in grid.free]:
            raise file_set.unsure(grid, f"no header says what {grid.titles(left[0])} is.", ignorable=left)
        refuse_leftovers(grid)


def _words_fit(grid: Grid, kind: Kind | None, words: list[int]) -> bool:
    """Tell whether columns of words can be a headword, perhaps a relation, and an item."""
    if any(grid.mostly(is_tag, column) and grid.repeats(column) for column in words[1:]):
        return False
    if len(words) == 2:  # Beside words that come once each may stand their headwords, tags or whole lists.
        is_other = grid.repeats(words[1]) or grid.mostly(lambda cell: cell.count(" ") > 1, words[1])
        return grid.repeats(words[0]) or not (kind is Kind.TERMS or is_other)
    if len(words) == 3:
        few_relations = len(set(grid.sample(words[1]))) <= len(set(grid.sample(words[2])))
        return few_relations and (kind is Kind.SKETCH or (kind is None and grid.repeats(words[0])))
    return True


def _number_role(cells: list[str]) -> str:
    """Take numbers that count up as ranks, other whole ones as frequencies, and fractions as scores."""
    mark = decimal_mark(cells, counts=any(cell.isdecimal() for cell in cells))
    numbers = [number for number in parse_numbers(cells, mark) if number is not None]
    if not all(map(float.is_integer, numbers)):
        return "score"
    counts_up = all(after in (before + 1, numbers[0]) for before, after in pairwise(numbers))
    return "rank" if counts_up and numbers[:2] in ([0, 1], [1, 2]) else "frequency"
