"""The tally: a row for each pair of systems, in one comparison or in all."""

from collections.abc import Iterator

import numpy as np

from comparisons.method.statistics.arrays import cross_sums
from comparisons.method.statistics.ratings import pairs_of
from comparisons.reports.verdicts import ahead_first
from comparisons.services.counting import CountedVotes
from evalsite.core.writing.tables import Value

TallyRow = dict[str, Value]
TALLY = (
    *("comparison", "name", "kind", "state", "system_a", "system_b"),
    *("score_a", "score_b", "margin", "winner"),
    *("mean_margin", "interval_low", "interval_high", "p", "df", "beyond_chance"),
    *("evaluators", "excluded", "pages", "cells", "clicks", "plus_a", "minus_a", "plus_b", "minus_b"),
)
RANKING = ("round", "rating_a", "rating_b", "best_rank_a", "worst_rank_a", "best_rank_b", "worst_rank_b")


def tally_columns(rows: list[TallyRow], *extra: str) -> tuple[str, ...]:
    """List the tally's columns. Those of a ranking are there only if one of the rows is a ranking's."""
    return *TALLY, *extra, "rule", *(RANKING if any(row["is_ranking"] for row in rows) else ())


def tally_rows(counted: CountedVotes) -> Iterator[TallyRow]:
    """Yield a row for each pair: its own sums and counts, and the test of the difference of its ratings."""
    comparison, votes = counted.comparison, counted.votes
    outcome, targets = counted.outcome(), votes.targets
    count, page_pair = len(outcome.pairs), targets.matchups.pair
    plus, minus = (
        cross_sums(page_pair[targets.page], targets.system, each, (count, 2)).astype(int).tolist()
        for each in (votes.plus, votes.minus)
    )
    people = np.count_nonzero(votes.cells.by(votes.evaluator, votes.evaluators)[0], axis=0).tolist()
    pages = np.bincount(page_pair[votes.by_page.seen], minlength=count).tolist()
    for at, (pair, positions) in enumerate(zip(outcome.pairs, pairs_of(len(outcome.systems)), strict=True)):
        a, b = (outcome.systems[position] for position in positions)
        winner = ahead_first(pair)[0] if pair.margin else None
        values = (
            *(comparison.pk, comparison.name, str(comparison.kind), str(comparison.state), pair.a, pair.b),
            *(pair.score_a, pair.score_b, pair.score_a - pair.score_b, winner),
            pair.margin if outcome.is_ranking else outcome.mean_margin,
            *(*(pair.interval or (None, None)), pair.p, pair.df, pair.beyond_chance),
            *(people[at], len(outcome.excluded), pages[at], pair.cells, int(votes.by_pair.clicks[at])),
            *(plus[at][0], minus[at][0], plus[at][1], minus[at][1]),
            *(outcome.round, a.rating, b.rating, *a.rank, *b.rank, outcome.rule, outcome.is_ranking),
        )
        yield dict(zip((*TALLY, *RANKING, "rule", "is_ranking"), values, strict=True))
