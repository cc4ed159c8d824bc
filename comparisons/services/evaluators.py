"""Who evaluates: inviting them, letting them in, and leaving them out."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from comparisons.models import MAX_EVALUATORS, Comparison, Evaluator
from comparisons.services import coverage, dealing
from comparisons.services.participants import Participant
from evalsite.core.errors import InputError
from evalsite.workspace.database.erasing import empty_journal

STARTS_A_MINUTE = 300
MAX_LABEL = 100
MAX_REASON = 200


class TurnedAwayError(Exception):
    """An evaluator cannot go on. `reason` is the key of the text that tells them why."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def _take_numbers(locked: Comparison, count: int) -> int:
    """Take `count` new numbers and return the first. An erased evaluator's is never reused: an export may name it."""
    first = locked.numbers_used + 1
    locked.numbers_used += count
    locked.save(update_fields=["numbers_used"])
    return first


@transaction.atomic
def invite(comparison: Comparison, count: int = 0, labels: Sequence[str] = ()) -> list[Evaluator]:
    """Make a personal link for each label, and unlabelled ones to make up `count`."""
    comparison = comparison.locked()
    if comparison.is_draft:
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
    """Raise `TurnedAwayError` unless the open link can take one more."""
    if comparison.state != Comparison.State.OPEN:
        raise TurnedAwayError("paused" if comparison.is_draft else comparison.state)
    joined = Q(through_open_link=True)
    found = comparison.evaluators.aggregate(
        everyone=Count("pk"),
        placed=Count("pk", filter=joined & Q(revoked=False, exclusion="")),
        # Counted for the link, not by address: no address is stored, and a classroom shares one.
        just_now=Count("pk", filter=joined & Q(started_at__gt=timezone.now() - timedelta(minutes=1))),
    )
    if found["placed"] >= comparison.open_cap or found["everyone"] >= MAX_EVALUATORS:
        raise TurnedAwayError("full")
    if found["just_now"] >= STARTS_A_MINUTE:
        raise TurnedAwayError("busy")


def returning(open_token: str, participant: Participant, own_tokens: Collection[str]) -> Evaluator | None:
    """Find who has come back through an open link, which may have been revoked since.

    `own_tokens` are those that their browser was given by that link.
    """
    if participant.platform:
        same = Evaluator.objects.filter(participant_id=participant.id, platform__gt="")
        through = Q(open_token=open_token) | Q(comparison__open_token=open_token)
        if found := same.filter(through, platform=participant.platform).first():
            return found
    here = Evaluator.objects.filter(token__in=own_tokens)
    return (here.filter(participant_id=participant.id) if participant.id else here).last()


@transaction.atomic
def join(
    comparison: Comparison,
    visit: str,
    participant: Participant,
    answers: dict[str, str],
    consent: str | None = None,
) -> Evaluator:
    """Press Start on the open link. The same visit, or the same id from a platform, is the same evaluator."""
    comparison = comparison.locked()
    token = salted_hmac("visit", visit, comparison.secret, algorithm="sha256").hexdigest()[:32]
    same = Q(token=token)
    if participant.platform:
        same |= Q(participant_id=participant.id, platform=participant.platform)
    if known := comparison.evaluators.filter(same).first():
        return known
    check_room(comparison)
    evaluator = comparison.evaluators.create(
        number=_take_numbers(comparison, 1),
        token=token,
        participant_id=participant.id,
        platform=participant.platform,
        through_open_link=True,
        open_token=comparison.open_token,
    )
    start(evaluator, answers, consent)
    return evaluator


@transaction.atomic
def start(evaluator: Evaluator, answers: dict[str, str] | None = None, consent: str | None = None) -> None:
    """Press Start, which counts only once. `consent` is the text that they were shown, by default the present one."""
    comparison = evaluator.comparison.locked()
    if comparison.state != Comparison.State.OPEN:
        raise TurnedAwayError(comparison.state)
    pool = dealing.stock(comparison)
    if Evaluator.objects.filter(pk=evaluator.pk, started_at=None).update(
        started_at=timezone.now(),
        answers=answers or {},
        consent=comparison.consent if consent is None else consent,
        practice=comparison.practice,
    ):
        evaluator.refresh_from_db()
        dealing.admit(comparison, pool, evaluator)


def set_revoked(evaluator: Evaluator, *, revoked: bool) -> None:
    """Stop a link from working, or let it work again. Its votes count either way."""
    _change(evaluator, "revoked", revoked)


def exclude(evaluator: Evaluator, reason: str) -> None:
    """Leave an evaluator's votes out of the result. They are kept, and the result says so."""
    if not 0 < len(reason.strip()) <= MAX_REASON:
        raise InputError(f"Give a reason for the exclusion, in at most {MAX_REASON} characters.")
    _change(evaluator, "exclusion", reason.strip())


def include(evaluator: Evaluator) -> None:
    _change(evaluator, "exclusion", "")


@transaction.atomic
def _change(evaluator: Evaluator, field: str, value: object) -> None:
    """Set a field that decides whether the evaluator's pages count as covered."""
    dealing.stock(evaluator.comparison.locked())
    setattr(evaluator, field, value)
    Evaluator.objects.filter(pk=evaluator.pk).update(**{field: value})
    coverage.recount(evaluator.comparison_id, [evaluator.pk])


@transaction.atomic
def erase(evaluator: Evaluator) -> None:
    """Delete all that is stored about one evaluator: link, label, id, answers, clicks and comments."""
    lock_out_voters(evaluator.comparison_id)
    exclude(evaluator, "Erased")
    evaluator.delete()
    empty_journal()


def lock_out_voters(comparison_id: int) -> None:
    """Wait for the starts and saves that are under way, and make later ones wait for this transaction."""
    Comparison.objects.select_for_update().filter(pk=comparison_id).exists()
    list(Evaluator.objects.select_for_update().filter(comparison=comparison_id).values_list("pk"))
