"""Which headword of one system is which of the other, and which of them are compared."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from comparisons.method.pages.items import key, readable
from comparisons.method.pages.rules import Rules


class Headword(NamedTuple):
    lemma: str
    pos: str


Match = tuple[Headword, Headword]


def match_headwords(a: Iterable[Headword], b: Iterable[Headword]) -> list[Match]:
    """Match by lemma and, where both give one, part of speech; then by case, if that is unambiguous."""
    left_a, left_b = set(a), set(b)
    matches: list[Match] = []
    folds: list[Callable[[str], str]] = [str, readable, key]
    for fold in folds:
        for same_pos in (True, False):
            groups_a, groups_b = _grouped(left_a, fold, same_pos), _grouped(left_b, fold, same_pos)
            for shared in groups_a.keys() & groups_b.keys():
                (one, *more_a), (other, *more_b) = groups_a[shared], groups_b[shared]
                if not more_a and not more_b and (same_pos or not one.pos or not other.pos):
                    matches.append((one, other))
                    left_a.remove(one)
                    left_b.remove(other)
    return sorted(matches, key=lambda match: (key(shown(match).lemma), shown(match)))


def _grouped(
    words: set[Headword], fold: Callable[[str], str], by_pos: bool
) -> dict[Headword, list[Headword]]:
    groups = defaultdict(list)
    for word in words:
        groups[Headword(fold(word.lemma), word.pos if by_pos else "")].append(word)
    return groups


def shown(match: Match) -> Headword:
    """One form for both sides, whichever system comes first."""
    return Headword(max(readable(word.lemma) for word in match), max(word.pos for word in match))


def sample(matches: list[Match], rules: Rules) -> tuple[list[Match], list[str]]:
    """The headwords to compare, and the listed ones that are not shared."""
    missing: list[str] = []
    if rules.headwords:
        wanted = {key(word): word for word in rules.headwords}
        matches = [match for match in matches if key(match[0].lemma) in wanted]
        found = {key(match[0].lemma) for match in matches}
        missing = [word for each, word in wanted.items() if each not in found]
    if rules.sample_size is not None and rules.sample_size < len(matches):
        drawn = random.Random(rules.seed).sample(range(len(matches)), rules.sample_size)
        matches = [matches[index] for index in sorted(drawn)]
    return matches, missing
