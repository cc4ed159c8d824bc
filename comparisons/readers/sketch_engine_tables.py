"""Sketch Engine's CSV and XLSX exports: a frame that names the corpus, then a table."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from comparisons.readers.layout import Layout
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.header import filled

FORMAT = "Sketch Engine table"
_FRAME = re.compile(
    r"(method name|(?:focus |ref(?:erence)?[ _.]*)?(?:sub)?corpus|concordance size|query)(?::\s*(.*))?",
    re.I | re.S,
)


def take_frame(layout: Layout) -> None:
    """Move any frame out of the rows and into the layout, with the row that names a thesaurus's headword."""
    grid = layout.grid
    keys, values = zip(*(_frame_entry(cells) for _, cells in grid.top[:20]), ("", ""), strict=True)
    start = keys.index("corpus") if "corpus" in keys[:10] else -2
    # Two headwords and their neighbours could look the same, were it not for the dash.
    if (
        start >= 0
        and keys[start + 1] == "subcorpus"
        and (filled(grid.top[start][1]) < 3 or values[start + 1] == "-")
    ):
        del grid.top[: keys.index("", start)]
        grid.format, layout.corpora = FORMAT, [values[start]]
        if grid.delimiter:
            grid.edit(lambda _, cells: [[cell.replace("''", "'") for cell in cells]])
    if len(grid.top) > 1 and filled(grid.top[1][1]) > 2:
        word, number, pos, *rest = [*grid.top[0][1], "", ""]  # As in "phone",0,"-n".
        is_marked = re.fullmatch(r"-[a-z]", pos) or (grid.format == FORMAT and not pos and number == "0")
        if word and is_number(number) and is_marked and not any(rest):
            del grid.top[0]
            grid.format, layout.headword, layout.pos = FORMAT, word, pos


def _frame_entry(cells: list[str]) -> tuple[str, str]:
    found = _FRAME.fullmatch(cells[0])
    if not found or any(map(is_number, cells[2:])):
        return "", ""
    key, value = found[1].lower(), found[2] or next(filter(None, cells[1:]), "")
    is_a_term = is_number(value) and key != "concordance size"
    return ("", "") if is_a_term or (not value and len(cells) == 1 and found[2] is None) else (key, value)


def _is_word(cell: str) -> bool:
    return bool(cell) and not is_number(cell)


def head_old_sketch(grid: Grid) -> None:
    """Give the newer header to an old sketch, which has none and indents collocates below their relation."""
    starts = [next(column for column, cell in enumerate(cells) if cell) for _, cells in grid.top]
    indent = max(starts, default=0)
    if 0 < indent < 4 and not any(map(_is_word, grid.top[0][1][indent:])):
        grid.header = [""] * indent + ["Collocate", "Freq", "Score"]
        named = [column for column in range(indent) if any(map(_is_word, grid.sample(column)))]
        for column, name in zip(reversed(named), ("Gramrel", "Keyword"), strict=False):
            grid.header[column] = name


def finish(file_set: FileSet, grid: Grid) -> None:
    """Mend what is peculiar to these exports, once the columns have their roles."""
    grid.free = {}
    shared = set(grid.sample("headword")) & set(grid.sample("item"))
    if grid.keys[:1] == ["inputlemma"] and len(shared) > len(grid.top) / 2:
        del grid.roles["headword"]  # The thesaurus in XLSX fills it with the neighbour.
    if "relation" in grid.roles:
        _fill_in_relations(file_set, grid)


def _fill_in_relations(file_set: FileSet, grid: Grid) -> None:
    """Move each relation from its own row to the rows below. A group, which has no score, lists no collocates."""
    [relation], [item] = grid.roles["relation"], grid.roles["item"]
    heading: list[str] = []

    def is_heading(cells: list[str]) -> bool:
        return any(cells[:item]) and not any(map(_is_word, cells[item : item + 1]))

    def fill(line: int, cells: list[str]) -> Iterator[list[str]]:
        if is_heading(cells):
            heading[:] = cells
        elif has_scores and filled(heading[relation:]) < 3:
            file_set.skip(grid.name, "a relation in a group, not a collocate", line)
        else:
            yield [own or above for own, above in zip_longest(cells, heading[: relation + 1], fillvalue="")]

    has_scores = any(is_heading(cells) and filled(cells[relation:]) > 2 for _, cells in grid.top)
    if relation < item and is_heading(grid.top[0][1]):
        grid.edit(fill)
