"""Where the margin of two systems comes from: relations, bands of rank and groups of evaluators."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

import numpy as np

from comparisons.method.statistics.arrays import Ints, sums
from comparisons.method.statistics.result import Group, Slice, Split
from comparisons.method.statistics.votes import Targets, Totals, Votes
from evalsite.core.wording import whole_range

MOST_BANDS = 10


def split(totals: Totals) -> Split:
    margins = totals.margin[totals.seen]
    return Split(int((margins > 0).sum()), int((margins < 0).sum()), int((margins == 0).sum()))


def bands(targets: Targets) -> tuple[Ints, list[str]]:
    """Put each term in the band of its rank in its own system's list, and name the bands."""
    deepest = int(targets.rank.max())
    width = band_width(deepest)
    spans = [(first, min(deepest, first + width - 1)) for first in range(1, deepest + 1, width)]
    return (targets.rank - 1) // width, list(map(whole_range, spans))


def band_width(deepest: int) -> int:
    """Find the smallest round width that makes at most `MOST_BANDS` bands."""
    widths = (int(digit * 10**power) for power in count() for digit in (1, 2, 5))
    return next(width for width in widths if width * MOST_BANDS >= deepest)


def by_targets(votes: Votes, groups: Ints, names: Sequence[str]) -> list[Slice]:
    """Sum the two systems' points in each group of targets that has any, such as a relation."""
    scores = sums(2 * groups + votes.targets.system, votes.points, 2 * len(names)).reshape(-1, 2).tolist()
    sizes = np.bincount(groups, minlength=len(names))
    return [Slice(name, a, b, a - b) for name, (a, b), size in zip(names, scores, sizes, strict=True) if size]


def answer_groups(votes: Votes, answers: Sequence[Mapping[str, str]]) -> Iterator[tuple[str, str, list[int]]]:
    """Yield each question, answer and the evaluators who gave it, spacing and case aside, the largest group first."""
    members: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for evaluator in np.flatnonzero(votes.by_evaluator.seen).tolist():
        for question, answer in answers[evaluator].items():
            if answer.strip():
                members[question][" ".join(answer.casefold().split())].append(evaluator)
    for question, by_text in members.items():
        for people in sorted(by_text.values(), key=len, reverse=True):
            yield question, answers[people[0]][question].strip(), people


def by_answer(votes: Votes, answers: Sequence[Mapping[str, str]]) -> list[Group]:
    """Sum the margin of each group who gave the same answer. `answers` has an entry for each evaluator."""
    cells, margins = votes.by_evaluator.cells.tolist(), votes.by_evaluator.margin.tolist()
    groups = []
    for question, answer, people in answer_groups(votes, answers):
        size, margin = sum(cells[each] for each in people), sum(margins[each] for each in people)
        groups.append(Group(question, answer, len(people), size, margin, margin / size))
    return groups


def strongest(values: Ints, most: int) -> Ints:
    """Find the places of the `most` largest values above zero, the largest first and ties in order."""
    found = np.flatnonzero(values > 0)
    if len(found) > most:
        found = found[values[found] >= np.partition(values[found], -most)[-most]]
    return found[np.argsort(-values[found], kind="stable")[:most]]
