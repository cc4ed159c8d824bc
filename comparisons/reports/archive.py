"""A zip to deposit with a paper: settings, checksums of the inputs, the pages shown and the votes. It names nobody."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import Any

import msgspec
from django.template.loader import render_to_string

from comparisons.method.pages.content import Item
from comparisons.models import Comparison, Page
from comparisons.reports import documents, downloads
from comparisons.reports.story import story
from evalsite.core.writing.tables import write_table, write_zip
from evalsite.workspace.database.snapshot import snapshot

# The consent text names the researchers, and a completion code is as good as payment.
PUBLISHED_SETTINGS = ("name", "language", "item_language", "instructions", "practice", "pages_each")
TABLES = ("tally", "pages", "items", "evaluators", "clicks")


def archive(comparison: Comparison) -> Iterator[bytes]:
    with snapshot():
        yield from write_zip(_files(comparison))


def _files(comparison: Comparison) -> Iterator[tuple[str, Iterable[bytes]]]:
    yield (
        "README.txt",
        [render_to_string("comparisons/results/archive.txt", {"comparison": comparison}).encode()],
    )
    yield "methods.txt", [documents.methods_text(comparison).encode()]
    yield "settings.json", [documents.as_json(_settings(comparison))]
    yield "result.json", [documents.as_json(story(comparison, anonymous=True).result)]
    yield "pages-shown.jsonl", map(_shown, comparison.pages.order_by("number").iterator(200))
    for name in TABLES:
        yield f"{name}.csv", write_table(downloads.table(comparison, name, anonymous=True), "csv")


def _settings(comparison: Comparison) -> dict[str, Any]:
    return {
        "evalsite": version("evalsite"),
        "kind": str(comparison.kind),
        "state": str(comparison.state),
        "opened_at": comparison.opened_at,
        **{name: getattr(comparison, name) for name in PUBLISHED_SETTINGS},
        "consent_asked": bool(comparison.consent),
        "questions": comparison.question_list,
        "rules": comparison.rules,
        "preview": comparison.preview,
        "inputs": [
            {"system": letter, "name": name, "files": output.upload.files, "read_with": output.upload.options}
            for letter, name, output in zip("AB", comparison.system_names, comparison.outputs, strict=True)
        ],
    }


def _spelled_out(items: list[Item] | None) -> Any:
    """Items are stored as arrays. A reader of the archive needs their fields' names."""
    return items and [msgspec.structs.asdict(item) for item in items]


def _shown(page: Page) -> bytes:
    rows = [
        {
            "relation": row.name,
            "buttons_on": "relation" if row.whole else "items",
            **{letter: _spelled_out(items) for letter, items in zip("AB", row.sides, strict=True)},
            "hidden": row.hidden,
            "common": row.common,
        }
        for row in page.content.rows
    ]
    found = {"page": page.number, "title": page.title, "check": page.is_check, "rows": rows}
    return msgspec.json.encode(found) + b"\n"
