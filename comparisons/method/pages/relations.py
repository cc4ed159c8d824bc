"""Which relation of one system is which of the other: by name, by content, or by the researcher's word."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from comparisons.method.output import Kind, OutputContent, RankedList
from comparisons.method.pages.headwords import Headword
from comparisons.method.pages.items import distinct, key, readable, top
from comparisons.method.pages.rules import Rules
from evalsite.core.errors import InputError

MIN_DICE = 0.3
MIN_SHARED = 2
QUOTES = "\"'“”„‘’‚«»"
PLACEHOLDER = re.compile(rf"[{QUOTES}]*(?:%w|\bX\b)[{QUOTES}]*")
GAP = re.compile(r"(?:\.\.\. ?)?%(?:\([\w.]+\)|s\b)(?: ?\.\.\.)?")
"""A slot in a sketch grammar's name for a relation, such as %(3.lemma)."""

Sketch = dict[str, RankedList]
"""One headword's lists, by relation."""


@dataclass(frozen=True)
class Pair:
    """A row of the page. `a` or `b` is None where that system has no partner."""

    a: str | None
    b: str | None
    by: str
    """"name", "content", "choice", or "" for no partner."""
    dice: float | None = None
    left_out: bool = False

    @property
    def name(self) -> str:
        """One name for both sides, whichever system comes first."""
        return min(
            (name for name in (self.a, self.b) if name is not None), key=lambda name: (len(name), name)
        )


def sketches(output: OutputContent) -> dict[Headword, Sketch]:
    """A system's lists by headword, and by relation with X in place of the headword."""
    users: dict[str, set[str]] = defaultdict(set)
    for ranked in output.lists:
        users[ranked.relation].add(ranked.headword)
    found: dict[Headword, Sketch] = defaultdict(dict)
    spellings: dict[str, str] = {}
    unnamed = "collocates" if output.kind == Kind.SKETCH else ""
    for ranked in output.lists:
        sketch = found[Headword(ranked.headword, ranked.pos)]
        name = _with_placeholder(ranked.relation) or unnamed
        # A name that several headwords use cannot be spelling out one of them.
        if len(users[ranked.relation]) == 1 and not PLACEHOLDER.search(name):
            name = _without_headword(name, readable(ranked.headword))
        name = spellings.setdefault(key(name), name)
        while name in sketch:
            name += "′"
        sketch[name] = ranked
    return found


@lru_cache(maxsize=4096)
def _with_placeholder(name: str) -> str:
    return PLACEHOLDER.sub("X", readable(name)).replace("…", "...")


def _without_headword(name: str, headword: str) -> str:
    if not headword or name.lower() == headword.lower() or headword.lower() not in name.lower():
        return name
    word = re.escape(headword)
    quoted, count = re.subn(rf"[{QUOTES}]{word}[{QUOTES}]", "X", name, flags=re.IGNORECASE)
    return quoted if count else re.sub(rf"(?<!\w){word}(?!\w)", "X", name)


def for_headword(name: str, headword: str) -> str:
    """A relation's name as an evaluator reads it."""
    return PLACEHOLDER.sub(lambda _: f"“{headword}”", GAP.sub("…", name).replace("…/…", "… / …"))


def pair_relations(shared: list[tuple[Sketch, Sketch]], depth: int, rules: Rules) -> list[Pair]:
    """Pair the relations of the shared headwords, in an order that favours neither system."""
    places_a, places_b = _places([a for a, _ in shared]), _places([b for _, b in shared])
    free_a, free_b = {key(name): name for name in places_a}, {key(name): name for name in places_b}
    left_out = {_known(name, free_a | free_b) for name in rules.leave_out}
    found: list[tuple[str | None, str | None, str, float | None]] = []
    for ours, theirs in rules.pairs.items():
        partner = free_b.pop(_known(theirs, free_b)) if theirs else None
        found.append((free_a.pop(_known(ours, free_a)), partner, "choice" if theirs else "", None))
    found += [(free_a.pop(each), free_b.pop(each), "name", None) for each in free_a.keys() & free_b.keys()]
    if free_a and free_b:
        for (a, b), dice in _mutual_best(_dice(shared, depth, rules.match_case)).items():
            if key(a) in free_a and key(b) in free_b:
                found.append((free_a.pop(key(a)), free_b.pop(key(b)), "content", dice))
    found += [(a, None, "", None) for a in free_a.values()] + [(None, b, "", None) for b in free_b.values()]

    def place(pair: Pair) -> tuple[float, str]:
        places = places_a.get(pair.a, []) + places_b.get(pair.b, [])  # type: ignore[arg-type]
        return sum(places) / len(places), pair.name

    pairs = [
        Pair(a, b, by, dice, any(name is not None and key(name) in left_out for name in (a, b)))
        for a, b, by, dice in found
    ]
    return sorted(pairs, key=place)


def _known(name: str, known: Collection[str]) -> str:
    found = key(_with_placeholder(name))
    if found not in known:
        raise InputError(
            f"There is no relation “{name}” to pair or leave out. The pairing lists their names."
        )
    return found


def _places(system: list[Sketch]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for sketch in system:
        for place, name in enumerate(sketch):
            places[name].append(place)
    return places


def _dice(
    shared: list[tuple[Sketch, Sketch]], depth: int, match_case: bool
) -> dict[tuple[str, str], tuple[float, int]]:
    """Dice's coefficient over (headword, item) pairs, and their number, for relations that share any."""
    sizes: tuple[Counter[str], Counter[str]] = (Counter(), Counter())
    overlap: Counter[tuple[str, str]] = Counter()
    for both in shared:
        holders: tuple[dict[str, list[str]], dict[str, list[str]]] = (defaultdict(list), defaultdict(list))
        for sketch, size, holder in zip(both, sizes, holders, strict=True):
            for name, ranked in sketch.items():
                keys = top(distinct(ranked, match_case), depth)
                size[name] += len(keys)
                for each in keys:
                    holder[each].append(name)
        in_a, in_b = holders
        overlap.update((a, b) for each in in_a.keys() & in_b.keys() for a in in_a[each] for b in in_b[each])
    return {(a, b): (2 * count / (sizes[0][a] + sizes[1][b]), count) for (a, b), count in overlap.items()}


def _mutual_best(scores: dict[tuple[str, str], tuple[float, int]]) -> dict[tuple[str, str], float]:
    rivals: dict[tuple[int, str], list[float]] = defaultdict(list)
    for (a, b), (dice, _) in scores.items():
        rivals[0, a].append(dice)
        rivals[1, b].append(dice)
    return {
        pair: dice
        for pair, (dice, count) in scores.items()
        if dice >= MIN_DICE
        and count >= MIN_SHARED
        and all(sum(other >= dice for other in rivals[side]) == 1 for side in enumerate(pair))
    }
