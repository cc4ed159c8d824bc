"""Choosing an evaluator's next pages, and the side on which each system stands."""

import random
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import product
from math import ceil
from operator import itemgetter
from typing import NamedTuple

from msgspec import Struct

from comparisons.method.pages.content import Pair

MOST_AHEAD = 1


class PageCoverage(Struct, array_like=True, gc=False):
    """How often one page has been dealt."""

    number: int
    pair: Pair
    dealt: int = 0
    lean: int = 0
    """The times that A stood on the left, less the times that it stood on the right."""

    def count(self, a_left: bool, change: int) -> None:
        self.dealt += change
        self.lean += change if a_left else -change


class Offer(NamedTuple):
    """A subject of one round that the evaluator has not seen, with its page for each pair."""

    round: int
    coverage: float
    pages: list[PageCoverage]


class _Option(NamedTuple):
    cost: tuple[bool, int, float]
    offer: int
    page: PageCoverage


class Hand:
    """The pairs that one evaluator has been dealt, and how far each system leans to their left."""

    def __init__(self, dealt: Iterable[tuple[Pair, bool]]) -> None:
        self.pairs: Counter[Pair] = Counter()
        self.leans: Counter[int] = Counter()
        for pair, a_left in dealt:
            self.add(pair, a_left)

    def add(self, pair: Pair, a_left: bool) -> None:
        left, right = pair if a_left else reversed(pair)
        self.pairs[pair] += 1
        self.leans[left] += 1
        self.leans[right] -= 1

    def chance_of_a_left(self, pair: Pair, to_come: int) -> float:
        """Give the chance that evens out the sides over `to_come` pages. Taking turns would give the systems away."""
        lean = (self.leans[pair[0]] - self.leans[pair[1]]) / 2
        return (to_come - lean) / (2 * to_come)


def choose(
    offers: Sequence[Offer], hand: Hand, count: int, turn: int | None, chance: random.Random
) -> list[tuple[PageCoverage, bool]]:
    """Pick `count` pages in order, each with whether A is on the left.

    `offers` come least covered first, and each is taken once at most. The evaluator gets a pair that they
    have had least, on the subject that needs it most. Those who will see every subject have a `turn`, which is
    their row of a Latin square: choosing freely would leave them the wrong pairs for their last pages.
    """
    options = _options(offers, turn)
    systems = len({system for pairs in options.values() for pair in pairs for system in pair})
    left = dict(enumerate(offers))
    chosen = []
    for to_come in range(count, 0, -1):
        best = _best(options[next(iter(left.values())).round], left, hand, chance)
        odds = hand.chance_of_a_left(best[0].page.pair, ceil(2 * to_come / systems))
        option, a_left = _with_side(best, odds, chance)
        del left[option.offer]
        hand.add(option.page.pair, a_left)
        chosen.append((option.page, a_left))
    return chosen


def in_square(pages: list[PageCoverage], column: int) -> list[PageCoverage]:
    """Order a subject's pages as a column of the Latin square: by their pairs, shifted."""
    pages, shift = sorted(pages, key=lambda page: page.pair), column % len(pages)
    return pages[shift:] + pages[:shift]


def _options(offers: Sequence[Offer], turn: int | None) -> dict[int, dict[Pair, list[_Option]]]:
    """List the pages that may be dealt, by round and pair, best first. None is far ahead of its subject's others."""
    found = []
    for place, offer in enumerate(offers):
        fewest = min(page.dealt for page in offer.pages)
        in_turn = None if turn is None else offer.pages[turn % len(offer.pages)]
        found += [
            _Option((page is not in_turn, page.dealt - fewest, offer.coverage), place, page)
            for page in offer.pages
            if page.dealt - fewest <= MOST_AHEAD
        ]
    options: dict[int, dict[Pair, list[_Option]]] = defaultdict(lambda: defaultdict(list))
    for option in sorted(found, key=itemgetter(0)):
        options[offers[option.offer].round][option.page.pair].append(option)
    return options


def _best(
    pairs: dict[Pair, list[_Option]], left: Container[int], hand: Hand, chance: random.Random
) -> list[_Option]:
    """List the equally good options for the next page, which are all of one pair."""
    firsts = filter(None, (next((o for o in options if o.offer in left), None) for options in pairs.values()))
    first = min(firsts, key=lambda option: (hand.pairs[option.page.pair], option.cost, chance.random()))
    best = [o for o in pairs[first.page.pair] if o.cost == first.cost and o.offer in left]
    return chance.sample(best, len(best))


def _with_side(options: list[_Option], odds: float, chance: random.Random) -> tuple[_Option, bool]:
    """Draw a side, and take a page that needs it. The other side is used if only that evens out a page."""
    drawn = chance.random() < odds
    sides = [drawn, not drawn] if 0 < odds < 1 else [drawn]

    def misfit(way: tuple[_Option, bool]) -> tuple[bool, bool, int]:
        option, a_left = way
        lean = option.page.lean if a_left else -option.page.lean
        return lean > 0, a_left != drawn, lean

    return min(product(options, sides), key=misfit)
