"""How solid a result is: other ways to count the same votes, and the pull of the left side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from comparisons.method.pages.content import A
from comparisons.method.statistics.arrays import Ints
from comparisons.method.statistics.ratings import fit
from comparisons.method.statistics.result import ChanceRule, Robustness, Sides
from comparisons.method.statistics.verdict import for_other_people
from comparisons.method.statistics.votes import Votes


def robustness(votes: Votes, names: Sequence[str]) -> Robustness:
    """Count the margin of two systems again in other ways. `names` has an entry for each evaluator."""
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
    """Give the margin with each evaluator left out in turn."""
    return int(margins.sum()) - margins


def equal_weight(margins: Ints, points_given: Ints) -> float | None:
    """Average each evaluator's margin as a share of the points that they gave. None if nobody gave any.

    Neither more pages nor more clicks then give anyone a louder voice.
    """
    gave = points_given > 0
    # Rounded, so that shares that cancel exactly make a tie.
    return round(float(np.mean(margins[gave] / points_given[gave])), 12) + 0.0 if gave.any() else None


def counted_once(votes: Votes) -> int:
    """Give the margin if each evaluator's net clicks on a target count as a single + or -."""
    points = (votes.liked_by - votes.disliked_by) * votes.targets.weight
    return int(np.where(votes.targets.system == A, points, -points).sum())


def side_preference(votes: Votes, rule: ChanceRule) -> Sides:
    """Count how often each side scored higher, and test a side's gain by the verdict's rule."""
    side, own = np.where(votes.a_left, 1, -1), votes.by_pair
    for_left = votes.margins * side
    # Less its pair's mean, or a better system that stood left more often would pass for a liking for the left.
    centred = (votes.margins - (own.margin / np.maximum(1, own.cells))[votes.cells.pair]) * side
    (spread,) = fit(replace(votes.cells.as_one_pair(), value=centred)).pairs
    return Sides(
        int((for_left > 0).sum()), int((for_left < 0).sum()), for_other_people(spread, rule).beyond_chance
    )
