"""Where the margin comes from: relations, bands of rank, groups of evaluators and single items."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np

from comparisons.method.statistics.result import Group, Slice, Split
from comparisons.method.statistics.votes import Ints, Totals, Votes, sums

MOST_BANDS = 10


def split(totals: Totals) -> Split:
    margins = totals.margin[totals.seen]
    return Split(int((margins > 0).sum()), int((margins < 0).sum()), int((margins == 0).sum()))


def by_relation(votes: Votes, names: Sequence[str]) -> list[Slice]:
    return _slices(votes, votes.targets.relation, names)


def by_band(votes: Votes) -> list[Slice]:
    """An item counts in the band of its rank in its own system's list."""
    deepest = int(votes.targets.rank.max())
    width = band_width(deepest)
    spans = [(first, min(deepest, first + width - 1)) for first in range(1, deepest + 1, width)]
    names = [f"{first:,}–{last:,}" if last > first else f"{first:,}" for first, last in spans]
    return _slices(votes, (votes.targets.rank - 1) // width, names)


def band_width(deepest: int) -> int:
    """The smallest round width that makes at most `MOST_BANDS` bands."""
    widths = (int(digit * 10**power) for power in count() for digit in (1, 2, 5))
    return next(width for width in widths if width * MOST_BANDS >= deepest)


def _slices(votes: Votes, groups: Ints, names: Sequence[str]) -> list[Slice]:
    """A slice for each group that has any buttons."""
    scores = sums(2 * groups + votes.targets.system, votes.points, 2 * len(names)).reshape(-1, 2).tolist()
    sizes = np.bincount(groups, minlength=len(names))
    return [Slice(name, a, b, a - b) for name, (a, b), size in zip(names, scores, sizes, strict=True) if size]


def by_answer(votes: Votes, answers: Sequence[Mapping[str, str]]) -> list[Group]:
    """`answers` has an entry for each evaluator. Spacing and case aside, the same answer makes one group."""
    members: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for evaluator in np.flatnonzero(votes.by_evaluator.seen).tolist():
        for question, answer in answers[evaluator].items():
            if answer.strip():
                members[question][" ".join(answer.casefold().split())].append(evaluator)
    cells, margins = votes.by_evaluator.cells.tolist(), votes.by_evaluator.margin.tolist()
    groups = []
    for question, by_text in members.items():
        for people in sorted(by_text.values(), key=len, reverse=True):
            size, margin = sum(cells[each] for each in people), sum(margins[each] for each in people)
            answer = answers[people[0]][question].strip()
            groups.append(Group(question, answer, len(people), size, margin, margin / size))
    return groups


def extremes(votes: Votes, system: int, sign: int, most: int, *, whole: bool) -> list[int]:
    """A system's most liked (`sign` 1) or most disliked (-1) items or whole relations, as targets."""
    liked = votes.points > 0 if sign > 0 else votes.points < 0
    found = np.flatnonzero(liked & (votes.targets.system == system) & (votes.targets.whole == whole))
    strength = sign * votes.points[found]
    if len(found) > most:
        strong = strength >= np.partition(strength, -most)[-most]
        found, strength = found[strong], strength[strong]
    return [int(target) for target in found[np.argsort(-strength, kind="stable")[:most]]]
