"""A paragraph for a paper's methods section, filled in from what was really done."""

from collections.abc import Iterator

from comparisons.method.output import Kind
from comparisons.method.pages.preview import Preview
from comparisons.method.pages.rules import Rules
from comparisons.method.statistics.result import Chance, Outcome, Result
from comparisons.models import Assignment
from comparisons.reports import judging
from comparisons.reports.explanations import NO_INTERVAL
from comparisons.reports.rankings import pair_rows
from comparisons.reports.verdicts import ALL
from comparisons.services.counting import CountedVotes
from comparisons.services.scope import Scope
from evalsite.core.wording import counted, listed, number, p_value, span, whole_range

_METHOD = (
    "Kovář, V. (2016). Evaluating Natural Language Processing Tasks with Low Inter-Annotator Agreement: "
    "The Case of Corpus Applications. Tenth Workshop on Recent Advances in Slavonic Natural Language "
    "Processing (RASLAN 2016).",
    "MacKinnon, J. G., Nielsen, M. Ø. and Webb, M. D. Jackknife Inference with Two-Way Clustering. "
    "arXiv:2406.08880.",
)
_WATCHING = (
    "Wang, H. and Ramdas, A. Anytime-valid t-tests and confidence sequences for Gaussian means "
    "with unknown variance."
)
_COMPARED = {
    Kind.SKETCH: ("word sketches", "of each relation"),
    Kind.THESAURUS: ("thesauri", "for each headword"),
    Kind.TERMS: ("term lists", "of each list"),
}
_JACKKNIFE = (
    "a jackknife clustered on both evaluators and {}s, with the maximum rule of MacKinnon, Nielsen and Webb"
)


def references(outcome: Outcome) -> list[str]:
    """List the works that the paragraph cites."""
    return [*_METHOD, *[_WATCHING] * (outcome.rule == "watching")]


def paragraph(votes: CountedVotes, result: Result) -> str:
    """Describe the material, the procedure, the scoring and the outcome."""
    scope, comparison = votes.scope, votes.comparison
    kind, rules, preview = Kind(comparison.kind), comparison.rules, comparison.preview
    assert preview, "Only a draft has none."
    sentences = [
        f"We compared the {_COMPARED[kind][0]} of {listed(scope.systems, ALL)} side by side and blind, "
        "following Kovář.",
        *_material(scope, preview),
        *_later_rounds(scope, preview),
        *_procedure(votes, result),
        *_scoring(kind, rules),
        *(_ranking(result, scope.subject_noun) if result.is_ranking else _margin(result)),
        *_rule(result),
        *judging.sentences(result.models),
    ]
    return " ".join(sentences)


def _material(scope: Scope, preview: Preview) -> Iterator[str]:
    kind, rules, account = Kind(scope.comparison.kind), scope.comparison.rules, preview.account
    pages = counted(sum(pair.pages for pair in preview.pairs if pair.round == 1), "page")
    common = "shown apart, without buttons" if rules.show_common else "hidden"
    if scope.is_ranking:
        yield f"A page set two systems against each other on one {scope.subject_noun}."
    yield (
        f"We took the top {counted(account.depth, 'item')} {_COMPARED[kind][1]}; items that both systems gave "
        f"({'respecting' if rules.match_case else 'ignoring'} case) were {common}."
    )
    if kind == Kind.TERMS:
        bands = f", in {counted(preview.subjects[0], 'band')}" * scope.is_ranking
        yield f"The terms that differed were spread over {pages} in order of rank{bands}."
        return
    identical = f"; leaving out {account.identical:,} with no difference" if account.identical else ", which"
    yield f"{_sample(rules, preview)}{identical} gave {pages}."
    if account.strata:
        yield _strata(preview)
    names = zip(scope.comparison.relation_names, account.pairing, strict=True)
    if left_out := [name for name, relation in names if relation.left_out]:
        yield f"These relations were not compared: {'; '.join(left_out)}."


def _sample(rules: Rules, preview: Preview) -> str:
    account = preview.account
    shared = counted(account.shared, "shared headword")
    if not account.not_sampled:
        return f"We used every shared headword ({account.shared:,})"
    if not account.was_drawn(rules):
        return f"Of {shared} we chose {account.sampled:,}"
    among = " from a list of our own" if rules.headwords else ""
    evenly = ", equally from each stratum as far as its size allowed" * bool(account.strata)
    return f"Of {shared} we drew {account.sampled:,} at random{among}{evenly} (seed {rules.seed})"


def _strata(preview: Preview) -> str:
    strata = preview.account.strata
    sizes = "; ".join(f"{each.name}: {each.sampled:,} of {each.shared:,}" for each in strata)
    bands = " Frequencies made three bands with equally many headwords." * any(
        each.frequencies for each in strata
    )
    unlisted = preview.account.unstratified
    return (
        f"The strata were {sizes}.{bands}"
        + f" We left out {counted(unlisted, 'headword')} with no stratum." * bool(unlisted)
    )


def _later_rounds(scope: Scope, preview: Preview) -> Iterator[str]:
    for round in range(2, scope.comparison.round + 1):
        pairs = [pair for pair in preview.pairs if pair.round == round]
        against = listed([scope.systems[pair.a] for pair in pairs], ALL)
        pages = counted(sum(pair.pages for pair in pairs), "page")
        yield f"In round {round}, {scope.systems[pairs[0].b]} was added and set against {against} on {pages}."


def _procedure(votes: CountedVotes, result: Result) -> Iterator[str]:
    figures = (
        "; scores and frequencies were shown where both systems gave them"
        * votes.comparison.rules.show_scores
    )
    yield f"Sides and the order of pages were drawn at random for each evaluator{figures}."
    if result.is_ranking:
        once = " a round" * (result.round > 1)
        yield f"Each saw a {votes.scope.subject_noun} at most once{once}, and the pairs were dealt evenly."
    yield from _as_dealt(votes)
    yield (
        f"The result rests on {counted(result.clicks, 'click')} by {counted(result.evaluators, 'evaluator')} "
        f"on {counted(result.pages, 'page')} ({counted(result.cells, 'evaluator–page pair')})"
        + (f", after we excluded {counted(len(result.excluded), 'evaluator')}." if result.excluded else ".")
    )


def _as_dealt(votes: CountedVotes) -> Iterator[str]:
    """Tell what those who count were given and did, since the settings can change while voting is open."""
    comparison, preview = votes.comparison, votes.comparison.preview
    voted = {name for name, seen in zip(votes.names, votes.votes.by_evaluator.seen, strict=True) if seen}
    people = [each for each in comparison.evaluators.defer("consent", "answers") if str(each) in voted]
    if not people or not preview:
        return
    fewest, most = min(each.page_count for each in people), max(each.page_count for each in people)
    if fewest < sum(preview.subjects):
        given = counted(most, "page") if fewest == most else f"from {fewest:,} to {counted(most, 'page')}"
        yield f"Each evaluator was given {given}, the least-covered first."
    if practised := sum(each.practice for each in people):
        who = "Evaluators" if practised == len(people) else f"Of {len(people):,} evaluators, {practised:,}"
        yield f"{who} began with a practice page."
    if checks := comparison.checks.count():
        answered = Assignment.objects.filter(
            Assignment.IS_CELL, page__comparison=comparison, page__is_check=True
        )
        reached = set(answered.values_list("evaluator", flat=True)) & {each.pk for each in people}
        yield (
            f"The pages included {counted(checks, 'attention check')}, which did not enter the score; "
            f"{len(reached):,} of {counted(len(people), 'evaluator')} answered "
            f"{'it' if checks == 1 else 'at least one'}."
        )


def _scoring(kind: Kind, rules: Rules) -> Iterator[str]:
    yield "A click on an item gave its system +1 or −1."
    if kind == Kind.SKETCH:
        yield (
            f"Where a relation differed by more than {counted(rules.threshold, 'item')}, "
            "evaluators judged each side as a whole, for +2 or −2."
        )
    yield f"Clicking was optional, and net clicks on one pair of buttons counted up to {rules.click_cap} either way."


def _margin(result: Result) -> Iterator[str]:
    a, b = result.systems
    yield f"Summed over evaluators, {a.name} scored {number(a.score)} and {b.name} scored {number(b.score)}."
    if result.mean_margin is not None:
        yield (
            f"The mean margin ({a.name} less {b.name}) for one evaluator on one page was "
            f"{number(result.mean_margin, 2, signed=True)}. By {_JACKKNIFE.format('page')}, {_chance(result)}. "
            f"For these evaluators only, by a jackknife over pages, {_chance(result.these_evaluators)}."
        )


def _chance(chance: Chance | Result) -> str:
    if chance.interval is None or chance.p is None:
        return f"there was no interval ({NO_INTERVAL[chance.no_interval]})"
    df = number(chance.df, 1).removesuffix(".0")
    return f"the 95% interval was {span(chance.interval)} (df = {df}, {p_value(chance.p)})"


def _ranking(result: Result, noun: str) -> Iterator[str]:
    yield (
        f"We multiplied each evaluator's margin on a page by the share of {noun}s on which that pair differed, "
        f"and fitted ratings that sum to zero by least squares. Each difference of two ratings was tested by "
        f"{_JACKKNIFE.format(noun)}, and the {len(result.pairs)} p-values were adjusted by Holm's method."
    )
    rated = [each for each in (result.systems[at] for at in result.order) if each.rating is not None]
    if not rated:
        return
    ratings = [
        f"{each.name} {number(each.rating, 2, signed=True)} (rank {whole_range(each.rank)})" for each in rated
    ]
    yield f"In points a {noun} above the average system, the ratings were {listed(ratings, ALL)}."
    decided = sum(pair.beyond_chance for pair in result.pairs)
    yield f"Of {len(result.pairs)} pairs, {decided or 'none'} differed at the 5% level."
    if against := [
        f"{row.ahead} against {row.behind}" for row in pair_rows(result) if row.pair.contradiction == "clear"
    ]:
        yield f"The head-to-head votes contradicted the ratings for {listed(against)}."


def _rule(result: Result) -> Iterator[str]:
    if result.strata:
        yield "Intervals within strata are descriptive."
    if result.rule == "closing":
        yield "We used the closing rule, Student's t, once voting had closed."
    else:
        why = "" if result.provisional else ", because votes came after a first closing"
        yield (
            "We used the watching rule, a mixture martingale of the t test that holds however often the result is "
            f"looked at (Wang and Ramdas){why}."
        )
    if result.provisional:
        yield "Voting had not closed, so these figures are provisional."
