"""What a researcher should know about the pages before anyone votes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from comparisons.method.pages.content import PageContent
from comparisons.method.pages.diff import Selection

BUTTON_IMBALANCE = 1.2
EXAMPLES = 5
GIVEAWAY_GAP = 0.3
GIVEAWAY_MIN_ITEMS = 10
SECONDS_A_PAGE = 5
SECONDS_AN_ITEM = 1.5

_TRAITS: dict[str, Callable[[str], bool]] = {
    "have several words": lambda text: " " in text,
    "are capitalised": lambda text: text[:1].isupper(),
}


@dataclass
class SystemPreview:
    items: int
    """Those that differ."""
    item_buttons: int
    relation_buttons: int
    near_misses: int
    examples: list[str]

    @property
    def share_with_buttons(self) -> float | None:
        return self.item_buttons / self.items if self.items else None


@dataclass
class Preview:
    account: Selection
    pages: int
    systems: tuple[SystemPreview, SystemPreview]
    warnings: list[str]

    @property
    def differences(self) -> int:
        return sum(system.items for system in self.systems)

    @property
    def minutes(self) -> int:
        """A rough guess at one evaluator's time for every page."""
        return max(1, round((SECONDS_A_PAGE * self.pages + SECONDS_AN_ITEM * self.differences) / 60))


def preview(pages: list[PageContent], account: Selection) -> Preview:
    rows = [row for page in pages for row in page.rows]
    texts = [[item.text for row in rows for item in row.sides[system] or ()] for system in (0, 1)]
    a, b = (
        SystemPreview(
            items=len(texts[system]),
            item_buttons=sum(len(row.sides[system] or ()) for row in rows if not row.whole),
            relation_buttons=sum(row.whole and row.sides[system] is not None for row in rows),
            near_misses=account.near_misses[system],
            examples=texts[system][:EXAMPLES],
        )
        for system in (0, 1)
    )
    return Preview(account, len(pages), (a, b), [*_depth(account), *_imbalance(a, b), *_giveaways(texts)])


def _depth(account: Selection) -> Iterator[str]:
    if account.depth_dropped:
        yield (
            f"The depth is {account.depth:,}, because one system's longest list is that long. "
            "Otherwise the size of an export would pass for a difference between the systems."
        )


def _imbalance(a: SystemPreview, b: SystemPreview) -> Iterator[str]:
    for more, fewer, name in [(a, b, "A"), (b, a, "B")]:
        if more.item_buttons > BUTTON_IMBALANCE * fewer.item_buttons:
            yield (
                f"System {name} has over 20% more item buttons ({more.item_buttons:,} against {fewer.item_buttons:,}), "
                "so evaluators who only click + will favour it. A smaller depth may even them out."
            )


def _giveaways(texts: list[list[str]]) -> Iterator[str]:
    if min(map(len, texts)) < GIVEAWAY_MIN_ITEMS:
        return
    for trait, has_trait in _TRAITS.items():
        a, b = (sum(map(has_trait, each)) / len(each) for each in texts)
        if abs(a - b) >= GIVEAWAY_GAP:
            yield (
                f"{a:.0%} of system A's items {trait}, against {b:.0%} of B's. "
                "Evaluators may learn to tell the sides apart."
            )
