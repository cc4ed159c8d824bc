"""Models' votes in the result, the methods paragraph and a table of their own. All call them model-labelled."""

from collections.abc import Iterator, Sequence

import numpy as np

from comparisons.method.pages.content import ROW, targets
from comparisons.method.statistics.judging import beside, furthest_apart, leaders, model_placings
from comparisons.method.statistics.judging_result import Disagreement, Likeness, ModelResult, Placing, Shared
from comparisons.method.statistics.result import ChanceRule
from comparisons.method.statistics.votes import Votes
from comparisons.models import Comparison, Judge, JudgedPage, Page
from comparisons.services.counting import CountedVotes
from evalsite.core.wording import counted, listed, number, share
from evalsite.core.writing.tables import Table, Value

LABELLED = "model-labelled"
MOST_APART = 5
COLUMNS = (
    "model",
    "labelled",
    "page",
    "title",
    "event",
    "system_name",
    "relation",
    "item",
    "value",
    "points",
)


def model_results(people: CountedVotes, rule: ChanceRule) -> list[ModelResult]:
    """Set each model that has voted beside the people."""
    voted = ((judge, _votes(judge, people)) for judge in people.comparison.judges.all())
    return [_result(judge, votes, people, rule) for judge, votes in voted if len(votes.page)]


def _votes(judge: Judge, people: CountedVotes) -> Votes:
    places = people.pages.places
    rows = [row for row in judge.pages.values_list("page", "a_left", "counts") if row[0] in places]
    return Votes(
        people.pages.targets,
        1,
        evaluator=np.zeros(len(rows), int),
        page=np.array([places[row[0]] for row in rows], int),
        a_left=np.array([row[1] for row in rows], bool),
        counts=[bytes(row[2]) for row in rows],
    )


def _result(judge: Judge, votes: Votes, people: CountedVotes, rule: ChanceRule) -> ModelResult:
    names, theirs = people.scope.systems, people.votes
    shared = beside(votes, theirs, people.pages.items_by_round, names, rule)
    margins = theirs.by_page.margin / np.maximum(1, theirs.by_page.cells)
    points = theirs.points / np.maximum(1, theirs.seen_by)
    return ModelResult(
        name=judge.name,
        labelled="model-labelled",
        model=judge.model,
        prompt="" if people.scope.anonymous else judge.prompt,  # It holds the researcher's instructions.
        systems=model_placings(votes, votes.by_page.seen, names, rule),
        pages=len(votes.page),
        missing=votes.targets.pages - len(votes.page),
        verdict=verdict(judge.name, shared),
        shared=shared,
        pages_apart=[
            _apart(people, page, None, votes.by_page.margin[page], margins[page])
            for page in furthest_apart(votes.by_page.margin, margins, MOST_APART)
        ],
        items_apart=[
            _apart(people, votes.targets.page[target], target, votes.points[target], points[target])
            for target in furthest_apart(votes.points, points, MOST_APART)
        ],
    )


def _apart(people: CountedVotes, place: int, target: int | None, model: int, mean: float) -> Disagreement:
    page = Page.objects.get(pk=people.pages.ids[place])
    names = dict(zip(people.scope.positions, people.scope.systems, strict=True))
    item, systems = "", [names[page.system_a], names[page.system_b]]
    if target is not None:
        found = list(targets(page.content))[target - people.pages.targets.first[place]]
        item, systems = found.name, [systems[found.system]]
    return Disagreement(page.number, page.title, item, systems, int(model), float(mean))


def verdict(name: str, shared: Shared | None) -> str:
    """Say plainly whether the model would have reached the people's verdict."""
    if shared is None:
        return f"No person has judged a page that {name} judged, so there is nothing to measure it against."
    if shared.same_verdict is None:
        return f"The pages that both {name} and people judged do not rate every system, so it is too early to say."
    its, theirs = _ahead(shared.model), _ahead(shared.people)
    against = listed([f"{winner} above {loser}" for winner, loser in shared.reversed_pairs], 3)
    if shared.same_verdict:
        opening = f"{name} would have reached the same verdict: like the people, it puts {its}."
    elif its == theirs:
        opening = f"{name} would not have reached the same verdict: it too puts {its}, but not {against}."
    else:
        opening = (
            f"{name} would not have reached the same verdict: it puts {its}, and the people put {theirs}."
        )
    return " ".join([opening, *_doubts(shared)])


def _ahead(placings: Sequence[Placing]) -> str:
    names = leaders(placings)
    return f"{names[0]} ahead" if len(names) == 1 else f"{listed(names, len(names))} level"


def _doubts(shared: Shared) -> Iterator[str]:
    its, theirs = (
        len(leaders(placings)) == 1 and all(each.rank != (1, 1) for each in placings)
        for placings in (shared.model, shared.people)
    )
    if its or theirs:
        whose = "Both leads" if its and theirs else "The model's lead" if its else "The people's lead"
        yield f"{whose} could be chance."


def sentences(models: Sequence[ModelResult]) -> Iterator[str]:
    """Describe each model's part for the methods paragraph."""
    for each in models:
        missing = f" ({each.missing:,} more are missing)" if each.missing else ""
        yield (
            f"Separately, the model {each.name}{f' ({each.model})' if each.model else ''} voted blind on "
            f"{counted(each.pages, 'page')}{missing}; these votes are {LABELLED}, and enter none of the figures above."
        )
        if shared := each.shared:
            among = shared.among_people
            ending = "" if among.same_side is None else f", and two evaluators did in {_calls(among)}"
            yield (
                f"On the {counted(shared.pages, 'page')} that people judged too, it made the same call as an evaluator "
                f"in {_calls(shared.with_people)}{ending}."
            )
            yield each.verdict


def _calls(likeness: Likeness) -> str:
    alpha = "" if likeness.pages is None else f" (Krippendorff's α = {number(likeness.pages, 2)})"
    return f"{share(likeness.same_side or 0)} of cases{alpha}"


def votes_table(comparison: Comparison) -> Table:
    """Make the table of every model's votes: a row for each page that it judged, and one for each vote there."""
    names, relations = comparison.system_names, comparison.relation_names
    found = JudgedPage.objects.filter(judge__comparison=comparison).select_related("judge", "page")

    def rows() -> Iterator[tuple[Value, ...]]:
        for judged in found.order_by("judge", "page__number").iterator(200):
            page, shown = judged.page, list(targets(judged.page.content))
            start = judged.judge.name, LABELLED, page.number, page.title
            systems = names[page.system_a], names[page.system_b]
            for place, plus, minus, points in ROW.iter_unpack(judged.counts):
                target = shown[place]
                what = systems[target.system], relations[target.row.relation], target.item_text
                yield *start, "vote", *what, plus - minus, points
            yield *start, "finished", "", "", "", None, 0

    return Table("models", COLUMNS, rows())
