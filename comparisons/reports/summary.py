"""From a reading of the votes to the result."""

from dataclasses import asdict

from comparisons.method.output import Kind
from comparisons.method.pages.content import A, B
from comparisons.method.statistics import slices
from comparisons.method.statistics.agreement import agreement
from comparisons.method.statistics.needed import needed
from comparisons.method.statistics.result import Result, System
from comparisons.method.statistics.robustness import robustness, side_preference
from comparisons.method.statistics.verdict import for_other_people, for_these_people, spread
from comparisons.method.statistics.votes import Votes
from comparisons.models import Comparison
from comparisons.reports import wording
from comparisons.services.counting import Reading


def summarise(reading: Reading) -> Result:
    comparison, votes = reading.comparison, reading.votes
    a, b = (_system(votes, system, comparison.system_names[system]) for system in (A, B))
    margin, clicks = a.score - b.score, int(votes.clicks.sum())
    found = spread(votes.evaluator, votes.page, votes.margins)
    chance = for_other_people(found, clicked=clicks > 0)
    provisional = comparison.state != Comparison.State.CLOSED
    return Result(
        systems=(a, b),
        margin=margin,
        mean_margin=found.mean if found.pages else None,
        **asdict(chance),
        beyond_chance=chance.beyond_chance,
        winner=(a if margin > 0 else b).name if margin else None,
        provisional=provisional,
        verdict=wording.verdict(a, b, chance, cells=len(votes.margins), provisional=provisional),
        these_evaluators=for_these_people(found, clicked=clicks > 0),
        needed=needed(found) if chance.interval and not chance.beyond_chance else None,
        evaluators=found.evaluators,
        pages=found.pages,
        cells=len(votes.margins),
        clicks=clicks,
        excluded=list(reading.excluded),
        evaluator_split=slices.split(votes.by_evaluator),
        page_split=slices.split(votes.by_page),
        robustness=robustness(votes, reading.names),
        sides=side_preference(votes),
        agreement=agreement(votes),
        by_relation=slices.by_relation(votes, relation_names(comparison))
        if comparison.kind == Kind.SKETCH
        else [],
        by_band=slices.by_band(votes) if comparison.kind == Kind.TERMS else [],
        by_answer=slices.by_answer(votes, reading.answers),
    )


def relation_names(comparison: Comparison) -> list[str]:
    preview = comparison.preview
    return [pair.name for pair in preview.account.pairing] if preview else []


def _system(votes: Votes, system: int, name: str) -> System:
    own = votes.targets.system == system
    relations = int((own & votes.targets.whole).sum())
    return System(
        name=name,
        score=int(votes.scores[:, system].sum()),
        item_buttons=int(own.sum()) - relations,
        relation_buttons=relations,
        plus=int(votes.plus @ own),
        minus=int(votes.minus @ own),
    )
