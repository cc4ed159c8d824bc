"""How each evaluator is getting on."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Case, Count, F, Max, Q, Sum, When

from comparisons.method.pages.checks import passed
from comparisons.models import Assignment, Evaluator


@dataclass
class Standing:
    """Everything but the checks and the time is counted on real pages only."""

    evaluator: Evaluator
    pages: int = 0
    finished: int = 0
    active_ms: int = 0
    clicks: int = 0
    prefers_left: int = 0
    """Pages on which the left side got the higher score."""
    prefers_right: int = 0
    saved_at: int | None = None
    checks: list[bool] = field(default_factory=list)
    """Whether they passed, for each check that they have finished."""

    @property
    def state(self) -> str:
        if self.evaluator.started_at is None:
            return "not started"
        return "finished" if self.finished == self.pages else "started"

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
    """In two queries, however many evaluators there are."""
    found = {evaluator.pk: Standing(evaluator) for evaluator in evaluators}
    theirs = Assignment.objects.filter(evaluator__in=found)
    real, margin = Q(page__is_check=False), F("score_a") - F("score_b")
    rows = (
        theirs.alias(left=Case(When(a_left=True, then=margin), default=-margin))
        .values("evaluator")
        .annotate(
            pages=Count("pk", filter=real),
            finished=Count("finished_at", filter=real),
            time=Sum("active_ms"),
            total=Sum("click_count", filter=real, default=0),
            lefts=Count("pk", filter=real & Q(left__gt=0)),
            rights=Count("pk", filter=real & Q(left__lt=0)),
            last=Max("saved_at"),
        )
        .values_list("evaluator", "pages", "finished", "time", "total", "lefts", "rights", "last")
    )
    for pk, *figures in rows:
        found[pk] = Standing(found[pk].evaluator, *figures)
    checks = theirs.filter(page__is_check=True, finished_at__isnull=False).values_list("evaluator", margin)
    for pk, check_margin in checks:
        found[pk].checks.append(passed(check_margin))
    return list(found.values())
