"""A zip to deposit with a paper: settings, checksums of the inputs, the pages shown and the votes. It names nobody."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from operator import itemgetter
from typing import Any

import msgspec
from django.template.loader import render_to_string

from comparisons.method.pages.content import Item
from comparisons.method.pages.rules import LETTERS
from comparisons.models import Comparison, Page
from comparisons.reports import documents, tables
from comparisons.reports.findings import findings
from comparisons.services.scope import Scope
from evalsite.core.writing.tables import Table, write_table, write_zip
from evalsite.workspace.database.snapshot import snapshot

# What is published is listed, so that a new setting stays out until someone has thought about it. Any text that the
# researcher typed may name a person, and so may the name of a file or of a column.
PUBLISHED_SETTINGS = ("name", "language", "practice", "pages_each")
PUBLISHED_RULES = (
    *("depth", "threshold", "match_case", "sample_size", "seed"),
    *("show_common", "show_scores", "show_examples", "checks", "click_cap"),
)
PUBLISHED_SELECTION = ("depth", "pairing", "shared", "only", "not_sampled", "identical", "hidden", "strata")
TABLES = ("tally", "systems", "pages", "items", "evaluators", "clicks")


def archive(comparison: Comparison) -> Iterator[bytes]:
    with snapshot():
        yield from write_zip(_files(comparison))


def _files(comparison: Comparison) -> Iterator[tuple[str, Iterable[bytes]]]:
    scope = Scope(comparison, anonymous=True)
    systems = list(zip(LETTERS, scope.systems, strict=False))
    context = {"comparison": comparison, "systems": systems, "is_ranking": scope.is_ranking}
    yield "README.txt", [render_to_string("comparisons/results/archive.txt", context).encode()]
    yield "methods.txt", [documents.methods_text(comparison).encode()]
    yield "settings.json", [documents.as_json(_settings(comparison, systems))]
    yield "result.json", [documents.as_json(findings(scope).result)]
    yield "pages-shown.jsonl", map(_shown, comparison.pages.order_by("number").iterator(200))
    for name in (*TABLES, *["models"] * comparison.judges.exists()):
        yield f"{name}.csv", write_table(_untimed(tables.table(scope, name)), "csv")


def _untimed(table: Table) -> Table:
    """Drop the clicks' times: anyone who knows when a colleague voted could pick out their votes."""
    kept = itemgetter(*(place for place, name in enumerate(table.columns) if name != "time"))
    return Table(table.name, kept(table.columns), map(kept, table.rows))


def _settings(comparison: Comparison, systems: list[tuple[str, str]]) -> dict[str, Any]:
    rules, preview = comparison.rules, comparison.preview
    assert preview, "Only a draft has none."
    return {
        "evalsite": version("evalsite"),
        "kind": str(comparison.kind),
        "state": str(comparison.state),
        "opened_at": comparison.opened_at,
        **_fields(comparison, PUBLISHED_SETTINGS),
        "own_instructions": bool(comparison.instructions),
        "consent_asked": bool(comparison.consent),
        "questions_asked": len(comparison.question_list),
        "rules": _fields(rules, PUBLISHED_RULES) | {"headwords_listed": len(rules.headwords)},
        "preview": {
            "account": _fields(preview.account, PUBLISHED_SELECTION),
            **_fields(preview, ("pages", "systems", "pairs")),
        },
        "inputs": [
            {
                "system": system,
                "name": name,
                "files": [{"size": file["size"], "sha256": file["sha256"]} for file in output.upload.files],
            }
            for (system, name), output in zip(systems, comparison.outputs, strict=False)
        ],
    }


def _fields(source: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


def _spelled_out(items: list[Item] | None) -> Any:
    """Give items their fields' names, since they are stored as arrays."""
    return items and [msgspec.structs.asdict(item) for item in items]


def _shown(page: Page) -> bytes:
    rows = [
        {
            "relation": row.name,
            "buttons_on": "relation" if row.whole else "items",
            **{side: _spelled_out(items) for side, items in zip("AB", row.sides, strict=True)},
            "hidden": row.hidden,
            "common": row.common,
        }
        for row in page.content.rows
    ]
    found = {"page": page.number, "title": page.title, "check": page.is_check, "rows": rows}
    if not page.is_check:
        found |= {"A": LETTERS[page.system_a], "B": LETTERS[page.system_b], "round": page.round}
    return msgspec.json.encode(found) + b"\n"
