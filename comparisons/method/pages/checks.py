"""Attention checks: pages like the rest, with sound items as side A and planted ones as side B."""

import random
from collections.abc import Sequence

from msgspec.structs import replace

from comparisons.method.pages.blinding import drop_one_sided_details
from comparisons.method.pages.content import Item, PageContent, Row
from comparisons.method.pages.items import key

DONORS_TRIED = 20


def make_checks(pages: Sequence[PageContent], count: int, seed: int) -> list[PageContent]:
    """Make up to `count` checks, each from a different page. A and B take turns to supply the sound side."""
    chance = random.Random(seed)
    chosen = chance.sample(pages, min(count, len(pages)))
    return [_check(page, number % 2, pages, chance) for number, page in enumerate(chosen)]


def model_page(pages: Sequence[PageContent]) -> PageContent:
    """Choose the page that stands for a subject's pairs when checks are made, whatever the order of upload."""
    turned = [
        replace(page, rows=[replace(row, sides=row.sides[::-1]) for row in page.rows]) for page in pages
    ]
    return min(
        [*pages, *turned],
        key=lambda page: [[item.text for item in side or ()] for row in page.rows for side in row.sides],
    )


def passed(margin: int) -> bool:
    """Tell whether a check was passed, which it is by preferring the sound side."""
    return margin > 0


def _check(
    page: PageContent, system: int, pages: Sequence[PageContent], chance: random.Random
) -> PageContent:
    donor = _unrelated_items(page, pages, chance) if page.headword else []
    rows: list[Row] = []
    for row in page.rows:
        sound = row.sides[system] or row.sides[1 - system] or []
        taken, donor = donor[: len(sound)], donor[len(sound) :]
        planted = taken + [_broken(item, chance) for item in sound[len(taken) :]]
        chance.shuffle(planted)
        # Scores keep their descending order, so that nothing but the words marks the planted side.
        dressed = [
            replace(ours, text=p.text, example=p.example) for ours, p in zip(sound, planted, strict=True)
        ]
        rows.append(replace(row, sides=(sound, dressed)))
    return drop_one_sided_details(replace(page, rows=rows))


def _items(page: PageContent) -> dict[str, Item]:
    return {key(item.text): item for item in page.items()}


def _unrelated_items(page: PageContent, pages: Sequence[PageContent], chance: random.Random) -> list[Item]:
    """Collect the items of other headwords that share no item with this one."""
    own = _items(page).keys() | {key(page.headword)}
    found: dict[str, Item] = {}
    for other in chance.sample(pages, min(DONORS_TRIED, len(pages))):
        items = _items(other)
        if own.isdisjoint(items) and key(other.headword) not in own:
            found |= items
    return list(found.values())


def _broken(item: Item, chance: random.Random) -> Item:
    letters = chance.sample(item.text, len(item.text))
    letters.insert(chance.randint(0, len(letters)), chance.choice(["#", "%", "&&", "0"]))
    return replace(item, text=" ".join("".join(letters).split()), example="")
