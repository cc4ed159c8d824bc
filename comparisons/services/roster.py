"""How each evaluator is getting on."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from django.db.models import Case, Count, F, Max, Q, Sum, When

from comparisons.method.pages.checks import passed
from comparisons.models import Assignment, Comparison, Evaluator


@dataclass
class Standing:
    """One evaluator's progress. Everything but the checks and the time is counted on real pages only."""

    evaluator: Evaluator
    finished: int = 0
    active_ms: int = 0
    clicks: int = 0
    prefers_left: int = 0
    """Pages on which the left side got the higher score."""
    prefers_right: int = 0
    saved_at: int | None = None
    first_finished: int = 0
    """Of the pages and checks that they were given at Start."""
    checks_reached: int = 0
    """Those that they finished, clicked on or spent time on."""
    checks: list[bool] = field(default_factory=list)
    """Whether they passed, for each check that they have finished."""

    @property
    def pages(self) -> int:
        return self.evaluator.page_count

    @property
    def checks_given(self) -> int:
        return self.evaluator.check_count

    @property
    def checks_left(self) -> int:
        return self.checks_given - len(self.checks)

    @property
    def earned_code(self) -> bool:
        """Whether they finished all that they were given at Start, whatever was added later."""
        return 0 < self.evaluator.first_total == self.first_finished

    @property
    def state(self) -> str:
        if self.evaluator.started_at is None:
            return "not started"
        return "finished" if self.finished + len(self.checks) == self.evaluator.total else "started"

    @property
    def active_time(self) -> str:
        minutes, seconds = divmod(round(self.active_ms / 1000), 60)
        return f"{minutes}:{seconds:02}"

    @property
    def checks_passed(self) -> int:
        return sum(self.checks)

    @property
    def checks_failed(self) -> int:
        return len(self.checks) - self.checks_passed


def standings(evaluators: Iterable[Evaluator]) -> list[Standing]:
    """Count each evaluator's progress, in two queries however many there are."""
    found = {evaluator.pk: Standing(evaluator) for evaluator in evaluators}
    theirs = Assignment.objects.filter(evaluator__in=found)
    real, margin = Q(page__is_check=False), F("score_a") - F("score_b")
    rows = (
        theirs.alias(left=Case(When(a_left=True, then=margin), default=-margin))
        .values("evaluator")
        .annotate(
            finished=Count("finished_at", filter=real),
            time=Sum("active_ms"),
            total=Sum("click_count", filter=real, default=0),
            lefts=Count("pk", filter=real & Q(left__gt=0)),
            rights=Count("pk", filter=real & Q(left__lt=0)),
            last=Max("saved_at"),
            first=Count("finished_at", filter=Q(position__lt=F("evaluator__first_total"))),
            reached=Count("saved_at", filter=~real),
        )
        .values_list("evaluator", "finished", "time", "total", "lefts", "rights", "last", "first", "reached")
    )
    for row in rows:
        found[row[0]] = Standing(found[row[0]].evaluator, *row[1:])
    checks = theirs.filter(page__is_check=True, finished_at__isnull=False).values_list("evaluator", margin)
    for pk, check_margin in checks:
        found[pk].checks.append(passed(check_margin))
    return list(found.values())


def everyone_finished(comparison: Comparison) -> bool:
    """Tell whether there are evaluators and all have finished, leaving out the revoked and the excluded."""
    awaited = comparison.evaluators.filter(revoked=False, exclusion="")
    due = awaited.aggregate(
        pages=Sum(F("page_count") + F("check_count")), unstarted=Count("pk", filter=Q(started_at=None))
    )
    if not due["pages"] or due["unstarted"]:
        return False
    return bool(
        Assignment.objects.filter(evaluator__in=awaited).exclude(finished_at=None).count() == due["pages"]
    )


def pages_due(comparison_ids: Collection[int]) -> dict[int, int]:
    """Count, for each comparison, the real pages given to those who have started and are not excluded."""
    counted = Evaluator.objects.filter(comparison__in=comparison_ids, exclusion="").values("comparison")
    sums = counted.annotate(pages=Sum("page_count")).values_list("comparison", "pages")
    return dict.fromkeys(comparison_ids, 0) | dict(sums)
