"""From votes to the outcome: the sums, the ratings and each pair's test."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

import numpy as np

from comparisons.method.statistics.arrays import known, sums
from comparisons.method.statistics.needed import needed
from comparisons.method.statistics.ranking import Ranking, rank
from comparisons.method.statistics.ratings import fit, pairs_of
from comparisons.method.statistics.result import (
    Chance,
    ChanceRule,
    Contradiction,
    Outcome,
    PairResult,
    System,
)
from comparisons.method.statistics.verdict import for_other_people, for_these_people
from comparisons.method.statistics.votes import Votes
from evalsite.core.wording import SIGNIFICANCE


def outcome(
    votes: Votes,
    names: Sequence[str],
    rule: ChanceRule,
    *,
    provisional: bool = False,
    round: int = 1,
    excluded: Sequence[str] = (),
) -> Outcome:
    """Work out the outcome of any set of votes. `names` are the systems'; the options are only passed on."""
    ranking = rank(votes.cells, rule, clicked=bool(votes.clicks.any()))
    systems, pairs = list(_systems(votes, names, ranking)), list(_pairs(votes, names, ranking, rule))
    only = pairs[0] if len(pairs) == 1 else None
    margin = only.score_a - only.score_b if only else None
    leaders = highest_rated(systems)
    return Outcome(
        systems=systems,
        margin=margin,
        mean_margin=margin / len(votes.page) if margin is not None and len(votes.page) else None,
        **asdict(ranking.tests[0] if only else Chance()),
        beyond_chance=any(system.rank == (1, 1) for system in systems),
        winner=leaders[0].name if len(leaders) == 1 else None,
        provisional=provisional,
        these_evaluators=only.these_evaluators if only else Chance(),
        needed=only.needed if only else None,
        evaluators=int(votes.by_evaluator.seen.sum()),
        pages=int(votes.by_page.seen.sum()),
        subjects=int(np.count_nonzero(np.bincount(votes.cells.subject))),
        cells=len(votes.page),
        clicks=int(votes.clicks.sum()),
        excluded=list(excluded),
        rule=rule,
        round=round,
        pairs=pairs,
    )


def highest_rated(systems: Sequence[System]) -> list[System]:
    """List the systems that share the highest rating."""
    highest = max((system.rating for system in systems if system.rating is not None), default=None)
    return [system for system in systems if highest is not None and system.rating == highest]


def _systems(votes: Votes, names: Sequence[str], ranking: Ranking) -> Iterator[System]:
    owner, count = votes.targets.owner, len(names)
    buttons = np.bincount(2 * owner + votes.targets.whole, minlength=2 * count).reshape(-1, 2).tolist()
    scores, plus, minus = (
        sums(owner, each, count).tolist() for each in (votes.points, votes.plus, votes.minus)
    )
    for place, (name, spread) in enumerate(zip(names, ranking.fit.systems, strict=True)):
        yield System(
            name=name,
            score=scores[place],
            item_buttons=buttons[place][0],
            relation_buttons=buttons[place][1],
            plus=plus[place],
            minus=minus[place],
            rating=known(spread.mean) if spread.evaluators else None,
            rank=ranking.ranks[place],
            evaluators=spread.evaluators,
            subjects=spread.subjects,
        )


def _pairs(votes: Votes, names: Sequence[str], ranking: Ranking, rule: ChanceRule) -> Iterator[PairResult]:
    own, clicked = votes.by_pair, bool(votes.clicks.any())
    # Holm's method would next test an open pair at this level.
    level = SIGNIFICANCE / max(1, ranking.decided.count(False))
    for place, (a, b) in enumerate(pairs_of(len(names))):
        spread, test, decided = ranking.fit.pairs[place], ranking.tests[place], ranking.decided[place]
        yield PairResult(
            a=names[a],
            b=names[b],
            margin=known(spread.mean),
            interval=test.interval,
            p=ranking.adjusted[place],
            beyond_chance=decided,
            cells=int(own.cells[place]),
            score_a=int(own.score_a[place]),
            score_b=int(own.score_b[place]),
            unadjusted_p=test.p,
            standard_error=test.standard_error,
            df=test.df,
            no_interval=test.no_interval,
            these_evaluators=for_these_people(spread, rule, clicked=clicked),
            contradiction=_contradiction(votes, place, ranking, rule),
            needed=needed(spread, rule, level) if test.interval and not decided else None,
        )


def _contradiction(votes: Votes, pair: int, ranking: Ranking, rule: ChanceRule) -> Contradiction | None:
    """Tell whether a pair's own votes favour a system that the ratings do not, and whether chance explains it."""
    own = int(votes.by_pair.margin[pair])
    if not own or own * ranking.fit.pairs[pair].mean > 0:
        return None
    (alone,) = fit(votes.cells.only(votes.cells.pair == pair).as_one_pair()).pairs
    return "clear" if ranking.decided[pair] or for_other_people(alone, rule).beyond_chance else "slight"
