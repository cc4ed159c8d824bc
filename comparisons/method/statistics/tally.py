"""From clicks to points: 1 for an item, 2 for a relation (Kovář, section 3).

A page's targets and an evaluator's counts on it are stored as packed rows of four little-endian 32-bit integers,
so that a million of them load into an array at once.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from comparisons.method.pages.content import ROW


class Press(NamedTuple):
    """A press of +, - or Undo. An undo's id is that of its click, with a suffix after a dot or with none."""

    id: str
    undo: bool
    target: int
    value: int
    at: int = 0
    follows: str | None = None
    """The id of the last press that its screen showed, "" for an empty page, or None if it does not say."""


class Tally(NamedTuple):
    """The sums of one evaluator's clicks on one page."""

    score_a: int
    score_b: int
    clicks: int
    counts: bytes


def on_last_screen(presses: Collection[Press]) -> list[Press]:
    """Keep the latest press and those that its screen showed, so that a page's score is one that its evaluator saw.

    The rest were made on a device that it had not heard from. Presses that do not say what they follow, as version
    0.1 sent them, are one screen together. static/ballot/records.js applies the same rule in the browser.
    """
    followed = {press.follows for press in presses}
    ends = (press for press in presses if press.id not in followed)
    press = max(ends, key=lambda end: (end.at, end.id), default=None)
    unvisited, shown = {each.id: each for each in presses}, []
    while press and press.follows is not None:
        shown.append(press)
        press = unvisited.pop(press.follows, None)
    return shown + [each for each in presses if each.follows is None] if press else shown


def undone_ids(presses: Collection[Press]) -> set[str]:
    return {press.id.partition(".")[0] for press in presses if press.undo}


def tally(presses: Collection[Press], packed_targets: bytes, cap: int) -> Tally:
    """Score the clicks that stand on the last screen. The order in which they arrived plays no part."""
    shown = on_last_screen(presses)
    undone = undone_ids(shown)
    standing = [(press.target, press.value) for press in shown if not press.undo and press.id not in undone]
    return _score(Counter(standing), packed_targets, cap)


def tally_nets(nets: Mapping[int, int], packed_targets: bytes, cap: int) -> Tally:
    """Score a net number of clicks for each target."""
    counted = Counter({(target, 1 if net > 0 else -1): abs(net) for target, net in nets.items() if net})
    return _score(counted, packed_targets, cap)


def _score(counted: Counter[tuple[int, int]], packed_targets: bytes, cap: int) -> Tally:
    """Score the clicks, counted by target and value. The cap applies to each target's net count."""
    scores, counts = [0, 0], []
    for target in sorted({target for target, _ in counted}):
        system, weight, _, _ = ROW.unpack_from(packed_targets, target * ROW.size)
        plus, minus = counted.get((target, 1), 0), counted.get((target, -1), 0)
        points = weight * max(-cap, min(cap, plus - minus))
        scores[system] += points
        counts.append(ROW.pack(target, plus, minus, points))
    return Tally(scores[0], scores[1], counted.total(), b"".join(counts))
