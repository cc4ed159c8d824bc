"""How far evaluators agree. The method expects little agreement, so this informs and never decides."""

import numpy as np

from comparisons.method.statistics.arrays import Ints, sums
from comparisons.method.statistics.result import Agreement
from comparisons.method.statistics.votes import Votes


def agreement(votes: Votes, units: Ints | None = None) -> Agreement:
    """Measure agreement on which side of a page is better, and on whether a target earns a +, a - or neither.

    Targets with the same number in `units` are one thing. In a ranking people seldom share a page, but they do see
    the same item against different systems.
    """
    buttons = button_calls(votes)
    if units is not None:
        buttons = np.array([sums(units, calls, 0) for calls in buttons])
    return Agreement(alpha(page_calls(votes)), alpha(buttons))


def page_calls(votes: Votes) -> Ints:
    """Count on each page those who prefer A, those who prefer B, and those who are level."""
    return np.array(
        [sums(votes.page, np.sign(votes.margins) == sign, votes.targets.pages) for sign in (1, -1, 0)]
    )


def button_calls(votes: Votes) -> Ints:
    """Count on each target those who gave it a +, a - and neither."""
    return np.array([votes.liked_by, votes.disliked_by, votes.seen_by - votes.liked_by - votes.disliked_by])


def alpha(counts: Ints, times: Ints | int = 1) -> float | None:
    """Give Krippendorff's alpha for nominal values: 1 - observed / expected disagreement.

    `counts[value, unit]` is how many gave that value to that unit, and `times` how often each unit occurs.
    Undefined if no unit was judged twice, or if only one value was ever given.
    """
    by_unit = counts.sum(axis=0)
    times = times * (by_unit > 1)
    by_value = counts @ times
    total = int(by_value.sum())
    expected = total**2 - int(by_value @ by_value)
    if not expected:
        return None
    observed = (by_unit**2 - (counts**2).sum(axis=0)) / np.maximum(1, by_unit - 1) @ times
    return float(1 - (total - 1) * observed / expected)
