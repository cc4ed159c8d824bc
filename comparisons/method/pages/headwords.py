"""Which headword of one system is which of the others."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from comparisons.method.pages.items import key, readable


class Headword(NamedTuple):
    lemma: str
    pos: str


Match = tuple[Headword, ...]
"""One headword as each system writes it."""
Forms = Sequence[Headword | None]
"""A headword as each system writes it, or None where one lacks it."""


def match_headwords(systems: Sequence[Collection[Headword]]) -> list[Match]:
    """Find the headwords that all the systems have, in alphabetical order.

    They match by lemma and by part of speech where it is given; then regardless of case, if that is unambiguous.
    """
    alike = set(systems[0]).intersection(*systems[1:])
    matches: list[Match] = [(word,) * len(systems) for word in sorted(alike)]
    left = [{word for word in words if word not in alike} for words in systems]
    folds: list[Callable[[str], str]] = [str, readable, key]
    for fold in folds:
        for by_pos in (True, False):
            for match in sorted(_unambiguous(left, fold, by_pos), key=sorted) if all(left) else ():
                matches.append(match)
                for words, word in zip(left, match, strict=True):
                    words.remove(word)
    return sorted(matches, key=_place)


def _unambiguous(systems: list[set[Headword]], fold: Callable[[str], str], by_pos: bool) -> list[Match]:
    found: dict[Headword, Match] | None = None
    for words in systems:
        groups = defaultdict(list)
        for word in words:
            groups[Headword(fold(word.lemma), word.pos if by_pos else "")].append(word)
        found = {
            folded: (*(found[folded] if found else ()), *group)
            for folded, group in groups.items()
            if len(group) == 1 and (found is None or folded in found)
        }
    return [match for match in (found or {}).values() if len({word.pos for word in match} - {""}) <= 1]


def _place(match: Match) -> tuple[str, Headword]:
    word = shown(match)
    return key(word.lemma), word


def shown(match: Match) -> Headword:
    """Give a headword one form for every page, whichever system comes first."""
    forms = set(match)
    return Headword(max(readable(word.lemma) for word in forms), max(word.pos for word in forms))


def find_in(matches: Sequence[Match], words: Collection[Headword]) -> dict[Match, Headword]:
    """Find shared headwords in a system that joins later."""
    known = {Headword(*map(max, zip(*match, strict=True))): match for match in matches}
    return {known[ours]: theirs for ours, theirs in match_headwords([known, words])}
