"""How far evaluators agree. The method expects little agreement, so this informs and never decides."""

import numpy as np

from comparisons.method.statistics.arrays import Ints, sums
from comparisons.method.statistics.result import Agreement
from comparisons.method.statistics.votes import Votes


def agreement(votes: Votes) -> Agreement:
    """Measure agreement on which side of a page is better, and on whether a target earns a +, a - or neither."""
    outcomes = [sums(votes.page, np.sign(votes.margins) == sign, votes.targets.pages) for sign in (1, -1, 0)]
    neither = votes.seen_by - votes.liked_by - votes.disliked_by
    return Agreement(alpha(np.array(outcomes)), alpha(np.array([votes.liked_by, votes.disliked_by, neither])))


def alpha(counts: Ints) -> float | None:
    """Give Krippendorff's alpha for nominal values: 1 - observed / expected disagreement.

    `counts[value, unit]` is how many gave that value to that unit. Undefined if no unit was judged twice, or if
    only one value was ever given.
    """
    counts = counts.compress(counts.sum(axis=0) > 1, axis=1)
    by_unit, by_value = counts.sum(axis=0), counts.sum(axis=1)
    total = int(by_value.sum())
    expected = total**2 - int(by_value @ by_value)
    if not expected:
        return None
    observed = ((by_unit**2 - (counts**2).sum(axis=0)) / (by_unit - 1)).sum()
    return float(1 - (total - 1) * observed / expected)
