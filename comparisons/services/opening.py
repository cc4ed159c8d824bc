"""Opening a draft for voting."""

import msgspec
from django.db import transaction
from django.utils import timezone

from comparisons.method.pages.content import PageContent, pack_targets
from comparisons.models import Comparison, Page
from comparisons.services import closing, drafts
from evalsite.core.errors import InputError
from evalsite.workspace.store import remove_folder


def open_voting(comparison: Comparison) -> None:
    """Freeze the draft's pages and the rules that shaped them."""
    if comparison.state != Comparison.State.DRAFT:
        return closing.set_state(comparison, Comparison.State.OPEN)
    plan = drafts.load_plan(comparison)
    pages = [
        Page(
            comparison=comparison,
            number=number,
            subject=number - 1,
            title=_title(content),
            is_check=number > len(plan.pages),
            targets=pack_targets(content),
            stored_content=msgspec.json.encode(content).decode(),
        )
        for number, content in enumerate(plan.pages + plan.checks, 1)
    ]
    with transaction.atomic():
        if drafts.locked_draft(comparison).plan != comparison.plan:
            raise InputError(drafts.JUST_CHANGED)
        Page.objects.bulk_create(pages, batch_size=500)
        comparison.state, comparison.opened_at = Comparison.State.OPEN, timezone.now()
        comparison.click_cap, comparison.plan = comparison.rules.click_cap, ""
        comparison.save(update_fields=["state", "opened_at", "click_cap", "plan"])
        remove_folder(comparison.folder)
    return None


def _title(content: PageContent) -> str:
    if content.headword:
        return f"{content.headword} ({content.pos})" if content.pos else content.headword
    ranks = [item.rank for side in content.rows[0].sides for item in side or ()]
    return f"Ranks {min(ranks)}–{max(ranks)}"
