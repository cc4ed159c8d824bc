"""Which pages an evaluator gets, in what order and on which sides, and all that their browser is told."""

import random
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from comparisons.method.pages.content import ROW, A, B, Item, PageContent

_NO_DETAILS = {"score": None, "frequency": None, "example": ""}


class Coverage(NamedTuple):
    evaluators: int = 0
    a_left: int = 0

    @property
    def lean(self) -> int:
        return 2 * self.a_left - self.evaluators


def deal(
    pages: Sequence[int], checks: Sequence[int], coverage: Mapping[int, Coverage], most: int | None, seed: str
) -> list[tuple[int, bool]]:
    """The least-covered pages and every check, shuffled, each with whether A is on the left."""
    chance = random.Random(seed)
    nobody = Coverage()
    chosen = sorted(chance.sample(pages, len(pages)), key=lambda page: coverage.get(page, nobody).evaluators)
    hand = []
    for group in (chosen[:most], list(checks)):
        # Half go each way, and A goes left on the pages where it has stood there least.
        chance.shuffle(group)
        group.sort(key=lambda page: coverage.get(page, nobody).lean)
        half = len(group) // 2
        if len(group) % 2:
            lean = coverage.get(group[half], nobody).lean
            half += lean < 0 or (lean == 0 and chance.random() < 0.5)
        hand += [(page, place < half) for place, page in enumerate(group)]
    chance.shuffle(hand)
    return hand


def drop_one_sided_details(page: PageContent) -> PageContent:
    """Examples or figures on only one side of a row would mark that side's system from page to page."""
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
    """The browser numbers a page's buttons down the left side and then the right, so no number follows a system."""

    def __init__(self, packed_targets: bytes, a_left: bool) -> None:
        self.count = len(packed_targets) // ROW.size
        self._shift = 0 if a_left else packed_targets[:: ROW.size].count(A)

    def target(self, slot: int) -> int:
        return (slot + self._shift) % self.count

    def slot(self, target: int) -> int:
        return (target - self._shift) % self.count


def blind(content: PageContent, a_left: bool) -> dict[str, Any]:
    """A page as left and right, without ranks or anything else that belongs to a system."""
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


def _shown(items: list[Item] | None) -> list[list[str]] | None:
    return (
        None
        if items is None
        else [[item.text, *filter(None, [_figures(item), item.example])] for item in items]
    )


def _figures(item: Item) -> str:
    score = "" if item.score is None else f"{item.score:,.3f}"
    frequency = "" if item.frequency is None else f"{item.frequency:,.0f}×"
    return " · ".join(filter(None, [score, frequency]))
