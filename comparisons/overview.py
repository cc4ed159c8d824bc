"""Comparisons as the dashboard lists them."""

from django.db.models import Count, Sum
from django.template.defaultfilters import pluralize

from comparisons.method.output import Kind
from comparisons.models import Assignment, Comparison
from evalsite.workspace.overview import Overview


def overviews(ids: list[int]) -> dict[int, Overview]:
    """In three queries, however many there are."""
    counted = Assignment.objects.filter(
        evaluator__comparison__in=ids, evaluator__exclusion="", page__is_check=False
    )
    rows = counted.values("evaluator__comparison").annotate(
        a=Sum("score_a"),
        b=Sum("score_b"),
        clicked=Sum("click_count"),
        finished=Count("finished_at"),
        dealt=Count("pk"),
        evaluators=Count("evaluator", distinct=True),
    )
    sums = {row["evaluator__comparison"]: dict(row) for row in rows}
    found = Comparison.objects.filter(pk__in=ids).prefetch_related("systems")
    return {comparison.pk: _overview(comparison, sums.get(comparison.pk)) for comparison in found}


def _overview(comparison: Comparison, sums: dict[str, int] | None) -> Overview:
    progress, share = "Nobody has started", None
    headline = "No votes yet. Send evaluators their links."
    if comparison.state == Comparison.State.DRAFT:
        progress, headline = "Not open for voting", "Check the set-up, then open voting."
    elif sums:
        people, share = sums["evaluators"], sums["finished"] / sums["dealt"]
        progress = f"{people:,} evaluator{pluralize(people)}, {sums['finished']:,} of {sums['dealt']:,} pages"
        headline = _headline(comparison, sums["a"], sums["b"]) if sums["clicked"] else "No votes yet."
    return Overview(
        kind=Kind(comparison.kind).label,
        state=comparison.get_state_display(),
        progress=progress,
        share=share,
        headline=headline,
        active=comparison.state == Comparison.State.OPEN,
    )


def _headline(comparison: Comparison, a: int, b: int) -> str:
    (low, loser), (high, winner) = sorted(zip((a, b), comparison.system_names, strict=True))
    if high == low:
        return f"Level, at {high:,} points each."
    verb = "wins on the sum" if comparison.state == Comparison.State.CLOSED else "leads so far"
    sums = f"{high:,} point{pluralize(high)} against {low:,}".replace("-", "−")
    return f"{winner} {verb}: {sums} for {loser}."
