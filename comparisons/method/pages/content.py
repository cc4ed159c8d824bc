"""What one page holds, and which of its parts have buttons. Wherever there are two of something, A's is first."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

A, B = 0, 1
ITEM_POINTS = 1
RELATION_POINTS = 2

Pair = tuple[int, int]
"""Two systems' positions, the earlier first."""

ROW = struct.Struct("<4i")
"""For a target: system, weight, relation, and rank, which is 0 for a whole relation.

For a target with a click that stands: its place, plus, minus, and points (the capped net count times the weight).
"""


class Item(Struct, array_like=True, omit_defaults=True, gc=False):
    text: str
    rank: int
    score: float | None = None
    frequency: float | None = None
    example: str = ""


class Row(Struct, gc=False):
    relation: int
    """Its place in the comparison's pairing."""
    name: str
    sides: tuple[list[Item] | None, list[Item] | None]
    """The items that differ, or None for a system that lacks the relation."""
    whole: bool
    """Whether the buttons are on each side as a whole, not on its items."""
    hidden: int
    common: list[str]
    """The hidden items, if the researcher lets evaluators see them."""


class PageContent(Struct, gc=False):
    headword: str
    pos: str
    rows: list[Row]
    hidden: int
    """Common items, with those of relations that do not differ and so have no row."""

    def items(self, *sides: int) -> list[Item]:
        """List the items that differ, row by row: those of the given sides, or of both."""
        return [item for row in self.rows for side in sides or (A, B) for item in row.sides[side] or ()]


class Target(NamedTuple):
    """Something with a pair of buttons: an item, or one side of a relation if `item` is None."""

    system: int
    row: Row
    item: Item | None

    @property
    def points(self) -> int:
        return ITEM_POINTS if self.item else RELATION_POINTS

    @property
    def name(self) -> str:
        """Its item's text, or its relation's name."""
        return self.item.text if self.item else self.row.name

    @property
    def item_text(self) -> str:
        """Its item's text, which is empty for a whole relation."""
        return self.item.text if self.item else ""


def targets(content: PageContent) -> Iterator[Target]:
    """Yield A's targets from the top, then B's. Stored clicks name a target by its place in this order."""
    for system in (A, B):
        for row in content.rows:
            items = row.sides[system]
            if items is not None:
                yield from (
                    [Target(system, row, None)] if row.whole else (Target(system, row, i) for i in items)
                )


def pack_targets(content: PageContent) -> bytes:
    return b"".join(
        ROW.pack(target.system, target.points, target.row.relation, target.item.rank if target.item else 0)
        for target in targets(content)
    )
