"""Would a model have done? Its ratings and its agreement, on the pages that people judged too."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from comparisons.method.statistics.agreement import alpha, button_calls, page_calls
from comparisons.method.statistics.arrays import Floats, Ints, Mask, known, sums
from comparisons.method.statistics.judging_result import Likeness, Placing, Shared
from comparisons.method.statistics.ranking import Ranking, rank
from comparisons.method.statistics.ratings import pairs_of
from comparisons.method.statistics.result import ChanceRule
from comparisons.method.statistics.verdict import for_these_people
from comparisons.method.statistics.votes import Votes


def model_placings(model: Votes, pages: Mask, names: Sequence[str], rule: ChanceRule) -> list[Placing]:
    """Score and rate the systems by a model's votes on these pages."""
    return _placings(
        model, pages, names, rank(model.cells.only(pages[model.page]), rule, test=for_these_people)
    )


def beside(model: Votes, people: Votes, items: Ints, names: Sequence[str], rule: ChanceRule) -> Shared | None:
    """Set a model's votes beside the people's. None if they have no page in common.

    `items` numbers each target's item: in a ranking, two people meet on an item far more often than on a page.
    """
    pages = model.by_page.seen & people.by_page.seen
    if not pages.any():
        return None
    ranking = rank(people.cells.only(pages[people.page]), rule)
    its, theirs = model_placings(model, pages, names, rule), _placings(people, pages, names, ranking)
    rated = all(each.rating is not None for each in (*its, *theirs))
    settled = {pair for pair, decided in zip(pairs_of(len(names)), ranking.decided, strict=True) if decided}
    reversed_pairs = [
        (names[a], names[b])
        for a, b in permutations(range(len(names)), 2)
        if (min(a, b), max(a, b)) in settled and _above(theirs[a], theirs[b]) and not _above(its[a], its[b])
    ]
    buttons = pages[people.targets.page]
    by_page, by_button = page_calls(people)[:, pages], button_calls(people)[:, buttons]
    by_item = np.array([sums(items[buttons], calls, 0) for calls in by_button])
    return Shared(
        pages=int(pages.sum()),
        model=its,
        people=theirs,
        same_verdict=(leaders(its) == leaders(theirs) and not reversed_pairs) if rated else None,
        reversed_pairs=reversed_pairs,
        with_people=_with_people(
            page_calls(model)[:, pages] @ by_page.T, button_calls(model)[:, buttons] @ by_button.T
        ),
        among_people=Likeness(_same_call(by_page), alpha(by_page), alpha(by_item)),
    )


def leaders(placings: Sequence[Placing]) -> list[str]:
    """Name the systems that no other is rated above."""
    return [each.name for each in placings if not any(_above(other, each) for other in placings)]


def furthest_apart(model: Ints, people: Floats, most: int) -> Ints:
    """Find the places where the two point opposite ways, the widest gap first."""
    opposite = np.flatnonzero(model * people < 0)
    return opposite[np.argsort(-np.abs(model - people)[opposite], kind="stable")[:most]]


def _above(one: Placing, other: Placing) -> bool:
    return one.rating is not None and other.rating is not None and one.rating > other.rating


def _placings(votes: Votes, pages: Mask, names: Sequence[str], ranking: Ranking) -> list[Placing]:
    scores = sums(votes.targets.owner, votes.points * pages[votes.targets.page], len(names)).tolist()
    return [
        Placing(name, score, known(spread.mean) if spread.evaluators else None, places)
        for name, score, spread, places in zip(names, scores, ranking.fit.systems, ranking.ranks, strict=True)
    ]


def _same_call(calls: Ints) -> float | None:
    """Give the share of all pairs of people on one unit who made the same call."""
    voters = calls.sum(axis=0)
    pairs = int(voters @ (voters - 1))
    return int((calls * (calls - 1)).sum()) / pairs if pairs else None


def _with_people(pages: Ints, buttons: Ints) -> Likeness:
    """Measure agreement from tables that count the model's calls against each person's."""
    return Likeness(float(np.trace(pages) / pages.sum()), _alpha_of_two(pages), _alpha_of_two(buttons))


def _alpha_of_two(table: Ints) -> float | None:
    """Give alpha with each of the model's calls beside one person's as a unit."""
    one = np.eye(len(table), dtype=np.int64)
    return alpha((one[:, :, None] + one[:, None, :]).reshape(len(table), -1), table.ravel())
