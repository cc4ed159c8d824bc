"""Finding relations of two systems that hold the same items, whatever they are called."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from comparisons.method.pages.content import Pair
from comparisons.method.pages.headwords import Forms
from comparisons.method.pages.index import Index
from comparisons.method.pages.items import distinct

MIN_DICE = 0.3
MIN_SHARED = 2
ENOUGH_HEADWORDS = 1000
"""With many pairs of systems, contents are compared on an even spread of no fewer headwords than this."""

Member = tuple[int, str]
"""A system's position, and the name of one of its relations."""


def best_matches(
    systems: Sequence[Index], shared: Sequence[Forms], pairs: set[Pair], depth: int, match_case: bool
) -> Iterator[tuple[float, Member, Member]]:
    """Give the relations that are each other's single best match within these pairs of systems, with their Dice."""
    spread = shared[:: max(1, min(len(pairs), len(shared) // ENOUGH_HEADWORDS))]
    sizes, overlap = _count_items(systems, spread, pairs, depth, match_case)
    dice = {(a, b): 2 * count / (sizes[a] + sizes[b]) for (a, b), count in overlap.items()}
    rivals: dict[tuple[Member, int], list[float]] = defaultdict(list)
    for (a, b), score in dice.items():
        rivals[a, b[0]].append(score)
        rivals[b, a[0]].append(score)
    for (a, b), score in dice.items():
        alone = all(sum(other >= score for other in rivals[side]) == 1 for side in [(a, b[0]), (b, a[0])])
        if score >= MIN_DICE and overlap[a, b] >= MIN_SHARED and alone:
            yield score, a, b


def _count_items(
    systems: Sequence[Index], shared: Sequence[Forms], pairs: set[Pair], depth: int, match_case: bool
) -> tuple[Counter[Member], Counter[tuple[Member, Member]]]:
    """Count the (headword, item) pairs of each relation, and those that two relations share."""
    sizes: Counter[Member] = Counter()
    overlap: Counter[tuple[Member, Member]] = Counter()
    for forms in shared:
        holders: list[dict[str, list[Member]]] = [defaultdict(list) for _ in systems]
        for position, (system, word) in enumerate(zip(systems, forms, strict=True)):
            for name, place in system.relations(word).items() if word else ():
                keys = distinct(system.lists[place], match_case, depth)
                sizes[position, name] += len(keys)
                for each in keys:
                    holders[position][each].append((position, name))
        for in_a, in_b in ((holders[a], holders[b]) for a, b in pairs):
            overlap.update(
                (a, b) for each in in_a.keys() & in_b.keys() for a in in_a[each] for b in in_b[each]
            )
    return sizes, overlap
