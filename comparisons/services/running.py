"""A comparison's life once it is set up: open, pause, close, change how it is run, delete."""

from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from comparisons.method.pages.content import PageContent, pack_targets
from comparisons.models import Assignment, Comparison, Page
from comparisons.services import drafts, evaluators, outputs
from evalsite.core.errors import InputError
from evalsite.workspace.database.erasing import empty_journal
from evalsite.workspace.models import new_token
from evalsite.workspace.store import remove_folder

MAX_QUESTIONS = 10


def open_voting(comparison: Comparison) -> None:
    """Freeze the draft's pages and the rules that shaped them."""
    if comparison.state != Comparison.State.DRAFT:
        return set_state(comparison, Comparison.State.OPEN)
    plan = drafts.load_plan(comparison)
    pages = [
        Page(
            comparison=comparison,
            number=number,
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


def set_state(comparison: Comparison, state: Comparison.State) -> None:
    """Pause, close or reopen."""
    if Comparison.State.DRAFT in (state, comparison.state):
        raise InputError("Only a comparison that has been opened can be paused, closed or reopened.")
    comparison.state = state
    comparison.save(update_fields=["state"])


def configure(comparison: Comparison, **settings: Any) -> None:
    """Change any of `Comparison.SETTINGS`."""
    for name, value in settings.items():
        setattr(comparison, name, value)
    try:
        comparison.clean_fields(exclude=[f.name for f in Comparison._meta.fields if f.name not in settings])
    except ValidationError as error:
        raise InputError(
            " ".join(f"{name}: {text[0]}" for name, text in error.message_dict.items())
        ) from error
    if len(comparison.question_list) > MAX_QUESTIONS:
        raise InputError(f"Ask at most {MAX_QUESTIONS} background questions.")
    comparison.save(update_fields=list(settings))


def set_open_link(comparison: Comparison, *, enabled: bool) -> None:
    """Revoking it stops new evaluators. Those who have started keep their own links."""
    comparison.open_token = (comparison.open_token or new_token()) if enabled else ""
    comparison.save(update_fields=["open_token"])


@transaction.atomic
def delete(comparison: Comparison) -> None:
    """Delete the comparison, its votes, and the outputs that no other comparison uses."""
    used = set(comparison.outputs)
    evaluators.lock_out_voters(comparison.pk, Assignment.objects.filter(page__comparison=comparison))
    remove_folder(comparison.folder)
    comparison.delete()
    for output in used:
        outputs.delete_if_unused(output)
    empty_journal()
