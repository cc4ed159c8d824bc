"""A paragraph for a paper's methods section, filled in from what was really done."""

from collections.abc import Iterator

from django.db.models import Count, Q

from comparisons.method.output import Kind
from comparisons.method.pages.diff import Selection
from comparisons.method.pages.rules import Rules
from comparisons.method.statistics.result import Chance, Result
from comparisons.reports.wording import NO_INTERVAL
from comparisons.services.counting import Reading
from evalsite.core.wording import counted, number, p_value, span

REFERENCES = (
    "Kovář, V. (2016). Evaluating Natural Language Processing Tasks with Low Inter-Annotator Agreement: "
    "The Case of Corpus Applications. Tenth Workshop on Recent Advances in Slavonic Natural Language "
    "Processing (RASLAN 2016).",
    "MacKinnon, J. G., Nielsen, M. Ø. and Webb, M. D. Jackknife Inference with Two-Way Clustering. "
    "arXiv:2406.08880.",
)
_COMPARED = {
    Kind.SKETCH: ("word sketches", "of each relation"),
    Kind.THESAURUS: ("thesauri", "for each headword"),
    Kind.TERMS: ("term lists", "of each list"),
}


def paragraph(reading: Reading, result: Result) -> str:
    comparison = reading.comparison
    kind, rules, preview = Kind(comparison.kind), comparison.rules, comparison.preview
    assert preview, "Only a draft has none."
    a, b = comparison.system_names
    sentences = [
        f"We compared the {_COMPARED[kind][0]} of {a} and {b} side by side and blind, following Kovář.",
        *_material(kind, rules, preview.account, preview.pages),
        *_procedure(reading, result),
        *_scoring(kind, rules),
        *_outcome(result),
    ]
    return " ".join(sentences)


def _material(kind: Kind, rules: Rules, account: Selection, pages: int) -> Iterator[str]:
    common = "shown apart, without buttons" if rules.show_common else "hidden"
    yield (
        f"We took the top {counted(account.depth, 'item')} {_COMPARED[kind][1]}; items that both systems gave "
        f"({'respecting' if rules.match_case else 'ignoring'} case) were {common}."
    )
    if kind == Kind.TERMS:
        yield f"The terms that differed were spread over {counted(pages, 'page')} in order of rank."
        return
    shared, taken = counted(account.shared, "shared headword"), account.shared - account.not_sampled
    if not account.not_sampled:
        sample = f"We used every shared headword ({account.shared:,})"
    elif rules.sample_size and taken == rules.sample_size:
        among = " from a list of our own" if rules.headwords else ""
        sample = f"Of {shared} we drew {taken:,} at random{among} (seed {rules.seed})"
    else:
        sample = f"Of {shared} we chose {taken:,}"
    identical = f"; leaving out {account.identical:,} with no difference" if account.identical else ", which"
    yield f"{sample}{identical} gave {counted(pages, 'page')}."
    if left_out := [pair.name for pair in account.pairing if pair.left_out]:
        yield f"These relations were not compared: {'; '.join(left_out)}."


def _procedure(reading: Reading, result: Result) -> Iterator[str]:
    comparison = reading.comparison
    figures = (
        "; scores and frequencies were shown where both systems gave them" * comparison.rules.show_scores
    )
    yield f"Sides and the order of pages were drawn at random for each evaluator{figures}."
    yield from _as_dealt(reading)
    if reading.pages.checks:
        yield f"Each also saw {counted(len(reading.pages.checks), 'attention check')}, which did not enter the score."
    yield (
        f"The result rests on {counted(result.clicks, 'click')} by {counted(result.evaluators, 'evaluator')} "
        f"on {counted(result.pages, 'page')} ({counted(result.cells, 'evaluator–page pair')})"
        + (f", after we excluded {counted(len(result.excluded), 'evaluator')}." if result.excluded else ".")
    )


def _as_dealt(reading: Reading) -> Iterator[str]:
    """From what those who count were given, since these settings can change while voting is open."""
    voted = {name for name, seen in zip(reading.names, reading.votes.by_evaluator.seen, strict=True) if seen}
    dealt = Count("assignments", filter=Q(assignments__page__is_check=False))
    everyone = reading.comparison.evaluators.annotate(dealt=dealt).only("comparison", "number", "practice")
    people = [each for each in everyone if str(each) in voted]
    if not people:
        return
    fewest, most = min(each.dealt for each in people), max(each.dealt for each in people)
    if fewest < len(reading.pages.ids):
        given = counted(most, "page") if fewest == most else f"from {fewest:,} to {counted(most, 'page')}"
        yield f"Each evaluator was given {given}, the least-covered first."
    if practised := sum(each.practice for each in people):
        who = "Evaluators" if practised == len(people) else f"Of {len(people):,} evaluators, {practised:,}"
        yield f"{who} began with a practice page."


def _scoring(kind: Kind, rules: Rules) -> Iterator[str]:
    yield "A click on an item gave its system +1 or −1."
    if kind == Kind.SKETCH:
        yield (
            f"Where a relation differed by more than {counted(rules.threshold, 'item')}, "
            "evaluators judged each side as a whole, for +2 or −2."
        )
    yield f"Clicking was optional, and net clicks on one pair of buttons counted up to {rules.click_cap} either way."


def _outcome(result: Result) -> Iterator[str]:
    a, b = result.systems
    yield f"Summed over evaluators, {a.name} scored {number(a.score)} and {b.name} scored {number(b.score)}."
    if result.mean_margin is not None:
        yield (
            f"The mean margin ({a.name} less {b.name}) for one evaluator on one page was "
            f"{number(result.mean_margin, 2, signed=True)}. By a jackknife clustered on both evaluators and pages, "
            f"with the maximum rule of MacKinnon, Nielsen and Webb, {_chance(result)}. "
            f"For these evaluators only, by a jackknife over pages, {_chance(result.these_evaluators)}."
        )
    if result.provisional:
        yield "Voting had not closed, so these figures are provisional."


def _chance(chance: Chance | Result) -> str:
    if chance.interval is None or chance.p is None:
        return f"there was no interval ({NO_INTERVAL[chance.no_interval]})"
    df = number(chance.df, 1).removesuffix(".0")
    return f"the 95% interval was {span(chance.interval)} (Student's t, df = {df}, {p_value(chance.p)})"
