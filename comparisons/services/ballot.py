"""Everything that an evaluator's browser is told about their pages."""

import random
from typing import Any

from django.db.models import Count, Min, Q

from comparisons.method.pages.blinding import Slots, blind
from comparisons.method.pages.content import Item, PageContent, Row
from comparisons.models import Assignment, Click, Comparison, Evaluator
from comparisons.services import drafts
from comparisons.services.saving import Event, Vote
from comparisons.texts import texts

TRIAL_PAGES = 30


def place(evaluator: Evaluator) -> tuple[int, int]:
    """The position of the first unfinished page, which is the total if there is none, and the total."""
    found = evaluator.assignments.aggregate(
        first=Min("position", filter=Q(finished_at=None)), total=Count("pk")
    )
    return found["total"] if found["first"] is None else found["first"], found["total"]


def pages(evaluator: Evaluator, first: int, count: int) -> list[dict[str, Any]]:
    """Some of the evaluator's pages, each with the events that are stored for it."""
    dealt = evaluator.assignments.filter(position__gte=first, position__lt=first + count).order_by("position")
    found = {each.pk: each for each in dealt.select_related("page")}
    events = {pk: _notes(each) for pk, each in found.items()}
    slots = {pk: Slots(bytes(each.page.targets), each.a_left) for pk, each in found.items()}
    for click in Click.objects.filter(assignment__in=found):
        pk = click.assignment_id
        slot = slots[pk].slot(click.target)
        vote = {
            "id": click.uid,
            "undo": click.undo,
            "slot": slot,
            "value": click.value,
            "at": click.clicked_at,
        }
        events[pk].append({"type": "click", "page": found[pk].position, **vote})
    return [
        {"position": each.position, "events": events[pk], **blind(each.page.content, each.a_left)}
        for pk, each in found.items()
    ]


def _notes(dealt: Assignment) -> list[dict[str, Any]]:
    visit = {"type": "visit", "page": dealt.position, "ms": dealt.active_ms}
    comment = {"type": "comment", "page": dealt.position, "text": dealt.comment, "at": dealt.comment_at}
    return [note for note, present in [(visit, dealt.active_ms), (comment, dealt.comment_at)] if present]


def already_stored(token: str, events: list[Event]) -> list[int]:
    """The places of the clicks that were stored by an earlier try, whose answer never arrived."""
    votes = {number: (event.id, event.undo) for number, event in enumerate(events) if isinstance(event, Vote)}
    clicks = Click.objects.filter(
        assignment__evaluator__token=token, uid__in=[uid for uid, _ in votes.values()]
    )
    stored = set(clicks.values_list("uid", "undo"))
    return [number for number, vote in votes.items() if vote in stored]


def practice_page(language: str) -> dict[str, Any]:
    said = texts(language)
    left, right = (
        [Item(word, 0) for word in said[f"practice_{side}"].split(", ")] for side in ("left", "right")
    )
    content = PageContent(said["practice_headword"], "", [Row(0, "", (left, right), False, 0, [])], 0)
    return {"position": -1, "events": [], **blind(content, a_left=True)}


def trial_pages(comparison: Comparison) -> list[dict[str, Any]]:
    """Pages for the researcher to try, in a fresh order and on fresh sides."""
    if comparison.state == Comparison.State.DRAFT:
        plan = drafts.load_plan(comparison)
        every = plan.pages + plan.checks
        contents = random.sample(every, min(TRIAL_PAGES, len(every)))
    else:
        drawn = comparison.pages.order_by("?").values("pk")[:TRIAL_PAGES]
        contents = [page.content for page in comparison.pages.filter(pk__in=drawn).order_by("?")]
    return [
        {"position": position, "events": [], **blind(content, random.random() < 0.5)}
        for position, content in enumerate(contents)
    ]
