"""The margin of two systems in plain sentences, for a reader with no statistics."""

from collections.abc import Callable
from typing import NamedTuple

from comparisons.method.statistics.result import Chance, NoInterval, Outcome, Result
from comparisons.reports.verdicts import too_early
from evalsite.core.wording import counted, listed, number, p_value, share, span

FEW_EVALUATORS = 3
NO_INTERVAL: dict[NoInterval | None, str] = {
    "too few": "too few evaluators or pages",
    "too early": "too few evaluators or pages for the watching rule",
    "unconnected": "too few votes link the systems",
    "nobody clicked": "nobody clicked",
    "every cell agrees": "the margins had no spread",
    "every average agrees": "the averages had no spread",
}


def other_people(result: Outcome) -> str:
    """Answer "would other people, on other words, agree?"."""
    answer = _answer(result, result, "two evaluators and two pages")
    if result.interval and not result.beyond_chance and result.evaluators <= FEW_EVALUATORS:
        return f"{answer} With so few evaluators the answer can seldom be yes."
    return answer


def these_people(result: Outcome) -> str:
    """Answer "would the same evaluators agree on other words?"."""
    return _answer(result, result.these_evaluators, "two pages")


def _answer(result: Outcome, chance: Chance | Outcome, least: str) -> str:
    """Put a test into words. `least` is what it takes to have an interval."""
    if chance.interval is None or chance.p is None:
        return _no_interval(result, chance.no_interval, least)
    likely = f"The average margin would probably be from {span(chance.interval)} (95% interval, {p_value(chance.p)})"
    if chance.beyond_chance:
        return f"Very likely. {likely}, and all of that range favours {result.winner}."
    return f"It is not clear. {likely}. That range includes zero, so either system could be the better one."


def _no_interval(result: Outcome, reason: str | None, least: str) -> str:
    if reason == "too few":
        have = f"{counted(result.evaluators, 'evaluator')} on {counted(result.pages, 'page')}"
        return f"There are too few votes to tell. It takes at least {least}, and these come from {have}."
    if reason == "too early":
        return too_early(result)
    if reason == "every average agrees":
        return (
            "There is no interval. The margins differ, but they even out to the same average, "
            "which leaves no spread to measure chance by."
        )
    if reason == "nobody clicked":
        return "There is no telling, because nobody has clicked."
    return "There is no interval, because the margins all agree, which leaves no spread to measure chance by."


def what_would_settle_it(result: Outcome) -> str:
    need = result.needed
    if need is None:
        return ""
    if need.short is None:
        return "A margin this small would stay undecided even with a hundred times the evaluators and pages."
    people, pages = counted(need.evaluators or 0, "more evaluator"), counted(need.pages or 0, "more page")
    settle = "would probably settle a margin of this size"
    if need.short == "both":
        return f"Evaluators and pages are both short: roughly {people} and {pages}, together, {settle}."
    first, second, other = (
        (people, pages, "pages") if need.short == "evaluators" else (pages, people, "evaluators")
    )
    rest = (
        f"So would roughly {second}." if need.evaluators and need.pages else f"More {other} alone would not."
    )
    return f"{need.short.capitalize()} are in shortest supply: roughly {first} {settle}. {rest}"


class Recount(NamedTuple):
    how: str
    holds: bool
    outcome: str


def recounts(result: Result, labelled: Callable[[str], str] = str) -> list[Recount]:
    """Say whether the outcome stands when the same votes are counted in other ways."""
    found, rows = result.robustness, list[Recount]()
    if found is None:
        return rows
    if found.without_one:
        low, high = (number(margin, signed=True) for margin in found.without_one)
        outcome = f"The margin is {low if low == high else f'from {low} to {high}'}."
        if found.decisive:
            outcome += f" The outcome changes without {'any one of ' * (len(found.decisive) > 1)}"
            outcome += f"{listed(list(map(labelled, found.decisive)))}."
        rows.append(Recount("Without any one evaluator", not found.decisive, outcome))
    if found.equal_weight is not None:
        by = f"{share(abs(found.equal_weight))} of the points that an evaluator gives, on average"
        rows.append(_recount(result, "With every evaluator given equal weight", found.equal_weight, by))
    by = counted(abs(found.counted_once), "point")
    return [*rows, _recount(result, "With repeated clicks counted once", found.counted_once, by)]


def _recount(result: Result, how: str, margin: float, by: str) -> Recount:
    ahead = result.systems[margin < 0].name if margin else None
    return Recount(how, ahead == result.winner, f"{ahead} is ahead by {by}." if ahead else "They are level.")
