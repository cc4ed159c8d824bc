"""The items and whole relations that earned or cost each system most."""

from dataclasses import dataclass

import numpy as np

from comparisons.method.pages.content import targets
from comparisons.method.statistics.arrays import sums
from comparisons.method.statistics.slices import strongest
from comparisons.models import Page
from comparisons.services.counting import CountedVotes

MOST = 5
MOST_IN_A_RANKING = 3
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


def examples(counted: CountedVotes) -> dict[str, list[list[Example]]]:
    """Give each system's list under each heading. A heading with nothing under it is left out.

    An item's points are summed over all the pages that show it, and it links to the one where it got most.
    """
    votes, found = counted.votes, counted.pages.targets
    first, numbers = counted.pages.items
    points, owner, whole = sums(numbers, votes.points, len(first)), found.owner[first], found.whole[first]
    most = MOST_IN_A_RANKING if counted.scope.is_ranking else MOST
    own = [np.flatnonzero(owner == system) for system in range(len(counted.scope.systems))]
    chosen = {
        heading: [
            items[strongest(sign * points[items] * (whole[items] == is_whole), most)].tolist()
            for items in own
        ]
        for heading, (sign, is_whole) in _LISTS.items()
    }
    wanted = np.zeros(len(first), bool)
    wanted[[item for lists in chosen.values() for items in lists for item in items]] = True
    shown = np.flatnonzero(wanted[numbers])
    shown = shown[np.argsort(votes.points[shown] * np.sign(points[numbers[shown]]), kind="stable")]
    best = dict(zip(numbers[shown].tolist(), shown.tolist(), strict=True))
    pages = Page.objects.in_bulk([counted.pages.ids[found.page[target]] for target in best.values()])

    def example(item: int) -> Example:
        place = found.page[best[item]]
        page = pages[counted.pages.ids[place]]
        target = list(targets(page.content))[best[item] - found.first[place]]
        return Example(target.name, target.row.name if target.item else "", page, int(points[item]))

    return {
        heading: [list(map(example, items)) for items in lists]
        for heading, lists in chosen.items()
        if any(lists)
    }
