"""All that an evaluator's browser is told about a page."""

import hashlib
from typing import Any

from msgspec import json
from msgspec.structs import replace

from comparisons.method.pages.content import ROW, A, B, Item, PageContent

_NO_DETAILS = {"score": None, "frequency": None, "example": ""}


def drop_one_sided_details(page: PageContent) -> PageContent:
    """Remove examples or figures that only one side of a row has, since they would mark its system."""
    rows = []
    for row in page.rows:
        blanks = {}
        if all(row.sides):
            for name, blank in _NO_DETAILS.items():
                a, b = (any(getattr(item, name) != blank for item in side or ()) for side in row.sides)
                if a != b:
                    blanks[name] = blank
        if blanks:
            ours, theirs = ([replace(item, **blanks) for item in side or ()] for side in row.sides)
            row = replace(row, sides=(ours, theirs))
        rows.append(row)
    return replace(page, rows=rows)


class Slots:
    """Converts between targets and slots. Slots run down the left side and then the right, so none follows a system."""

    def __init__(self, packed_targets: bytes, a_left: bool) -> None:
        self.count = len(packed_targets) // ROW.size
        self._shift = 0 if a_left else packed_targets[:: ROW.size].count(A)

    def target(self, slot: int) -> int:
        return (slot + self._shift) % self.count

    def slot(self, target: int) -> int:
        return (target - self._shift) % self.count


def blind(content: PageContent, a_left: bool) -> dict[str, Any]:
    """Give a page as left and right, without ranks or anything else that belongs to a system."""
    order = (A, B) if a_left else (B, A)
    rows = [
        {
            "name": row.name,
            "whole": row.whole,
            "sides": [_shown(row.sides[system]) for system in order],
            "hidden": row.hidden,
            "common": row.common,
        }
        for row in content.rows
    ]
    return {"headword": content.headword, "pos": content.pos, "rows": rows, "hidden": content.hidden}


def fingerprint(content: PageContent, a_left: bool) -> str:
    """Give a short digest of the page as it is shown. Clicks carry it, so that they never land on another page."""
    return hashlib.sha256(json.encode(blind(content, a_left))).hexdigest()[:10]


def _shown(items: list[Item] | None) -> list[list[str]] | None:
    """Give each item as its text, figures and example, less those that are empty at the end."""
    if items is None:
        return None
    shown = [[item.text, _figures(item), item.example] for item in items]
    return [each if each[2] else each[: 1 + bool(each[1])] for each in shown]


def _figures(item: Item) -> str:
    score = "" if item.score is None else f"{item.score:,.3f}"
    frequency = "" if item.frequency is None else f"{item.frequency:,.0f}×"
    return " · ".join(filter(None, [score, frequency]))
