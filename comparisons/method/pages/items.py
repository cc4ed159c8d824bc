"""When two items are the same, and what is left of two lists once those are hidden."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple
from unicodedata import normalize

from comparisons.method.output import RankedList

LONG_LIST = 100_000


def readable(text: str) -> str:
    """Normalise a text: NFC, trimmed, with each run of spaces and underscores as one space."""
    return normalize("NFC", " ".join(text.replace("_", " ").split())) or text


def key(text: str, match_case: bool = False) -> str:
    return readable(text if match_case else text.lower())


def distinct(ranked: RankedList, match_case: bool, most: int | None = None) -> dict[str, int]:
    """Give each item's key and its first position, in rank order, stopping at `most` keys."""
    first: dict[str, int] = {}
    for position, form in enumerate(_forms(ranked)):
        if len(first) == most:
            break
        first.setdefault(key(form, match_case), position)
    return first


def _forms(ranked: RankedList) -> Iterator[str]:
    if not ranked.lemmas:
        return iter(ranked.items)
    return (lemma or item for lemma, item in zip(ranked.lemmas, ranked.items, strict=True))


def _top(keys: dict[str, int], depth: int) -> dict[str, int]:
    return keys if len(keys) <= depth else dict(islice(keys.items(), depth))


def shortened(ranked: RankedList, depth: int, match_case: bool, wanted: Collection[str] = ()) -> RankedList:
    """Keep the top of a very long list, and below that only the items whose keys are wanted as near misses."""
    if len(ranked.items) <= LONG_LIST:
        return ranked
    end = max(LONG_LIST, max(distinct(ranked, match_case, depth).values()) + 1)
    rest = islice(enumerate(_forms(ranked)), end, None) if wanted else ()
    kept = [
        at
        for at, form in rest
        if key(form, match_case) in wanted or (ranked.lemmas and key(ranked.items[at], match_case) in wanted)
    ]
    columns = {
        name: getattr(ranked, name) for name in ("items", "scores", "frequencies", "lemmas", "examples")
    }
    cut: dict[str, Any] = {
        name: each[:end] + [each[at] for at in kept] for name, each in columns.items() if each
    }
    return replace(ranked, **cut)


class KeyedList(NamedTuple):
    """A list with its `distinct` keys, which are worked out once for all the pairs that it is in."""

    ranked: RankedList
    keys: dict[str, int]


@dataclass(slots=True)
class Difference:
    """Two lists at a depth, A's part first. Entries are (rank, position in the list)."""

    own: tuple[list[tuple[int, int]], list[tuple[int, int]]]
    common: list[tuple[int, int]]
    """Positions in A and in B, in an order that favours neither."""
    near_misses: tuple[int, int]
    """Own items that the other list holds below the cut."""

    @property
    def size(self) -> int:
        """The number of items that the lists differ by: the larger of their own parts."""
        return max(map(len, self.own))


def difference(a: KeyedList | None, b: KeyedList | None, depth: int, match_case: bool) -> Difference:
    """Remove repeats, cut both lists to the depth, then set aside what both hold."""
    all_a, all_b = _keys(a, b, match_case), _keys(b, a, match_case)
    top_a, top_b = _top(all_a, depth), _top(all_b, depth)
    own_a, near_a = _unshared(top_a, top_b, all_b)
    own_b, near_b = _unshared(top_b, top_a, all_a)
    shared = sorted((top_a[each] + top_b[each], each) for each in top_a.keys() & top_b.keys())
    return Difference((own_a, own_b), [(top_a[each], top_b[each]) for _, each in shared], (near_a, near_b))


def _keys(ours: KeyedList | None, other: KeyedList | None, match_case: bool) -> dict[str, int]:
    if ours is None:
        return {}
    ranked, keys = ours
    if not ranked.lemmas or other is None or other.ranked.lemmas:
        return keys
    # A system with no canonical forms may list either form of the same term.
    theirs = other.keys
    matched = {}
    for lemma, position in keys.items():
        shown = key(ranked.items[position], match_case)
        use_shown = lemma not in theirs and shown in theirs and shown not in keys and shown not in matched
        matched[shown if use_shown else lemma] = position
    return matched


def _unshared(
    ours: dict[str, int], theirs: dict[str, int], all_theirs: dict[str, int]
) -> tuple[list[tuple[int, int]], int]:
    own = [(rank, position) for rank, (each, position) in enumerate(ours.items(), 1) if each not in theirs]
    return own, len(ours.keys() & all_theirs.keys()) - (len(ours) - len(own))
