"""An outcome in a sentence, and what it leaves open."""

from collections.abc import Iterator

from comparisons.method.pages.rules import MAX_SYSTEMS
from comparisons.method.statistics.outcome import highest_rated
from comparisons.method.statistics.result import Needed, Outcome, PairResult, Result
from evalsite.core.wording import counted, listed, number

ALL = MAX_SYSTEMS
"""No list of systems is cut short."""


def verdict(outcome: Outcome) -> str:
    """Say which system is best, or which cannot be told apart."""
    if not outcome.cells:
        return "No votes yet." if outcome.provisional else "Voting closed with no votes that count."
    if not any(system.plus or system.minus for system in outcome.systems):
        if outcome.is_ranking:
            return "Nobody has clicked on any system, so none is ahead."
        return "Nobody has clicked on either system, so neither is ahead."
    return _of_several(outcome) if outcome.is_ranking else _of_two(outcome)


def _of_two(outcome: Outcome) -> str:
    a, b = outcome.systems
    if a.score == b.score:
        return f"{a.name} and {b.name} are level, at {counted(a.score, 'point')} each."
    ahead, behind = (a, b) if a.score > b.score else (b, a)
    verb, noun = ("leads", "lead") if outcome.provisional else ("wins", "win")
    if outcome.beyond_chance:
        ending = f"and the {noun} is more than chance"
    elif outcome.interval:
        ending = f"but the {noun} could be chance"
    elif outcome.no_interval == "too early" and outcome.provisional:
        ending = "but it is too early to tell whether that is more than chance"
    else:
        ending = "but these votes cannot show whether that is more than chance"
    sums = f"{counted(ahead.score, 'point')} against {number(behind.score)} for {behind.name}"
    return f"{ahead.name} {verb} with {sums}, {ending}."


def _of_several(outcome: Outcome) -> str:
    leaders, yet = highest_rated(outcome.systems), "yet " * outcome.provisional
    if not leaders:
        return f"The votes do not {yet}link all the systems, so there is no ranking."
    top, others = leaders[0].name, len(outcome.systems) - 1
    if leaders[0].rank == (1, 1):
        place = "leads" if outcome.provisional else "is best"
        return f"{top} {place}: it beats the other {others} by more than chance."
    if len(leaders) > 1:
        return f"{listed(sorted(each.name for each in leaders), ALL)} share the highest rating."
    if not any(pair.beyond_chance for pair in outcome.pairs):
        return f"{top} has the highest rating, but no two systems can {yet}be told apart."
    beaten = {
        ahead_first(pair)[1] for pair in outcome.pairs if pair.beyond_chance and ahead_first(pair)[0] == top
    }
    rest = [outcome.systems[position].name for position in outcome.order[1:]]
    close, behind = ([name for name in rest if (name in beaten) == wanted] for wanted in (False, True))
    beats = f" It beats {listed(behind, ALL)} by more than chance." if behind else ""
    return f"{top} has the highest rating, but cannot {yet}be told apart from {listed(close, ALL)}.{beats}"


def ahead_first(pair: PairResult) -> tuple[str, str]:
    """Give a pair's names with the higher rated first."""
    return (pair.b, pair.a) if (pair.margin or 0) < 0 else (pair.a, pair.b)


def what_is_missing(outcome: Outcome, noun: str) -> Iterator[str]:
    """Say why some of a ranking's pairs have no interval. `noun` is what a subject is called."""
    reasons = {pair.no_interval for pair in outcome.pairs}
    unvoted = [each.name for each in outcome.systems if not each.evaluators]
    thin = [each.name for each in outcome.systems if min(each.evaluators, each.subjects) == 1]
    if unvoted:
        yield f"There are no votes on {listed(unvoted, ALL)}."
    if thin:
        yield (
            f"The votes on {listed(thin, ALL)} come from one evaluator or one {noun}. "
            "An interval takes at least two of each."
        )
    if loose := [f"{pair.a} against {pair.b}" for pair in outcome.pairs if pair.no_interval == "unconnected"]:
        yield (
            f"No votes, or those of only one evaluator or one {noun}, link {listed(loose, 3)}. "
            "More evaluators on those pages would give an interval."
        )
    if "too early" in reasons:
        yield too_early(outcome)
    if reasons & {"every cell agrees", "every average agrees"}:
        yield "Some margins leave no spread to measure chance by, so they have no interval."


def too_early(outcome: Outcome) -> str:
    """Say why the watching rule gives no interval."""
    if not outcome.provisional:
        return "Votes came after the first closing, so the watching rule holds. These are too few for it."
    ending = "" if is_reopened(outcome) else " Closing gives the final test."
    return f"It is too early to tell: the watching rule needs about five evaluators and five pages.{ending}"


def is_reopened(outcome: Outcome) -> bool:
    """Tell whether this round has had its first closing."""
    return isinstance(outcome, Result) and any(each.round == outcome.round for each in outcome.first_closings)


def to_settle(need: Needed, noun: str) -> str:
    """Say in a few words what would settle a pair."""
    people, subjects = (
        counted(need.evaluators or 0, "more evaluator"),
        counted(need.pages or 0, f"more {noun}"),
    )
    if need.short is None:
        return "Too close to settle"
    if need.short == "both":
        return f"{people} and {subjects}"
    return ", or ".join([people] * bool(need.evaluators) + [subjects] * bool(need.pages))
