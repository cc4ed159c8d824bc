"""How solid a result is: other ways to count the same votes, and the pull of the left side."""

from collections.abc import Sequence

import numpy as np

from comparisons.method.pages.content import A
from comparisons.method.statistics.result import Robustness, Sides
from comparisons.method.statistics.verdict import for_other_people, spread
from comparisons.method.statistics.votes import Ints, Votes


def robustness(votes: Votes, names: Sequence[str]) -> Robustness:
    """`names` has one entry for each evaluator."""
    each = votes.by_evaluator
    present = np.flatnonzero(each.seen)
    without = without_each(each.margin[present])
    changed = np.sign(without) != np.sign(each.margin.sum())
    several = len(present) > 1
    return Robustness(
        without_one=(int(without.min()), int(without.max())) if several else None,
        decisive=[names[evaluator] for evaluator in present[changed]] if several else [],
        equal_weight=equal_weight(each.margin, votes.points_given),
        counted_once=counted_once(votes),
        largest_share=float(each.clicks.max() / each.clicks.sum()) if each.clicks.any() else None,
    )


def without_each(margins: Ints) -> Ints:
    """The margin with each evaluator left out in turn."""
    return int(margins.sum()) - margins


def equal_weight(margins: Ints, points_given: Ints) -> float | None:
    """The mean of each evaluator's margin as a share of the points that they gave. None if nobody gave any.

    Neither more pages nor more clicks then give anyone a louder voice.
    """
    gave = points_given > 0
    # Rounded, so that shares that cancel exactly make a tie.
    return round(float(np.mean(margins[gave] / points_given[gave])), 12) + 0.0 if gave.any() else None


def counted_once(votes: Votes) -> int:
    """The margin if each evaluator's net clicks on a target count as a single + or -."""
    points = (votes.liked_by - votes.disliked_by) * votes.targets.weight
    return int(np.where(votes.targets.system == A, points, -points).sum())


def side_preference(votes: Votes) -> Sides:
    """How often each side scored higher, and whether a side's gain is more than chance, by the verdict's rule."""
    side = np.where(votes.a_left, 1, -1)
    for_left = votes.margins * side
    # Less the mean cell, or a better system that stood left more often would pass for a liking for the left.
    centred = (votes.margins * len(side) - votes.margins.sum()) * side
    chance = for_other_people(spread(votes.evaluator, votes.page, centred))
    return Sides(int((for_left > 0).sum()), int((for_left < 0).sum()), chance.beyond_chance)
