"""Which of the shared headwords are compared: all, a list, or a seeded draw, by strata if there are any."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from comparisons.method.output import Kind
from comparisons.method.pages.headwords import Match, shown
from comparisons.method.pages.items import key, readable
from comparisons.method.pages.rules import Rules, RulesError

BANDS = ("high frequency", "middle frequency", "low frequency")
MAX_STRATA = 60


class Traits(NamedTuple):
    """A row of the researcher's table of strata."""

    headword: str
    pos: str = ""
    frequency: float | None = None
    stratum: str = ""


@dataclass
class Stratum:
    name: str
    shared: int
    """How many of the shared headwords it holds."""
    sampled: int
    frequencies: tuple[float, float] | None = None
    """The lowest and the highest, in a band of frequency."""


class Candidates(NamedTuple):
    """The headwords of a stratum, by their places among the candidates. With no strata there is one, unnamed."""

    name: str
    places: list[int]
    frequencies: tuple[float, float] | None = None


def candidates(matches: list[Match], kind: Kind, rules: Rules) -> tuple[list[Match], list[str]]:
    """Keep the listed headwords, or all if none is listed. Also give the listed ones that are not shared."""
    if kind == Kind.TERMS or not rules.headwords:
        return matches, []
    wanted = {key(word): word for word in rules.headwords}
    kept = [match for match in matches if key(match[0].lemma) in wanted]
    if not kept:
        raise RulesError("None of the listed headwords is in every output. Put one headword on each line.")
    found = {key(match[0].lemma) for match in kept}
    return kept, [word for each, word in wanted.items() if each not in found]


def stratify(matches: Sequence[Match], table: Iterable[Traits] | None) -> list[Candidates]:
    """Group headwords by a named stratum, or else by part of speech and band of frequency.

    The bands hold equally many headwords. One that the table lacks is in no group.
    """
    if table is None:
        return [Candidates("", list(range(len(matches))))]
    rows = _look_up(matches, table)
    if not rows:
        raise RulesError("None of the headwords in the table of strata is in every output.")
    counts = {at: row.frequency for at, row in rows.items() if row.frequency is not None and not row.stratum}
    by_frequency = sorted(counts, key=lambda at: -counts[at])
    bands = {at: rank * len(BANDS) // len(counts) for rank, at in enumerate(by_frequency)}
    found = defaultdict(list)
    for at, row in rows.items():
        found[row.stratum or row.pos, bands.get(at, -1)].append(at)
    if len(found) > MAX_STRATA:
        raise RulesError(f"The table makes {len(found):,} strata. There can be at most {MAX_STRATA}.")
    groups = []
    for (name, band), places in sorted(found.items()):
        if band < 0:
            groups.append(Candidates(name, places))
        else:
            span = min(counts[at] for at in places), max(counts[at] for at in places)
            groups.append(Candidates(f"{name}, {BANDS[band]}".removeprefix(", "), places, span))
    return groups


def _look_up(matches: Sequence[Match], table: Iterable[Traits]) -> dict[int, Traits]:
    """Find each headword's row: of its own part of speech and spelling if possible, or else the first that fits."""
    words = [shown(match) for match in matches]
    rows: dict[str, list[Traits]] = {key(word.lemma): [] for word in words}
    for row in table:
        if (same := rows.get(key(row.headword))) is not None:
            same.append(row)
    found = {}
    for at, (lemma, pos) in enumerate(words):
        fitting = [row for row in rows[key(lemma)] if not pos or row.pos in ("", pos)]
        if ranked := [(row.pos != pos != "", readable(row.headword) != lemma) for row in fitting]:
            found[at] = fitting[ranked.index(min(ranked))]
    return found


def draw(groups: Sequence[Candidates], size: int | None, seed: int) -> tuple[dict[int, str], list[Stratum]]:
    """Draw equally from each group. What a small one cannot give, the others make up.

    Returns the places that were drawn, in order and each with its stratum, and an account of the strata.
    """
    chance, drawn, taken = random.Random(seed), dict[int, str](), {}
    wanted = sum(len(group.places) for group in groups) if size is None else size
    for done, group in enumerate(sorted(groups, key=lambda group: len(group.places))):
        taken[group.name] = min(len(group.places), (wanted - len(drawn)) // (len(groups) - done))
        drawn |= dict.fromkeys(chance.sample(group.places, taken[group.name]), group.name)
    strata = [Stratum(name, len(places), taken[name], span) for name, places, span in groups if name]
    return dict(sorted(drawn.items())), strata
