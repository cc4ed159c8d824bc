"""The sheet: every pair of buttons, blind, under an id that a model's vote can name."""

import hashlib
import random
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from comparisons.method.pages.content import A, PageContent, targets

COLUMNS = ("id", "page", "headword", "relation", "side", "item")


class Button(NamedTuple):
    relation: str
    side: str
    item: str
    """For buttons on a whole relation, all of that side's items."""
    example: str
    whole: bool


def buttons(content: PageContent, a_left: bool) -> list[Button]:
    """List a page's pairs of buttons in the order of their slots: down the left side, then down the right."""
    found = [
        Button(
            relation=row.name,
            side="left" if (system == A) == a_left else "right",
            item=item.text if item else "; ".join(each.text for each in row.sides[system] or ()),
            example=item.example if item else "",
            whole=item is None,
        )
        for system, row, item in targets(content)
    ]
    return sorted(found, key=lambda button: button.side)


class Sheet:
    """The sides and ids of one comparison's pages. Neither changes when a round is added."""

    def __init__(self, pages: Iterable[tuple[int, int]], secret: str) -> None:
        """`pages` holds the number and the round of each."""
        rounds = defaultdict(list)
        for number, round in sorted(pages):
            rounds[round].append(number)
        self.a_left: dict[int, bool] = {}
        for round, numbers in rounds.items():
            chance = random.Random(f"{secret}/sheet/{round}")
            chance.shuffle(numbers)
            self.a_left |= {
                number: place % 2 == 0 for place, number in enumerate(numbers, chance.randrange(2))
            }
        # Without a mark of its own, one comparison would accept another's sheet.
        self._mark = hashlib.sha256(f"{secret}/sheet".encode()).hexdigest()[:5]
        self._id = re.compile(rf"p([0-9]{{1,9}})-([1-9][0-9]{{0,8}})-{self._mark}", re.IGNORECASE)

    def id(self, page: int, slot: int) -> str:
        return f"p{page}-{slot + 1}-{self._mark}"

    def place(self, id: str) -> tuple[int, int] | None:
        """Give the page and the slot that an id names, or None if it names no page of this sheet."""
        found = self._id.fullmatch(id)
        return (int(found[1]), int(found[2]) - 1) if found and int(found[1]) in self.a_left else None
