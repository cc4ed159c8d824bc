"""Why a system won: the items and whole relations that earned or cost it most."""

from dataclasses import dataclass

from comparisons.method.pages.content import A, B, targets
from comparisons.method.statistics.slices import extremes
from comparisons.models import Page
from comparisons.services.counting import Reading

MOST = 5
_LISTS = {
    "Most liked items": (1, False),
    "Most disliked items": (-1, False),
    "Most liked relations": (1, True),
    "Most disliked relations": (-1, True),
}


@dataclass(frozen=True)
class Example:
    text: str
    relation: str
    """Empty if the example is itself a relation."""
    page: Page
    points: int


def examples(reading: Reading) -> dict[str, list[list[Example]]]:
    """Under each heading, A's list and then B's. A heading with nothing under it is left out."""
    votes, all_targets = reading.votes, reading.pages.targets
    chosen = {
        heading: [extremes(votes, system, sign, MOST, whole=whole) for system in (A, B)]
        for heading, (sign, whole) in _LISTS.items()
    }
    places = {int(all_targets.page[target]) for both in chosen.values() for one in both for target in one}
    pages = Page.objects.in_bulk([reading.pages.ids[place] for place in places])

    def example(target: int) -> Example:
        place = all_targets.page[target]
        page = pages[reading.pages.ids[place]]
        _, row, item = list(targets(page.content))[target - all_targets.first[place]]
        return Example(
            item.text if item else row.name, row.name if item else "", page, int(votes.points[target])
        )

    return {
        heading: [list(map(example, one)) for one in both] for heading, both in chosen.items() if any(both)
    }
