"""A result in plain sentences, for a reader with no statistics."""

from typing import NamedTuple

from comparisons.method.statistics.result import Chance, NoInterval, Result, System
from evalsite.core.wording import counted, listed, number, p_value, span

FEW_EVALUATORS = 3
NO_INTERVAL: dict[NoInterval | None, str] = {
    "too few": "too few evaluators or pages",
    "nobody clicked": "nobody clicked",
    "every cell agrees": "the margins had no spread",
}


def verdict(a: System, b: System, chance: Chance, *, cells: int, provisional: bool) -> str:
    if not cells:
        return "No votes yet." if provisional else "Voting closed with no votes that count."
    if not a.plus + a.minus + b.plus + b.minus:
        return "Nobody has clicked on either system, so neither is ahead."
    if a.score == b.score:
        return f"{a.name} and {b.name} are level, at {counted(a.score, 'point')} each."
    ahead, behind = (a, b) if a.score > b.score else (b, a)
    verb, noun = ("leads", "lead") if provisional else ("wins", "win")
    if chance.beyond_chance:
        ending = f"and the {noun} is more than chance"
    elif chance.interval:
        ending = f"but the {noun} could be chance"
    else:
        ending = "but these votes cannot show whether that is more than chance"
    sums = f"{counted(ahead.score, 'point')} against {number(behind.score)} for {behind.name}"
    return f"{ahead.name} {verb} with {sums}, {ending}."


def other_people(result: Result) -> str:
    """The answer to "would other people, on other words, agree?"."""
    if result.interval is None or result.p is None:
        return _no_interval(result, result.no_interval, "two evaluators and two pages")
    answer = _answer(result, result.interval, result.p, result.beyond_chance)
    if not result.beyond_chance and result.evaluators <= FEW_EVALUATORS:
        return f"{answer} With so few evaluators the answer can seldom be yes."
    return answer


def these_people(result: Result) -> str:
    """The answer to "would the same evaluators agree on other words?"."""
    chance = result.these_evaluators
    if chance.interval is None or chance.p is None:
        return _no_interval(result, chance.no_interval, "two pages")
    return _answer(result, chance.interval, chance.p, chance.beyond_chance)


def _answer(result: Result, interval: tuple[float, float], p: float, beyond_chance: bool) -> str:
    likely = f"The average margin would probably be from {span(interval)} (95% interval, {p_value(p)})"
    if beyond_chance:
        return f"Very likely. {likely}, and all of that range favours {result.winner}."
    return f"It is not clear. {likely}. That range includes zero, so either system could be the better one."


def _no_interval(result: Result, reason: str | None, least: str) -> str:
    if reason == "too few":
        have = f"{counted(result.evaluators, 'evaluator')} on {counted(result.pages, 'page')}"
        return f"There are too few votes to tell. It takes at least {least}, and these come from {have}."
    if reason == "nobody clicked":
        return "There is no telling, because nobody has clicked."
    return "There is no interval, because the margins all agree, which leaves no spread to measure chance by."


def what_would_settle_it(result: Result) -> str:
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


def recounts(result: Result) -> list[Recount]:
    """Whether the outcome stands when the same votes are counted in other ways."""
    found, rows = result.robustness, []
    if found.without_one:
        low, high = (number(margin, signed=True) for margin in found.without_one)
        outcome = f"The margin is {low if low == high else f'from {low} to {high}'}."
        if found.decisive:
            outcome += f" The outcome changes without {'any one of ' * (len(found.decisive) > 1)}"
            outcome += f"{listed(found.decisive)}."
        rows.append(Recount("Without any one evaluator", not found.decisive, outcome))
    if found.equal_weight is not None:
        by = f"{abs(found.equal_weight):.1%} of the points that an evaluator gives, on average"
        rows.append(_recount(result, "With every evaluator given equal weight", found.equal_weight, by))
    by = counted(abs(found.counted_once), "point")
    return [*rows, _recount(result, "With repeated clicks counted once", found.counted_once, by)]


def _recount(result: Result, how: str, margin: float, by: str) -> Recount:
    ahead = result.systems[margin < 0].name if margin else None
    return Recount(how, ahead == result.winner, f"{ahead} is ahead by {by}." if ahead else "They are level.")
