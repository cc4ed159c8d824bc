"""Entries to ranked lists.

Rank is file order. A rank column overrides it, and so do the scores where the file's order means nothing.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate, islice, pairwise
from operator import ge, le, lt
from typing import Any

from comparisons.method.output import RankedList
from comparisons.readers.entries import Entries, Key
from comparisons.readers.layout import Layout
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.header import mostly_numbers
from evalsite.core.reading.options import Question

BEST = Question(
    "best",
    "The items are not in order from the highest score down. Which come first?",
    {
        "highest": "The highest scores",
        "lowest": "The lowest scores, as from YAKE",
        "first": "The first in the file",
    },
)
_LISTED = ("item", "score", "frequency", "lemma", "example")

Groups = dict[Key, Sequence[int]]
"""The rows of each list."""


def ranked_lists(file_set: FileSet, layout: Layout, entries: Entries) -> Iterator[tuple[str, RankedList]]:
    """Yield each list of a table, best first, with the name of its system. This uses `entries` up."""
    groups = _group(entries)
    _refuse_blends(file_set, layout, entries, groups)
    columns = {role: column for role, column in entries.columns.items() if _is_filled(column)}
    if ranks := columns.get("rank"):
        groups = {key: _by_rank(rows, ranks) for key, rows in groups.items()}
    elif measure := columns.get("score") or columns.get("frequency"):
        best, keys = _best(file_set, layout, entries, groups, measure)
        if sign := {"highest": -1, "lowest": 1}.get(best):
            for key in keys:
                groups[key] = sorted(
                    groups[key], key=lambda row: math.inf if measure[row] is None else sign * measure[row]
                )
    elif _has_unnamed_numbers(file_set, layout) and _scattered(groups):
        problem = "a headword's rows are scattered, and no header says which column ranks them."
        raise file_set.unsure(layout.grid, layout.roles, problem, needs="score")
    waiting = list(reversed(groups.items()))
    groups.clear()
    while waiting:
        key, rows = waiting.pop()
        ranked = RankedList(*key[1:], *[_filled(columns.get(role), rows) for role in _LISTED])
        if "" in ranked.lemmas:
            ranked.lemmas = [lemma or item for lemma, item in zip(ranked.lemmas, ranked.items, strict=True)]
        yield key[0], ranked


def _refuse_blends(file_set: FileSet, layout: Layout, entries: Entries, groups: Groups) -> None:
    """Ask about an unused column that parts a list.

    One of numbers, or one that the user passed over in naming the others, does so only if it tells repeats apart.
    """
    for column, values in entries.unused.items():
        needs_repeats = "item" in file_set.options.columns or mostly_numbers(layout.grid.sample(column))
        for rows in groups.values():
            own = _take(values, rows)
            items = _take(entries.columns["item"], rows) if needs_repeats else [""] * len(own)
            if len(set(own) - {""}) > 1 and len(set(items)) < len(set(zip(items, own, strict=True))):
                name = layout.grid.title(column)
                problem = f"{name} splits the lists, as systems would. Give it a role, or leave it out."
                raise file_set.unsure(layout.grid, layout.roles, problem, needs="system", ignorable=[column])


def _has_unnamed_numbers(file_set: FileSet, layout: Layout) -> bool:
    unused = [] if "item" in file_set.options.columns else layout.unused
    return any(mostly_numbers(layout.grid.sample(column)) for column in unused)


def _best(
    file_set: FileSet, layout: Layout, entries: Entries, groups: Groups, measure: list[Any]
) -> tuple[str, Collection[Key]]:
    """Return which items come first, as an answer to `BEST`, and in which lists.

    A headword's likeliest neighbours and collocates score highest. A term list's direction is never assumed.
    """
    by = "score" if measure is entries.columns.get("score") else "frequency"
    falls, loose = _all_run(ge, groups, measure), _scattered(groups)
    rises = len(measure) - len(groups) > 3 and _all_run(le, groups, measure)
    if not any(key[1] for key in groups):
        is_open = bool(loose or layout.unordered) or _is_alphabetical(groups, entries.columns["item"])
    elif layout.unordered:
        is_open, loose = rises, set(groups)
    else:
        is_open = not (loose or rises) and _is_alphabetical(groups, entries.columns["item"])
    if (is_open and not falls) or BEST.key in file_set.options.answers:
        return file_set.ask(layout.grid.name, BEST), groups
    if not falls and (loose or by == "score"):
        file_set.offer(BEST)
        file_set.note(
            f"The file's order does not rank the items, so they are ranked by {by}."
            if loose
            else "Some lists do not run from the highest score down. They are ranked as they stand in the file."
        )
    return "highest", loose


def _take(column: list[Any], rows: Sequence[int]) -> list[Any]:
    return column[rows.start : rows.stop] if isinstance(rows, range) else list(map(column.__getitem__, rows))


def _filled(column: list[Any] | None, rows: Sequence[int]) -> list[Any]:
    return values if column and _is_filled(values := _take(column, rows)) else []


def _is_filled(column: list[Any]) -> bool:
    return any(column) or 0 in column


def _group(entries: Entries) -> Groups:
    numbers = entries.list_numbers
    in_order = all(map(le, numbers, islice(numbers, 1, None)))
    order = range(len(numbers)) if in_order else sorted(range(len(numbers)), key=numbers.__getitem__)
    sizes = Counter(numbers)
    bounds = pairwise(accumulate((sizes[number] for number in entries.keys.values()), initial=0))
    groups: Groups = {
        key: order[start:end] for key, (start, end) in zip(entries.keys, bounds, strict=True) if end > start
    }
    entries.keys.clear()
    numbers.clear()
    return groups


def _by_rank(rows: Sequence[int], ranks: list[float | None]) -> Sequence[int]:
    """Sort rows by rank. A row with none stays behind the row above it."""
    own = _take(ranks, rows)
    if None in own:
        _, *own = accumulate(own, lambda above, rank: above if rank is None else rank, initial=-math.inf)
    return rows if own == sorted(own) else [row for _, row in sorted(zip(own, rows, strict=True))]


def _scattered(groups: Groups) -> set[Key]:
    """Return the lists of the headwords whose rows have another's between them."""
    if all(isinstance(rows, range) and not key[3] for key, rows in groups.items()):
        return set()
    spans: dict[tuple[str, ...], tuple[int, int, int]] = {}
    for key, rows in groups.items():
        first, last, size = spans.get(key[:3], (rows[0], rows[-1], 0))
        spans[key[:3]] = (first, max(last, rows[-1]), size + len(rows))
    broken = {headword for headword, (first, last, size) in spans.items() if last - first >= size}
    # In a shuffled file, a few headwords' rows stand together by chance.
    return set(groups) if 2 * len(broken) > len(spans) else {key for key in groups if key[:3] in broken}


def _all_run(order: Callable[[float, float], bool], groups: Groups, scores: list[float | None]) -> bool:
    """Tell whether each score stands in `order` to the next, in every list."""
    lists = ([score for score in _take(scores, rows) if score is not None] for rows in groups.values())
    return all(all(map(order, known, islice(known, 1, None))) for known in lists)


def _is_alphabetical(groups: Groups, items: list[str]) -> bool:
    """Tell whether every list is sorted by its items, and too many are for that to be chance."""
    lists = (_take(items, rows) for rows in groups.values())
    return len(items) - len(groups) > 3 and all(
        all(map(lt, own, own[1:])) or all(a.casefold() < b.casefold() for a, b in pairwise(own))
        for own in lists
    )
