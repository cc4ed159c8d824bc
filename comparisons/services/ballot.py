"""Everything that an evaluator's browser is told about their pages."""

import random
from typing import Any

from comparisons.method.context.words import Line
from comparisons.method.pages.blinding import Slots, blind
from comparisons.method.pages.content import Item, PageContent, Row
from comparisons.models import Assignment, Click, Comparison, Evaluator
from comparisons.services import context, dealing, preparing
from comparisons.services.saving import Event, Vote
from comparisons.texts import texts

TRIAL_PAGES = 30


def resume_at(evaluator: Evaluator) -> int:
    """Give the position of the first unfinished page, or the evaluator's total if there is none."""
    finished = set(evaluator.assignments.exclude(finished_at=None).values_list("position", flat=True))
    return next(position for position in range(len(finished) + 1) if position not in finished)


def _has_reached(evaluator: Evaluator, position: int) -> bool:
    """Tell whether every page before this position has been dealt."""
    return evaluator.assignments.filter(position__lt=position).count() == position


def deal_from(evaluator: Evaluator, first: int) -> None:
    """Deal the batch that holds this position, if the evaluator has got that far."""
    if _has_reached(evaluator, first):
        dealing.deal(evaluator, first + 1)


def pages(evaluator: Evaluator, first: int, count: int) -> list[dict[str, Any]]:
    """Give these pages, each with the events that are stored for it, as far as they have been dealt without a gap.

    Attention checks have their positions from the start, so one beyond a gap would give itself away.
    """
    if not _has_reached(evaluator, first):
        return []
    dealt = evaluator.assignments.filter(position__gte=first, position__lt=first + count).order_by("position")
    in_order = enumerate(dealt.select_related("page"), first)
    found = {each.pk: each for position, each in in_order if each.position == position}
    events = {pk: _notes(each) for pk, each in found.items()}
    slots = {pk: Slots(bytes(each.page.targets), each.a_left) for pk, each in found.items()}
    for click in Click.objects.filter(assignment__in=found):
        pk = click.assignment_id
        slot = slots[pk].slot(click.target)
        vote = {"id": click.uid, "undo": click.undo, "follows": click.follows, "at": click.clicked_at}
        events[pk].append(
            {"type": "click", "page": found[pk].position, "slot": slot, "value": click.value, **vote}
        )
    shown = _blinded(evaluator.comparison, [(each.page.content, each.a_left) for each in found.values()])
    return [
        {"position": each.position, "fingerprint": each.fingerprint, "events": events[each.pk], **page}
        for each, page in zip(found.values(), shown, strict=True)
    ]


def _blinded(comparison: Comparison, sided: list[tuple[PageContent, bool]]) -> list[dict[str, Any]]:
    """Blind the pages. Where the corpus has lines, a row's `lined` has a 1 or a 0 for each item of each side."""
    shown = [blind(content, a_left) for content, a_left in sided]
    with_lines = context.items_with_lines(comparison, [content for content, _ in sided])
    for page, (content, _) in zip(shown, sided, strict=True):
        for row in page["rows"] if any(item.text in with_lines for item in content.items()) else ():
            row["lined"] = [
                "".join("01"[item[0] in with_lines] for item in side or ()) for side in row["sides"]
            ]
    return shown


def lines(evaluator: Evaluator, position: int, item: str) -> list[Line]:
    """Give an item's lines only if it is on the evaluator's own page, so that a link cannot search the corpus."""
    dealt = evaluator.assignments.filter(position=position).select_related("page").first()
    if dealt is None or evaluator.comparison.state != Comparison.State.OPEN:
        return []
    content = dealt.page.content
    on_page = any(each.text == item for each in content.items())
    return context.lines(evaluator.comparison, content.headword, item) if on_page else []


def _notes(dealt: Assignment) -> list[dict[str, Any]]:
    visit = {"type": "visit", "page": dealt.position, "ms": dealt.active_ms}
    comment = {"type": "comment", "page": dealt.position, "text": dealt.comment, "at": dealt.comment_at}
    return [note for note, present in [(visit, dealt.active_ms), (comment, dealt.comment_at)] if present]


def already_stored(token: str, events: list[Event]) -> list[int]:
    """List the places of the clicks that were stored by an earlier try, whose answer never arrived."""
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
    """Draw pages for the researcher to try, in a fresh order and on fresh sides."""
    if comparison.is_draft:
        every = preparing.load_pages(comparison).with_checks
        contents = random.sample(every, min(TRIAL_PAGES, len(every)))
    else:
        drawn = comparison.pages.order_by("?").values("pk")[:TRIAL_PAGES]
        contents = [page.content for page in comparison.pages.filter(pk__in=drawn).order_by("?")]
    shown = _blinded(comparison, [(content, random.random() < 0.5) for content in contents])
    return [{"position": position, "events": [], **page} for position, page in enumerate(shown)]
