"""Comparisons as the dashboard lists them."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Count, Sum

from comparisons.method.output import Kind
from comparisons.method.pages.content import Pair
from comparisons.models import Assignment, Comparison
from comparisons.services import roster
from evalsite.core.wording import counted, listed, number
from evalsite.workspace.overview import Overview

State = Comparison.State


class PairSums(NamedTuple):
    cells: int
    score_a: int
    score_b: int
    clicks: int
    finished: int


def overviews(ids: list[int]) -> dict[int, Overview]:
    """Describe each comparison from the cells that its result counts, in five queries however many there are."""
    cells = Assignment.objects.filter(
        Assignment.IS_CELL, evaluator__comparison__in=ids, evaluator__exclusion="", page__is_check=False
    )
    sums: dict[int, dict[Pair, PairSums]] = defaultdict(dict)
    for pk, a, b, *figures in cells.values_list(
        "evaluator__comparison", "page__system_a", "page__system_b"
    ).annotate(Count("pk"), Sum("score_a"), Sum("score_b"), Sum("click_count"), Count("finished_at")):
        sums[pk][a, b] = PairSums(*figures)
    people = dict(cells.values_list("evaluator__comparison").annotate(Count("evaluator", distinct=True)))
    due = roster.pages_due(ids)
    return {
        each.pk: _overview(each, sums[each.pk], people.get(each.pk, 0), due[each.pk])
        for each in Comparison.objects.filter(pk__in=ids).prefetch_related("systems")
    }


def _overview(comparison: Comparison, sums: dict[Pair, PairSums], people: int, due: int) -> Overview:
    finished = sum(each.finished for each in sums.values())
    progress = f"{counted(people, 'evaluator')}, {number(finished)} of {counted(due, 'page')}"
    if not people:
        progress = "Not open for voting" if comparison.is_draft else "Nobody has voted"
    return Overview(
        kind=Kind(comparison.kind).label,
        state=comparison.get_state_display(),
        progress=progress,
        share=finished / due if people and due else None,
        headline=_headline(comparison, sums)
        if any(each.clicks for each in sums.values())
        else _no_votes(comparison, due),
        active=comparison.state == State.OPEN,
    )


def _no_votes(comparison: Comparison, due: int) -> str:
    match comparison.state:
        case State.DRAFT:
            return "Check the set-up, then open voting."
        case State.CLOSED:
            return "Voting closed with no clicks that count."
        case State.PAUSED:
            return "No votes yet, and voting is paused."
    return "No votes yet." if due else "No votes yet. Send evaluators their links."


def _headline(comparison: Comparison, sums: dict[Pair, PairSums]) -> str:
    names, closed = comparison.system_names, comparison.state == State.CLOSED
    if len(names) > 2:
        return _order(comparison, sums, "By rating" if closed else "By rating so far")
    (low, loser), (high, winner) = sorted(zip((sums[0, 1].score_a, sums[0, 1].score_b), names, strict=True))
    if high == low:
        return f"Level, at {counted(high, 'point')} each."
    verb = "wins on the sum" if closed else "leads so far"
    return f"{winner} {verb}: {counted(high, 'point')} against {number(low)} for {loser}."


def _order(comparison: Comparison, sums: dict[Pair, PairSums], start: str) -> str:
    from comparisons.method.statistics.ratings import rate_pairs  # NumPy is slow to import.

    names, preview = comparison.system_names, comparison.preview
    shares = preview.shares if preview else {}
    totals = {
        pair: (each.cells, (each.score_a - each.score_b) * shares.get(pair, 1)) for pair, each in sums.items()
    }
    levels: dict[float | None, list[str]] = defaultdict(list)
    for name, rating in sorted(zip(names, rate_pairs(len(names), totals), strict=True)):
        levels[rating].append(name)
    rated = sorted((rating for rating in levels if rating is not None), reverse=True)
    if not rated:
        return "The votes do not link all the systems, so there is no order."
    unrated = f" No votes on {listed(levels[None])}." if None in levels else ""
    return f"{start}: {' > '.join(' = '.join(levels[rating]) for rating in rated)}.{unrated}"
