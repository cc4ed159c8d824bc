"""Who evaluates: inviting them, letting them in, dealing their pages, and leaving them out."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from comparisons.method.pages.blinding import Coverage, deal
from comparisons.models import MAX_EVALUATORS, Assignment, Comparison, Evaluator, now_ms
from evalsite.core.errors import InputError
from evalsite.workspace.database.erasing import empty_journal

ABANDONED_AFTER = timedelta(minutes=30)
STARTS_A_MINUTE = 300
MAX_LABEL = 100
MAX_REASON = 200


class TurnedAwayError(Exception):
    """An evaluator cannot go on. `reason` is the key of the text that tells them why."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def _locked(comparison_id: int) -> Comparison:
    return Comparison.objects.select_for_update(no_key=True).get(pk=comparison_id)


def _take_numbers(locked: Comparison, count: int) -> int:
    """The first of `count` new numbers. An erased evaluator's is never used again: an export may name it."""
    first = locked.numbers_used + 1
    locked.numbers_used += count
    locked.save(update_fields=["numbers_used"])
    return first


@transaction.atomic
def invite(comparison: Comparison, count: int = 0, labels: Sequence[str] = ()) -> list[Evaluator]:
    """Make a personal link for each label, and unlabelled ones to make up `count`."""
    comparison = _locked(comparison.pk)
    if comparison.state == Comparison.State.DRAFT:
        raise InputError("Open voting first; then you can make links.")
    if count < 0 or comparison.evaluators.count() + max(count, len(labels)) > MAX_EVALUATORS:
        raise InputError(f"A comparison can have from 0 to {MAX_EVALUATORS:,} evaluators.")
    if any(len(label) > MAX_LABEL for label in labels):
        raise InputError(f"A label can have at most {MAX_LABEL} characters. Put one on each line.")
    labels = [*labels, *[""] * (count - len(labels))]
    numbered = enumerate(labels, _take_numbers(comparison, len(labels)))
    return Evaluator.objects.bulk_create(
        Evaluator(comparison=comparison, number=number, label=label) for number, label in numbered
    )


def check_room(comparison: Comparison) -> None:
    """Whether the open link can take one more."""
    if comparison.state != Comparison.State.OPEN:
        raise TurnedAwayError("paused" if comparison.state == Comparison.State.DRAFT else comparison.state)
    if comparison.evaluators.filter(through_open_link=True).count() >= comparison.open_cap:
        raise TurnedAwayError("full")


@transaction.atomic
def join(comparison: Comparison, visit: str, participant_id: str, answers: dict[str, str]) -> Evaluator:
    """Press Start on the open link. The same visit or the same participant is the same evaluator."""
    comparison = _locked(comparison.pk)
    token = salted_hmac("visit", visit, comparison.secret, algorithm="sha256").hexdigest()[:32]
    same = Q(token=token) | Q(participant_id=participant_id) if participant_id else Q(token=token)
    if known := comparison.evaluators.filter(same).first():
        return known
    check_room(comparison)
    joined = comparison.evaluators.filter(through_open_link=True)
    # Counted for the link, not by address: no address is stored, and a classroom shares one.
    if joined.filter(started_at__gt=timezone.now() - timedelta(minutes=1)).count() >= STARTS_A_MINUTE:
        raise TurnedAwayError("busy")
    evaluator = comparison.evaluators.create(
        number=_take_numbers(comparison, 1),
        token=token,
        participant_id=participant_id,
        through_open_link=True,
    )
    start(evaluator, answers)
    return evaluator


@transaction.atomic
def start(evaluator: Evaluator, answers: dict[str, str] | None = None) -> None:
    """Press Start: deal the evaluator's pages, once. The lock keeps coverage even when many start together."""
    comparison = _locked(evaluator.comparison_id)
    if comparison.state != Comparison.State.OPEN:
        raise TurnedAwayError(comparison.state)
    waiting = Evaluator.objects.filter(pk=evaluator.pk, started_at=None)
    as_started = {"answers": answers or {}, "consent": comparison.consent, "practice": comparison.practice}
    if not waiting.update(started_at=timezone.now(), **as_started):
        return
    found = list(comparison.pages.order_by("pk").values_list("pk", "is_check"))
    hand = deal(
        pages=[pk for pk, is_check in found if not is_check],
        checks=[pk for pk, is_check in found if is_check],
        coverage=_coverage(comparison),
        most=comparison.pages_each,
        seed=f"{comparison.secret}/{evaluator.number}",
    )
    Assignment.objects.bulk_create(
        (
            Assignment(evaluator=evaluator, page_id=page, position=position, a_left=a_left)
            for position, (page, a_left) in enumerate(hand)
        ),
        batch_size=2000,
    )
    evaluator.refresh_from_db()


def _coverage(comparison: Comparison) -> dict[int, Coverage]:
    """Pages that have been judged, or are held by someone still at work. The rest are back in the pool."""
    counted = comparison.evaluators.filter(exclusion="")
    recent_ms = now_ms() - ABANDONED_AFTER // timedelta(milliseconds=1)
    saving = Assignment.objects.filter(evaluator__in=counted, saved_at__gt=recent_ms).values("evaluator")
    at_work = counted.filter(
        Q(started_at__gt=timezone.now() - ABANDONED_AFTER) | Q(pk__in=saving), revoked=False
    )
    held = Assignment.objects.filter(Assignment.IS_CELL | Q(evaluator__in=at_work), evaluator__in=counted)
    rows = held.values("page").annotate(n=Count("pk"), left=Count("pk", filter=Q(a_left=True)))
    return {row["page"]: Coverage(row["n"], row["left"]) for row in rows}


def set_revoked(evaluator: Evaluator, *, revoked: bool) -> None:
    """A revoked link stops working. Its votes still count."""
    evaluator.revoked = revoked
    evaluator.save(update_fields=["revoked"])


def exclude(evaluator: Evaluator, reason: str) -> None:
    """Leave an evaluator's votes out of the result. They are kept, and the result says so."""
    if not 0 < len(reason.strip()) <= MAX_REASON:
        raise InputError(f"Give a reason for the exclusion, in at most {MAX_REASON} characters.")
    evaluator.exclusion = reason.strip()
    evaluator.save(update_fields=["exclusion"])


def include(evaluator: Evaluator) -> None:
    evaluator.exclusion = ""
    evaluator.save(update_fields=["exclusion"])


@transaction.atomic
def erase(evaluator: Evaluator) -> None:
    """Delete all that is stored about one evaluator: link, label, id, answers, clicks and comments."""
    lock_out_voters(evaluator.comparison_id, evaluator.assignments.all())
    evaluator.delete()
    empty_journal()


def lock_out_voters(comparison_id: int, assignments: QuerySet[Assignment]) -> None:
    """Make starts and saves wait for this transaction. A row that they added would make a deletion fail."""
    Comparison.objects.select_for_update().filter(pk=comparison_id).exists()
    # In the order in which a save locks them.
    list(assignments.select_for_update(of=["self"]).order_by("position").values_list("pk"))
