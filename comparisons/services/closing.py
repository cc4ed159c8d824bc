"""Pausing, closing and reopening voting, and starting a round."""

from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Max

from comparisons.models import Assignment, Click, Comparison, now_ms
from comparisons.models.rounds import Round
from comparisons.services import evaluators
from comparisons.services.scope import Scope
from evalsite.core.errors import InputError

State = Comparison.State


def reopening_warning(comparison: Comparison) -> str:
    """Say what reopening would cost, or nothing if it would cost nothing."""
    if comparison.chance_rule == "watching":
        return ""
    return (
        "Any vote after this closing puts the result under the stricter watching rule for good, even once you close "
        "again. The verdict of this closing stays on the results page."
    )


def set_state(comparison: Comparison, state: State) -> None:
    """Pause, close or reopen voting."""
    if comparison.state == State.CLOSED != state:
        warm_up(comparison)
    _set_state(comparison, state)


def warm_up(comparison: Comparison) -> None:
    """Load NumPy and the pages before an outcome is kept, which is too slow to do while the database is locked."""
    _outcome(comparison)


@transaction.atomic
def _set_state(comparison: Comparison, state: State) -> None:
    _lock(comparison)
    if State.DRAFT in (state, comparison.state):
        raise InputError("Only a comparison that has been opened can be paused, closed or reopened.")
    if state == comparison.state:
        return
    current = _this_round(comparison)
    if comparison.state == State.CLOSED and current.first_closing is None:
        # Kept now and not at the closing, so that it leaves out the evaluators who were excluded in between.
        current.first_closing, current.reopened_at = _outcome(comparison), now_ms()
        current.last_click = Click.objects.aggregate(last=Max("pk", default=0))["last"]
        current.save()
    elif state == State.CLOSED and current.first_closing and _has_late_votes(current):
        current.late_votes = True
        current.save()
    comparison.state = state
    comparison.save(update_fields=["state"])


@transaction.atomic
def start_round(comparison: Comparison) -> None:
    """Keep this round's outcome and open the next. Call it before the new system is stored."""
    _lock(comparison)
    ended = _this_round(comparison)
    ended.ending = _outcome(comparison)
    ended.save()
    comparison.round, comparison.state = comparison.round + 1, State.OPEN
    comparison.save(update_fields=["round", "state"])


def _lock(comparison: Comparison) -> None:
    """Make saves wait for this transaction, and read the state afresh."""
    evaluators.lock_out_voters(comparison.pk)
    comparison.refresh_from_db(fields=["state", "round"])


def _this_round(comparison: Comparison) -> Round:
    found = Round.objects.filter(comparison=comparison, number=comparison.round).first()
    return found or Round(comparison=comparison, number=comparison.round)


def _has_late_votes(reopened: Round) -> bool:
    """Look for a click or a finished page since the reopening. A page that was only looked at is no vote."""
    dealt = Assignment.objects.filter(page__comparison=reopened.comparison_id, page__is_check=False)
    return (
        dealt.filter(finished_at__gte=reopened.reopened_at).exists()
        or dealt.filter(clicks__pk__gt=reopened.last_click).exists()
    )


def _outcome(comparison: Comparison) -> Any:
    from comparisons.services.counting import count_votes  # NumPy is slow to import.

    return msgspec.to_builtins(count_votes(Scope(comparison, anonymous=True)).outcome())
