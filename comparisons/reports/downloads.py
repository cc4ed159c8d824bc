"""Results and downloads, for the pages, the API and the command line.

Importing this is cheap: NumPy, SciPy and matplotlib load when a function first needs them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from comparisons.method.statistics.result import Result
from comparisons.models import Comparison
from comparisons.services.scope import Scope
from evalsite.core.errors import InputError
from evalsite.core.writing.tables import Table, write_table
from evalsite.workspace.database.snapshot import snapshot

TABLES = (
    "tally",
    "pages",
    "items",
    "evaluators",
    "clicks",
    "relations",
    "comments",
    "systems",
    "strata",
    "sheet",
    "models",
)
TABLE_FORMATS = ("csv", "xlsx", "json")
FIGURES = tuple(
    f"figure-{name}" for name in ("margin", "ratings", "pages", "relations", "bands", "evaluators", "answers")
)
FIGURE_FORMATS = ("svg", "pdf", "png")
DOWNLOADS: dict[str, tuple[str, ...]] = {
    "result": ("json",),
    **dict.fromkeys(TABLES, TABLE_FORMATS),
    **dict.fromkeys(FIGURES, FIGURE_FORMATS),
    "latex": ("tex",),
    "methods": ("txt",),
    "report": ("html",),
    "archive": ("zip",),
}
"""Each download's formats, the usual one first."""
FORMATS = list(dict.fromkeys(format for formats in DOWNLOADS.values() for format in formats))


@dataclass(frozen=True)
class Download:
    chunks: Iterator[bytes]
    name: str
    format: str


def result(comparison: Comparison) -> Result:
    """Work out the result as the researcher sees it."""
    from comparisons.reports.findings import findings

    return findings(Scope(_opened(comparison))).result


def table(comparison: Comparison, name: str) -> Table:
    """Give one of `TABLES`. Its rows can be gone through once."""
    from comparisons.reports import tables

    if name not in TABLES:
        raise InputError(f"There is no table “{name}”. Choose from {', '.join(TABLES)}.")
    return tables.table(Scope(_opened(comparison)), name)


def all_tallies() -> Table:
    """Give the tally of everyone's opened comparisons, a row a pair. The caller checks that an admin is asking."""
    from comparisons.reports.tallies import tally_columns, tally_rows
    from comparisons.services.counting import count_votes

    opened = Comparison.objects.exclude(state=Comparison.State.DRAFT).order_by("pk")
    with snapshot():
        rows = [
            row | {"owner": each.owner.username if each.owner else ""}
            for each in opened.select_related("owner").prefetch_related("systems")
            for row in tally_rows(count_votes(Scope(each)))
        ]
    columns = tally_columns(rows, "owner")
    return Table("tallies", columns, [[row[name] for name in columns] for row in rows])


def download(comparison: Comparison, name: str, format: str = "", *, spreadsheet: bool = True) -> Download:
    """Start any of `DOWNLOADS`. What cannot be given is refused here, before the first chunk."""
    if name not in DOWNLOADS:
        raise InputError(f"There is no download “{name}”. Choose from {', '.join(DOWNLOADS)}.")
    format = format or DOWNLOADS[name][0]
    if format not in DOWNLOADS[name]:
        raise InputError(f"“{name}” comes as {', '.join(DOWNLOADS[name])}, not as {format}.")
    _opened(comparison)
    if name in TABLES:
        chunks = _table_chunks(comparison, name, format, spreadsheet)
    elif name == "archive":
        from comparisons.reports.archive import archive

        chunks = archive(comparison)
    else:
        chunks = iter([_document(comparison, name, format)])
    return Download(chunks, f"{comparison.name} {name}", format)


def _table_chunks(comparison: Comparison, name: str, format: str, spreadsheet: bool) -> Iterator[bytes]:
    # Held by the outermost generator, so that closing an abandoned download ends the transaction.
    with snapshot():
        yield from write_table(table(comparison, name), format, spreadsheet=spreadsheet)


def _document(comparison: Comparison, name: str, format: str) -> bytes:
    from comparisons.reports import documents

    if name == "result":
        return documents.as_json(result(comparison))
    if name in FIGURES:
        return documents.picture(documents.chart(Scope(comparison), name.removeprefix("figure-")), format)
    return documents.WRITERS[name](comparison).encode()


def _opened(comparison: Comparison) -> Comparison:
    if comparison.is_draft:
        raise InputError(f"Comparison {comparison.pk} is a draft, so it has no results. Open voting first.")
    return comparison
