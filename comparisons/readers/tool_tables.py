"""The tables of term extractors and concordancers that are known by their headers."""

from collections.abc import Iterator

from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.names import Names

_COLUMNS = {
    "TermSuite": {
        "item": "pilot | lemma lm | key gkey groupingkey",
        "lemma": "lemma lm",
        "rank": "rank",
        "score": "spec sp specificity",
        "frequency": "freq f frequency",
    },
    "AntConc": {
        "item": "collocate | cluster | type",
        "rank": "rank",
        "score": "keynesslikelihood likelihood",
        "frequency": "freqtar | freqlr | freq",
    },
    "Sketch Engine JSON": {"item": "item | str", "score": "score", "frequency": "frq1 | frq"},
}


def assign_by_tool(file_set: FileSet, grid: Grid) -> bool:
    """Tell whether the table is a known tool's and, unless the user named the item, give the tool's roles."""
    if not (tool := _tool(grid)):
        return False
    if "item" not in grid.roles:
        file_set.assign_by_name(grid, Names(_COLUMNS[tool]), *_COLUMNS[tool])
    if "item" not in grid.roles:
        return False
    grid.format, grid.free = tool, {}
    if tool == "TermSuite":
        _drop_variants(file_set, grid)
    return True


def _tool(grid: Grid) -> str:
    keys = set(grid.keys)
    if keys & {"system", "model"}:
        return ""  # Someone has joined several tables.
    if {"#", "type"} <= keys and "T" in map(str.upper, grid.sample(grid.keys.index("type"))):
        return "TermSuite"
    counts = keys & {"range", "rangetar", "freqtar", "freqlr", "normfreq"}
    if (counts and keys & {"type", "collocate", "cluster"}) or grid.keys[:3] == ["type", "pos", "headword"]:
        return "AntConc"
    return "Sketch Engine JSON" if grid.unit == "record" and keys & {"frq", "frq1"} else ""


def _drop_variants(file_set: FileSet, grid: Grid) -> None:
    types, [item] = grid.keys.index("type"), grid.roles["item"]
    is_key = "".join(grid.keys[item : item + 1]).endswith("key")  # As in "na: wind turbine".

    def term(line: int, cells: list[str]) -> Iterator[list[str]]:
        if "".join(cells[types : types + 1]).strip().upper().startswith("V"):
            file_set.skip(grid.name, "a variant of the term above", line)
        else:
            yield [cell.split(": ", 1)[-1] for cell in cells] if is_key else cells

    grid.edit(term)
