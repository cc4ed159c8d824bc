"""Pausing, closing and reopening voting."""

from comparisons.models import Comparison
from evalsite.core.errors import InputError


def set_state(comparison: Comparison, state: Comparison.State) -> None:
    """Pause, close or reopen."""
    if Comparison.State.DRAFT in (state, comparison.state):
        raise InputError("Only a comparison that has been opened can be paused, closed or reopened.")
    comparison.state = state
    comparison.save(update_fields=["state"])
