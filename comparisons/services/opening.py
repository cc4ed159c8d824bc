"""Opening a round for voting, which freezes its pages."""

from functools import partial

from django.db import transaction
from django.utils import timezone

from comparisons.models import Comparison
from comparisons.services import closing, dealing, preparing, staging


def open_voting(comparison: Comparison) -> None:
    """Freeze the draft's pages and the rules that shaped them, or reopen a comparison."""
    if not comparison.is_draft:
        closing.set_state(comparison, Comparison.State.OPEN)
        return
    staging.stage(comparison)
    preview = comparison.preview
    assert preview, "It is stored with the pages."
    with staging.unchanged(comparison) as fresh:
        fresh.state, fresh.opened_at = Comparison.State.OPEN, timezone.now()
        fresh.click_cap = fresh.rules.click_cap
        fresh.pages_each = fresh.pages_each or preview.account.proposed_quota
        fresh.save(update_fields=["state", "opened_at", "click_cap", "pages_each"])
        begin_dealing(fresh)
    comparison.refresh_from_db()


def begin_dealing(comparison: Comparison) -> None:
    """Put the round that has just opened into the pool, and drop its file of pages. The caller holds the lock."""
    transaction.on_commit(partial(preparing.pages_file(comparison).unlink, missing_ok=True))
    comparison.pages_token = ""
    comparison.save(update_fields=["pages_token"])
    dealing.stock(comparison)
