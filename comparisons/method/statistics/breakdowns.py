"""The ratings within parts of the votes: strata, relations, bands of rank and groups of evaluators."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from comparisons.method.pages.content import A
from comparisons.method.statistics.arrays import Floats, Ints, cross_sums, known
from comparisons.method.statistics.ratings import fit, pairs_of, ratings
from comparisons.method.statistics.result import ChanceRule, Part, StratumPair, StratumResult, StratumSystem
from comparisons.method.statistics.slices import answer_groups
from comparisons.method.statistics.verdict import for_other_people
from comparisons.method.statistics.votes import Votes


def by_stratum(votes: Votes, names: Sequence[str], rule: ChanceRule) -> Iterator[StratumResult]:
    """Rate the systems on each stratum's cells alone. The intervals are description: none is adjusted."""
    matchups = votes.targets.matchups
    if not matchups.strata:
        return
    cells = replace(votes.cells, value=votes.margins * matchups.share_in_stratum[votes.page])
    stratum = matchups.stratum[votes.page]
    for place, name in enumerate(matchups.strata):
        own = cells.only(stratum == place)
        found = fit(own)
        systems = [
            StratumSystem(
                system, known(each.mean) if each.evaluators else None, for_other_people(each, rule).interval
            )
            for system, each in zip(names, found.systems, strict=True)
        ]
        pairs = [
            StratumPair(names[a], names[b], known(each.mean), for_other_people(each, rule).interval)
            for (a, b), each in zip(pairs_of(len(names)), found.pairs, strict=True)
        ]
        yield StratumResult(
            name, int(np.count_nonzero(np.bincount(own.subject))), len(own.pair), systems, pairs
        )


def by_targets(votes: Votes, groups: Ints, names: Sequence[str]) -> list[Part]:
    """Split the ratings among groups of targets, such as relations. The parts add up to the ratings."""
    targets, matchups = votes.targets, votes.targets.matchups
    for_a = np.where(targets.system == A, votes.points, -votes.points) * matchups.share[targets.page]
    shape = len(names), len(votes.by_pair.cells)
    totals = cross_sums(groups, matchups.pair[targets.page], for_a, shape)
    found = ratings(np.broadcast_to(votes.by_pair.cells.astype(float), shape), totals)
    sizes = np.bincount(groups, minlength=len(names))
    return [_part(name, row) for name, row, size in zip(names, found, sizes, strict=True) if size]


def by_answer(votes: Votes, answers: Sequence[Mapping[str, str]]) -> list[Part]:
    """Rate the systems on the cells of each group of evaluators who gave the same answer."""
    groups = list(answer_groups(votes, answers))
    if not groups:
        return []
    each = votes.cells.by(votes.evaluator, votes.evaluators)
    counts, totals = (np.array([table[people].sum(axis=0) for _, _, people in groups]) for table in each)
    return [
        _part(f"{question}: {answer} ({len(people):,})", row)
        for (question, answer, people), row in zip(groups, ratings(counts, totals), strict=True)
    ]


def by_each_evaluator(votes: Votes) -> tuple[Floats, Floats]:
    """Rate the systems by each evaluator's cells alone, and by everyone else's. Each has a row an evaluator."""
    counts, totals = votes.cells.by(votes.evaluator, votes.evaluators)
    return ratings(counts, totals), ratings(counts.sum(axis=0) - counts, totals.sum(axis=0) - totals)


def _part(name: str, found: Floats) -> Part:
    return Part(name, list(map(known, found.tolist())))
