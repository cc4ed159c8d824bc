"""What the templates of the results pages and of the report are given."""

from dataclasses import replace
from typing import Any

from comparisons.method.statistics.result import Outcome
from comparisons.method.statistics.slices import strongest
from comparisons.reports import explanations, rankings, verdicts
from comparisons.reports.charts import charts, outcome_charts
from comparisons.reports.examples import examples
from comparisons.reports.findings import Findings, earlier_round, findings
from comparisons.services.counting import CountedVotes, count_votes
from comparisons.services.scope import Scope, pair_key
from evalsite.core.wording import listed

BUSIEST = 5


def page_context(found: Findings) -> dict[str, Any]:
    """Gather what the results page and the report show."""
    counted, result = found.counted, found.result
    noun, figures = counted.scope.subject_noun, charts(counted, result, labelled=True)
    excluded = [counted.labelled(name) + f" ({why})" * bool(why) for name, why in counted.excluded.items()]
    context = _outcome_context(result, counted.scope) | {
        "charts": figures,
        "excluded": listed(excluded),
        "reopened": verdicts.is_reopened(result),
        "strata": rankings.strata(result, noun),
        "busiest": _busiest(counted),
        "examples": {
            heading: [(counted.scope.systems[at], lists[at]) for at in _shown_order(result)]
            for heading, lists in examples(counted).items()
        },
    }
    if result.is_ranking:
        return context | {
            "parts": rankings.parts(result),
            "clearest": rankings.clearest_pages(counted),
            "evaluators": rankings.evaluators(counted, result),
        }
    slices = [chart for name, chart in figures.items() if name not in ("margin", "ratings")]
    return context | {
        "recounts": explanations.recounts(result, counted.labelled),
        "slices": [slices[start : start + 2] for start in range(0, len(slices), 2)],
    }


def pair_context(scope: Scope) -> dict[str, Any]:
    """Gather a pair's own votes, with what the whole ranking says of it."""
    assert scope.pair, "The caller has chosen one."
    whole = count_votes(replace(scope, pair=None)).outcome()
    row = next(row for row in rankings.pair_rows(whole) if row.key == pair_key(*scope.pair))
    return page_context(findings(scope)) | {
        "row": row,
        "ranking_noun": replace(scope, pair=None).subject_noun,
    }


def round_context(scope: Scope, number: int) -> dict[str, Any]:
    """Gather an earlier round as it was."""
    return _outcome_context(earlier_round(scope, number), scope)


def _outcome_context(outcome: Outcome, scope: Scope) -> dict[str, Any]:
    """Gather what needs only the outcome, which is all that is kept of an earlier round."""
    noun = scope.subject_noun
    context: dict[str, Any] = {
        "comparison": scope.comparison,
        "result": outcome,
        "noun": noun,
        "charts": outcome_charts(outcome, noun),
        "systems": [outcome.systems[position] for position in _shown_order(outcome)],
        "has_relations": any(system.relation_buttons for system in outcome.systems),
    }
    if not outcome.is_ranking:
        return context | {
            "other_people": explanations.other_people(outcome),
            "these_people": explanations.these_people(outcome),
            "would_settle": explanations.what_would_settle_it(outcome),
        }
    pairs = rankings.pair_rows(outcome)
    return context | {
        "pairs": pairs,
        "missing": list(verdicts.what_is_missing(outcome, noun)),
        "contradicted": [row for row in pairs if row.pair.contradiction == "clear"],
        "open_pairs": [(row, verdicts.to_settle(row.pair.needed, noun)) for row in pairs if row.pair.needed],
    }


def _shown_order(outcome: Outcome) -> list[int]:
    """Give the order in which a page shows the systems. Of two, A is first, because every margin is A's less B's."""
    return outcome.order if outcome.is_ranking else [0, 1]


def _busiest(counted: CountedVotes) -> list[tuple[str, float]]:
    clicks = counted.votes.by_evaluator.clicks
    return [
        (counted.labelled(counted.names[each]), clicks[each] / clicks.sum())
        for each in strongest(clicks, BUSIEST)
    ]
