"""The tables of term extractors and concordancers that are known by their headers."""

from comparisons.method.output import Kind
from comparisons.readers.columns import stated_kind
from comparisons.readers.layout import Layout
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Roles, Row
from evalsite.core.reading.header import Names, header_keys

_COLUMNS = {
    "TermSuite": {
        "item": "pilot lemma lm key gkey groupingkey",
        "lemma": "lemma lm",
        "rank": "rank",
        "score": "spec sp specificity",
        "frequency": "freq f frequency",
    },
    "AntConc": {
        "item": "collocate cluster type",
        "rank": "rank",
        "score": "keynesslikelihood likelihood",
        "frequency": "freqtar freqlr freq",
    },
    "Sketch Engine JSON": {"item": "item str", "score": "score", "frequency": "frq1 frq"},
}


def tool_layout(file_set: FileSet, grid: Grid, given: Roles) -> Layout | None:
    """Return the layout of a known tool's table. Roles that are `given` with an item replace the tool's own."""
    keys = [header_keys(cell)[0] for cell in grid.header]
    if not (tool := _tool(grid, keys)):
        return None
    names, roles = Names(_COLUMNS[tool]), dict(given)
    for role in () if "item" in given else names.roles:
        taken = file_set.ignored(grid) | set(roles.values())
        if (column := names.find(grid.header, role, taken)) is not None:
            roles.setdefault(role, column)
    if "item" not in roles:
        return None
    file_set.preview(grid, roles)
    if tool == "TermSuite":
        _drop_variants(file_set, grid, keys, roles["item"])
    kind = stated_kind(grid, roles) or (None if "headword" in roles else Kind.TERMS)
    return Layout(tool, grid, roles, kind)


def _tool(grid: Grid, keys: list[str]) -> str:
    found = set(keys)
    if found & {"system", "model"}:
        return ""  # Someone has joined several tables.
    if {"#", "type"} <= found and "T" in map(str.upper, grid.sample(keys.index("type"))):
        return "TermSuite"
    counts = found & {"range", "rangetar", "freqtar", "freqlr", "normfreq"}
    if (counts and found & {"type", "collocate", "cluster"}) or keys[:3] == ["type", "pos", "headword"]:
        return "AntConc"
    return "Sketch Engine JSON" if grid.unit == "record" and found & {"frq", "frq1"} else ""


def _drop_variants(file_set: FileSet, grid: Grid, keys: list[str], item: int) -> None:
    types, is_key = keys.index("type"), "".join(keys[item : item + 1]).endswith("key")

    def term(row: Row) -> Row | None:
        line, cells = row
        if "".join(cells[types : types + 1]).strip().upper().startswith("V"):
            file_set.skip(grid, line, "a variant of the term above")
            return None
        if is_key and item < len(cells):  # "na: wind turbine"
            cells[item] = cells[item].split(": ", 1)[-1]
        return row

    grid.edit(term)
