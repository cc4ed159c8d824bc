"""Entries to ranked lists.

Rank is file order. A rank column overrides it, and so do the scores where the file's order means nothing.
"""

import math
from collections.abc import Callable, Container, Iterator
from itertools import accumulate, pairwise, starmap
from operator import ge, le, lt
from typing import Any

from comparisons.method.output import RankedList
from comparisons.readers.columns import NUMBER_ROLES, unexplained
from comparisons.readers.entries import Entries
from evalsite.core.reading.file_set import FileSet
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
_SIGNS = {"highest": -1, "lowest": 1, "first": 0}
_LISTED = ("item", "score", "frequency", "lemma", "example")

Headwords = Container[object] | None
"""Some headwords, each with its system and part of speech, or None for all."""


def ranked_lists(file_set: FileSet, entries: Entries, *, unordered: bool) -> Iterator[tuple[str, RankedList]]:
    """Yield each list of a table, best first, with the name of its system. This uses `entries` up."""
    _refuse_blends(file_set, entries)
    given = (role for role in NUMBER_ROLES if role in entries.columns)
    by = next((role for role in given if any(map(_is_filled, entries.column(role)))), "")
    keys: Headwords = None
    if by == "rank":
        best = _best_rank(file_set, entries)
    else:
        best, keys = _best(file_set, entries, by, unordered=unordered)
    entries.runs.clear()
    width = len(entries.columns)
    for key in list(entries.lists):
        values = entries.lists.pop(key)
        own = {role: cut for at, role in enumerate(entries.columns) if _is_filled(cut := values[at::width])}
        if by in own and (keys is None or key[:3] in keys) and (order := _order(own[by], by, _SIGNS[best])):
            own = {role: [column[row] for row in order] for role, column in own.items()}
        ranked = RankedList(*key[1:], *[own.get(role, []) for role in _LISTED])
        if "" in ranked.lemmas:
            ranked.lemmas = [lemma or item for lemma, item in zip(ranked.lemmas, ranked.items, strict=True)]
        if ranked.items:
            yield key[0], ranked


def _is_filled(column: list[Any]) -> bool:
    return any(column) or 0 in column


def _order(numbers: list[Any], by: str, sign: int) -> list[int]:
    """Return the rows best first, or none if they are so. One with no rank stays behind the row above it."""
    if by == "rank" and None in numbers:
        _, *numbers = accumulate(numbers, lambda above, own: above if own is None else own, initial=-math.inf)
    places = [math.inf if number is None else sign * number for number in numbers]
    return [] if not sign or places == sorted(places) else sorted(range(len(places)), key=places.__getitem__)


def _refuse_blends(file_set: FileSet, entries: Entries) -> None:
    """Ask about an unused column that parts a list.

    One of numbers, or one that the user passed over in naming the others, does so only if it tells repeats apart.
    """
    grid = entries.grid
    for column in entries.watched:
        needs_repeats = "item" in file_set.options.columns or grid.has_numbers(column)
        for items, own in zip(entries.column("item"), entries.column(column), strict=True):
            tells_apart = not needs_repeats or len(set(items)) < len(set(zip(items, own, strict=True)))
            if len(set(own) - {""}) > 1 and tells_apart:
                problem = f"{grid.titles(column)} splits the lists, as systems would. Give it a role, or leave it out."
                raise file_set.unsure(grid, problem, needs="system", ignorable=[column])


def _best_rank(file_set: FileSet, entries: Entries) -> str:
    """Return which ranks come first. Some programs call a score a rank or a distance, though its highest is best."""
    are_fractions = any(0 < rank < 1 for own in entries.column("rank") for rank in own if rank)
    is_turned = entries.size - len(entries.lists) > 3 and _all_run(ge, entries, "rank")
    is_doubtful = are_fractions and (is_turned or "distance" not in entries.grid.keys)
    if is_doubtful and not _all_run(le, entries, "rank"):
        return file_set.ask(entries.grid.name, BEST)
    return "lowest"


def _best(file_set: FileSet, entries: Entries, by: str, *, unordered: bool) -> tuple[str, Headwords]:
    """Return which items come first, as an answer to `BEST`, and under which headwords.

    A headword's likeliest neighbours and collocates score highest. A term list's direction is never assumed.
    """
    grid, scattered = entries.grid, {headword for headword, runs in entries.runs.items() if runs > 1}
    is_loose, is_long = unordered or bool(scattered), entries.size - len(entries.lists) > 3
    alphabetical = is_long and all(map(_is_alphabetical, entries.column("item")))
    is_answered = bool(by) and BEST.key in file_set.options.answers
    has_others = "item" not in file_set.options.columns and any(map(grid.has_numbers, unexplained(grid)))
    if by != "score" and has_others and (scattered or alphabetical) and not is_answered:
        problem = "the file's order does not rank the items, and no header says which column does."
        raise file_set.unsure(grid, problem, needs="score")
    if not by:
        return "first", None
    falls, rises = _all_run(ge, entries, by), is_long and _all_run(le, entries, by)
    if not any(key[1] for key in entries.lists):
        is_open = is_loose or alphabetical
    else:
        is_open = rises if unordered else alphabetical and not (scattered or rises)
    if (is_open and not falls) or is_answered:
        return file_set.ask(grid.name, BEST), None
    if not falls and (is_loose or by == "score"):
        file_set.offer(BEST)
        file_set.note(
            f"The file's order does not rank the items, so they are ranked by {by}."
            if is_loose
            else "Some lists do not run from the highest score down. They are ranked as they stand in the file."
        )
    # In a shuffled file, a few headwords' rows stand together by chance.
    return "highest", None if unordered or 2 * len(scattered) > len(entries.runs) else scattered


def _all_run(order: Callable[[float, float], bool], entries: Entries, by: str) -> bool:
    """Tell whether each score stands in `order` to the next, in every list."""
    lists = ([score for score in scores if score is not None] for scores in entries.column(by))
    return all(all(map(order, known, known[1:], strict=False)) for known in lists)


def _is_alphabetical(items: list[str]) -> bool:
    return any(all(starmap(lt, pairwise(words))) for words in (items, map(str.casefold, items)))
