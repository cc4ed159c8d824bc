"""Entries to ranked lists.

Rank is file order. A rank column overrides it, and so do the scores where a headword's rows are scattered.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any

from comparisons.method.output import RankedList
from comparisons.readers.entries import Entries, Key

_LISTED = ("item", "score", "frequency", "lemma", "example")


def ranked_lists(
    entries: Entries, note: Callable[[str], None], *, unordered: bool
) -> list[tuple[str, RankedList]]:
    groups = _group(entries)
    columns = {role: column for role, column in entries.columns.items() if _is_filled(column)}
    ranks, scores = columns.pop("rank", None), columns.get("score")
    if ranks:
        groups = {key: _by_rank(rows, ranks) for key, rows in groups.items()}
    elif measure := scores or columns.get("frequency"):
        loose = set(groups) if unordered and not _all_rise(groups, measure) else _scattered(groups)
        for key in loose:
            groups[key] = sorted(
                groups[key], key=lambda row: math.inf if measure[row] is None else -measure[row]
            )
        if loose and not unordered:
            by = "score" if scores else "frequency"
            note(f"A headword's rows are scattered through the file, so its items are ranked by {by}.")
        elif scores and not loose and not all(_is_monotonic(rows, scores) for rows in groups.values()):
            note("Some lists are not in order of score. They are ranked as they stand in the file.")

    lists = [
        (key[0], RankedList(*key[1:], *[_filled(columns.get(role), rows) for role in _LISTED]))
        for key, rows in groups.items()
    ]
    for _, ranked in lists:
        if "" in ranked.lemmas:
            ranked.lemmas = [lemma or item for lemma, item in zip(ranked.lemmas, ranked.items, strict=True)]
    return lists


def _take(column: list[Any], rows: Sequence[int]) -> list[Any]:
    return column[rows.start : rows.stop] if isinstance(rows, range) else list(map(column.__getitem__, rows))


def _filled(column: list[Any] | None, rows: Sequence[int]) -> list[Any]:
    return values if column and _is_filled(values := _take(column, rows)) else []


def _is_filled(column: list[Any]) -> bool:
    return any(column) or 0 in column


def _group(entries: Entries) -> dict[Key, Sequence[int]]:
    """The rows of each list, in file order."""
    numbers = entries.list_numbers
    in_order = numbers == sorted(numbers)
    order = range(len(numbers)) if in_order else sorted(range(len(numbers)), key=numbers.__getitem__)
    sizes = Counter(numbers)
    bounds = pairwise(accumulate((sizes[number] for number in entries.keys.values()), initial=0))
    return {
        key: order[start:end] for key, (start, end) in zip(entries.keys, bounds, strict=True) if end > start
    }


def _by_rank(rows: Sequence[int], ranks: list[float | None]) -> Sequence[int]:
    """A row with no rank stays behind the row above it."""
    own = _take(ranks, rows)
    if None in own:
        _, *own = accumulate(own, lambda above, rank: above if rank is None else rank, initial=-math.inf)
    return rows if own == sorted(own) else [row for _, row in sorted(zip(own, rows, strict=True))]


def _scattered(groups: dict[Key, Sequence[int]]) -> set[Key]:
    spans: dict[tuple[str, ...], tuple[int, int, int]] = {}
    for key, rows in groups.items():
        first, last, size = spans.get(key[:3], (rows[0], rows[-1], 0))
        spans[key[:3]] = (first, max(last, rows[-1]), size + len(rows))
    broken = {headword for headword, (first, last, size) in spans.items() if last - first >= size}
    # In a shuffled file, a few headwords' rows stand together by chance.
    return set(groups) if 2 * len(broken) > len(spans) else {key for key in groups if key[:3] in broken}


def _known(rows: Sequence[int], scores: list[float | None]) -> list[float]:
    return [score for score in _take(scores, rows) if score is not None]


def _is_monotonic(rows: Sequence[int], scores: list[float | None]) -> bool:
    known = _known(rows, scores)
    return known == sorted(known, reverse=True) or known == sorted(known)


def _all_rise(groups: dict[Key, Sequence[int]], scores: list[float | None]) -> bool:
    """Numbers that rise through every list are distances or ranks, and the lists are in order already."""
    lists = [_known(rows, scores) for rows in groups.values()]
    return sum(len(known) - 1 for known in lists) > 3 and all(known == sorted(known) for known in lists)
