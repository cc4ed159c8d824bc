"""Keeping count of how often each page has been dealt, so that dealing never has to recount.

A page counts while it is judged, or held by someone still at work. Callers hold the comparison's lock.
"""

import random
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from django.db.models import F, OuterRef, Q, Subquery
from msgspec import json

from comparisons.method.pages.dealing import PageCoverage, in_square
from comparisons.models import Assignment, Comparison, Evaluator, Page, now_ms
from comparisons.models.voting import Subject

ABANDONED_AFTER_MS = 30 * 60_000
REVIEWED_AT_ONCE = 20
BLOCK = 2000

_SHOULD_COVER = Q(evaluator__exclusion="") & (
    Assignment.IS_CELL | Q(evaluator__holds_until__isnull=False, evaluator__revoked=False)
)
_pages = json.Decoder(list[PageCoverage])


def pages_of(subject: Subject) -> list[PageCoverage]:
    return _pages.decode(subject.pages)


def new_subjects(comparison: Comparison, round: int) -> Iterator[Subject]:
    """Make the subjects of a round's stored pages, none of them dealt yet. The caller stores them."""
    real = Page.with_staged.filter(comparison=comparison, round=round, is_check=False).order_by("subject")
    rows = list(real.values_list("subject", "number", "system_a", "system_b"))
    pairs = len({row[2:] for row in rows})
    for column, (number, own) in enumerate(groupby(rows, itemgetter(0))):
        pages = in_square([PageCoverage(page, (a, b)) for _, page, a, b in own], column)
        fields = {"round": round, "number": number, "pairs": pairs, "pages": json.encode(pages).decode()}
        yield Subject(comparison_id=comparison.pk, lot=random.random(), **fields)


def count(subjects: Iterable[Subject], changes: Iterable[tuple[int, bool, int]]) -> None:
    """Add 1 or -1 to pages of these subjects, each given by its number and whether A was on the left."""
    decoded = {subject: pages_of(subject) for subject in subjects}
    owners = {page.number: (subject, page) for subject, pages in decoded.items() for page in pages}
    changed = set()
    for number, a_left, change in changes:
        subject, page = owners[number]
        page.count(a_left, change)
        changed.add(subject)
    for subject in changed:
        subject.pages, subject.lot = json.encode(decoded[subject]).decode(), random.random()
        subject.coverage = sum(page.dealt for page in decoded[subject]) / subject.pairs
    Subject.objects.bulk_create(
        changed,
        BLOCK,
        update_conflicts=True,
        unique_fields=["pk"],
        update_fields=["pages", "coverage", "lot"],
    )


def recount(comparison_id: int, evaluators: Collection[int]) -> None:
    """Bring the counts up to date after these evaluators have left, come back or been excluded."""
    theirs = Assignment.objects.filter(evaluator__in=evaluators, page__is_check=False)
    wrong = theirs.filter(Q(covers=False) & _SHOULD_COVER | Q(covers=True) & ~_SHOULD_COVER)
    columns = ("pk", "page__round", "page__subject", "page__number", "a_left", "covers")
    rows = list(wrong.values_list(*columns))
    for start in range(0, len(rows), BLOCK):
        ids, rounds, numbers, *changes = zip(*rows[start : start + BLOCK], strict=True)
        subjects = Subject.objects.filter(comparison=comparison_id, round__in=set(rounds), number__in=numbers)
        count(
            subjects,
            [(page, a_left, -1 if covers else 1) for page, a_left, covers in zip(*changes, strict=True)],
        )
        Assignment.objects.filter(pk__in=ids).update(covers=~F("covers"))


def hold(evaluator: Evaluator) -> None:
    """Keep the evaluator's untouched pages for them, taking them back from the pool if they had been idle."""
    was_idle = evaluator.holds_until is None
    evaluator.holds_until = now_ms() + ABANDONED_AFTER_MS
    evaluator.save(update_fields=["holds_until"])
    if was_idle:
        recount(evaluator.comparison_id, [evaluator.pk])


def take_back_abandoned(comparison: Comparison) -> None:
    """Put the untouched pages of idle evaluators back into the pool, a few evaluators at a time."""
    now = now_ms()
    overdue = comparison.evaluators.filter(holds_until__lt=now).order_by("holds_until")
    if due := list(overdue.values_list("pk", flat=True)[:REVIEWED_AT_ONCE]):
        recent = Assignment.objects.filter(evaluator=OuterRef("pk"), saved_at__gt=now - ABANDONED_AFTER_MS)
        until = recent.order_by("-saved_at").values(until=F("saved_at") + ABANDONED_AFTER_MS)[:1]
        Evaluator.objects.filter(pk__in=due).update(holds_until=Subquery(until))
        recount(comparison.pk, due)
