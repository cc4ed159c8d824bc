"""From clicks to points: 1 for an item, 2 for a relation (Kovář, section 3).

A page's targets and an evaluator's counts on it are stored as packed rows of four little-endian 32-bit integers,
so that a million of them load into an array at once.
"""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from comparisons.method.pages.content import ROW


class Click(NamedTuple):
    """A + or -, or the undoing of the click with the same id."""

    id: str
    undo: bool
    target: int
    value: int


class Cell(NamedTuple):
    """One evaluator's clicks on one page."""

    score_a: int
    score_b: int
    clicks: int
    counts: bytes


def standing(clicks: Collection[Click]) -> list[Click]:
    """The clicks that were not undone."""
    undone = {click.id for click in clicks if click.undo}
    return [click for click in clicks if click.id not in undone]


def tally(clicks: Collection[Click], packed_targets: bytes, cap: int) -> Cell:
    """Score a set of clicks. Their order plays no part: the cap applies to each target's net count."""
    counted = Counter((click.target, click.value) for click in standing(clicks))
    scores, counts = [0, 0], []
    for target in sorted({target for target, _ in counted}):
        system, weight, _, _ = ROW.unpack_from(packed_targets, target * ROW.size)
        plus, minus = counted.get((target, 1), 0), counted.get((target, -1), 0)
        points = weight * max(-cap, min(cap, plus - minus))
        scores[system] += points
        counts.append(ROW.pack(target, plus, minus, points))
    return Cell(scores[0], scores[1], counted.total(), b"".join(counts))
