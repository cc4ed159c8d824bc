"""From the counted votes to the result."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from comparisons.method.output import Kind
from comparisons.method.statistics import breakdowns, slices
from comparisons.method.statistics.agreement import agreement
from comparisons.method.statistics.arrays import Ints
from comparisons.method.statistics.result import KeptOutcome, Outcome, Result
from comparisons.method.statistics.robustness import robustness, side_preference
from comparisons.reports.judging import model_results
from comparisons.reports.verdicts import verdict
from comparisons.services.counting import CountedVotes, count_votes
from comparisons.services.scope import Scope
from evalsite.core.errors import InputError
from evalsite.workspace.database.snapshot import snapshot


@dataclass(frozen=True)
class Findings:
    counted: CountedVotes
    result: Result


def findings(scope: Scope) -> Findings:
    """Count the votes, and work out the outcome, where it comes from and how solid it is."""
    with snapshot():
        counted = count_votes(scope)
        return Findings(counted, _result(counted))


def _result(counted: CountedVotes) -> Result:
    scope, votes, outcome = counted.scope, counted.votes, counted.outcome()
    rounds = [] if scope.pair else list(scope.comparison.rounds.all())
    return Result(
        **vars(outcome),
        verdict=verdict(outcome),
        sides=side_preference(votes, outcome.rule),
        agreement=agreement(votes, counted.pages.items_by_round if outcome.is_ranking else None),
        strata=list(breakdowns.by_stratum(votes, scope.systems, outcome.rule)),
        first_closings=[_kept(scope, each.first_closing) for each in rounds if each.first_closing],
        rounds=[_kept(scope, each.ending) for each in rounds if each.ending],
        models=[] if scope.pair else model_results(counted, outcome.rule),
        **(_of_the_ratings(counted) if outcome.is_ranking else _of_the_margin(counted)),
    )


def earlier_round(scope: Scope, number: int) -> KeptOutcome:
    """Load the outcome that a round had when the next system was added."""
    kept = next((each.ending for each in scope.comparison.rounds.all() if each.number == number), None)
    if not kept:
        raise InputError(f"This comparison has no earlier round {number}.")
    return _kept(scope, kept)


def _groups_of_targets(counted: CountedVotes) -> Iterator[tuple[str, Ints, list[str]]]:
    """Yield a sketch's relations or a term list's bands: which they are, each target's group, and their names."""
    comparison, targets = counted.comparison, counted.votes.targets
    if comparison.kind == Kind.SKETCH:
        yield "relation", targets.relation, comparison.relation_names
    if comparison.kind == Kind.TERMS and targets.count:
        yield "band", *slices.bands(targets)


def _of_the_margin(counted: CountedVotes) -> dict[str, Any]:
    votes = counted.votes
    return {
        "evaluator_split": slices.split(votes.by_evaluator),
        "page_split": slices.split(votes.by_page),
        "robustness": robustness(votes, counted.names),
        "by_answer": slices.by_answer(votes, counted.answers),
        **{
            f"by_{what}": slices.by_targets(votes, groups, names)
            for what, groups, names in _groups_of_targets(counted)
        },
    }


def _of_the_ratings(counted: CountedVotes) -> dict[str, Any]:
    votes = counted.votes
    found = {
        what: breakdowns.by_targets(votes, groups, names)
        for what, groups, names in _groups_of_targets(counted)
    }
    return {"ratings_by": found | {"answer": breakdowns.by_answer(votes, counted.answers)}}


def _kept(scope: Scope, stored: Any) -> KeptOutcome:
    """Load a stored outcome under the names that its systems have now."""
    old = msgspec.convert(stored, Outcome)
    names = {system.name: name for system, name in zip(old.systems, scope.systems, strict=False)}
    outcome = replace(
        old,
        systems=[replace(each, name=names[each.name]) for each in old.systems],
        pairs=[replace(each, a=names[each.a], b=names[each.b]) for each in old.pairs],
        winner=names.get(old.winner or ""),
    )
    return KeptOutcome(**vars(outcome), verdict=verdict(outcome))
