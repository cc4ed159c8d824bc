"""A ranking's tables, with the systems in order of rating and every margin turned to favour the higher."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from comparisons.method.statistics.arrays import Floats, Ints
from comparisons.method.statistics.breakdowns import by_each_evaluator
from comparisons.method.statistics.ratings import pairs_of
from comparisons.method.statistics.result import Outcome, PairResult, Result
from comparisons.method.statistics.slices import strongest
from comparisons.services.counting import CountedVotes
from comparisons.services.scope import pair_key
from evalsite.core.wording import counted, listed

MOST_ROWS = 10
Interval = tuple[float, float] | None


@dataclass(frozen=True)
class PairRow:
    pair: PairResult
    key: str
    """Names it in an address, as "A-C"."""
    places: tuple[int, int]
    """Of its systems in the order of rating, from 1."""
    ahead: str
    behind: str
    margin: float | None
    interval: Interval
    narrow_interval: Interval
    """For these evaluators only."""
    scores: tuple[int, int]


@dataclass(frozen=True)
class Estimates:
    """Parts of the votes, with an estimate and its interval in each column."""

    title: str
    columns: list[str]
    rows: list[tuple[str, list[tuple[float | None, Interval]]]]


@dataclass(frozen=True)
class PageRow:
    number: int
    title: str
    ahead: str
    behind: str
    margin: int
    evaluators: int


@dataclass(frozen=True)
class Evaluators:
    summary: str
    rows: list[tuple[str, int, list[str]]]
    """For those with most pages: their name, their pages, and the systems in their own order."""


def pair_rows(outcome: Outcome) -> list[PairRow]:
    """List the pairs: the first system against each one below it, then the second, and so on."""
    pairs = dict(zip(pairs_of(len(outcome.systems)), outcome.pairs, strict=True))
    rows = []
    for (high, a), (low, b) in combinations(enumerate(outcome.order, 1), 2):
        pair, turn = pairs[min(a, b), max(a, b)], 1 if a < b else -1
        (ahead, score), (behind, against) = [(pair.a, pair.score_a), (pair.b, pair.score_b)][::turn]
        interval, narrow = [
            each and (each if a < b else (-each[1], -each[0]))
            for each in (pair.interval, pair.these_evaluators.interval)
        ]
        margin, key = pair.margin and turn * pair.margin, pair_key(a, b)
        rows.append(
            PairRow(pair, key, (high, low), ahead, behind, margin, interval, narrow, (score, against))
        )
    return rows


def strata(result: Result, noun: str) -> Estimates:
    """Tabulate each stratum's ratings, or its margin if there are two systems."""
    names = [f"{each.name} ({counted(each.subjects, noun)})" for each in result.strata]
    if result.is_ranking:
        found = [
            [(each.systems[at].rating, each.systems[at].interval) for at in result.order]
            for each in result.strata
        ]
    else:
        found = [[(pair.margin, pair.interval) for pair in each.pairs] for each in result.strata]
    columns = _in_order(result) if result.is_ranking else ["Average margin"]
    return Estimates("Stratum", columns, list(zip(names, found, strict=True)))


def parts(result: Result) -> list[Estimates]:
    """Tabulate the ratings by relation, band of rank and background."""
    titles, order = {"relation": "Relation", "band": "Rank", "answer": "Background"}, result.order
    return [
        Estimates(
            titles[what],
            _in_order(result),
            [(each.name, [(each.ratings[at], None) for at in order]) for each in found],
        )
        for what, found in result.ratings_by.items()
        if found
    ]


def clearest_pages(votes: CountedVotes) -> list[PageRow]:
    """List the pages with the largest margins."""
    pages, totals, names = votes.pages, votes.votes.by_page, votes.scope.systems
    rows = []
    for place in strongest(np.abs(totals.margin), MOST_ROWS).tolist():
        margin = int(totals.margin[place])
        a, b = pairs_of(len(names))[pages.targets.matchups.pair[place]][:: 1 if margin > 0 else -1]
        title, cells = pages.titles[place], int(totals.cells[place])
        rows.append(PageRow(pages.numbers[place], title, names[a], names[b], abs(margin), cells))
    return rows


def evaluators(votes: CountedVotes, result: Result) -> Evaluators:
    """Say which system each evaluator's own votes put first, and whether the top place rests on one of them."""
    own, without = (np.nan_to_num(each, nan=-np.inf) for each in by_each_evaluator(votes.votes))
    cells, names = votes.votes.by_evaluator.cells, votes.scope.systems
    firsts = np.bincount(_first(own) + 1, minlength=len(names) + 1)[1:].tolist()
    favoured = [f"{names[at]} for {counted(firsts[at], 'evaluator')}" for at in result.order if firsts[at]]
    sentences = [f"By their own votes alone, the first place goes to {listed(favoured, len(names))}."] * bool(
        favoured
    )
    if result.winner and result.evaluators > 1:
        changed = np.flatnonzero(_first(without) != names.index(result.winner)).tolist()
        decisive = [votes.labelled(votes.names[each]) for each in changed]
        sentences.append(
            f"{result.winner} no longer has the highest rating without {'any one of ' * (len(decisive) > 1)}"
            f"{listed(decisive)}."
            if decisive
            else f"{result.winner} keeps the highest rating without any one evaluator."
        )
    rows = [
        (
            votes.labelled(votes.names[each]),
            int(cells[each]),
            [
                names[at]
                for at in sorted(result.order, key=(-own[each]).__getitem__)
                if own[each, at] > -np.inf
            ],
        )
        for each in strongest(cells, MOST_ROWS).tolist()
    ]
    return Evaluators(" ".join(sentences), rows)


def _first(ratings: Floats) -> Ints:
    """Find the system with the highest rating in each row, or -1 for a tie."""
    highest = ratings == ratings.max(axis=1, keepdims=True)
    return np.where(highest.sum(axis=1) == 1, highest.argmax(axis=1), -1)


def _in_order(outcome: Outcome) -> list[str]:
    return [outcome.systems[position].name for position in outcome.order]
