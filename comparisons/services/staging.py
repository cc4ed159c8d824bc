"""Storing a round's pages before it opens, a few at a time, so that SQLite's one write lock is never held for long.

Staged rows belong to a round that has not begun, so nothing shows or deals them. The same prepared pages always
give the same rows: a second click, or another try after a crash, only adds those that are missing.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, groupby, islice
from typing import Any

from django.db import transaction
from django.db.models import Manager, Max

from comparisons.method.output import Kind
from comparisons.method.pages.content import PageContent, pack_targets
from comparisons.method.pages.page_set import PageSet
from comparisons.models import Comparison, Page
from comparisons.models.voting import Subject
from comparisons.services import coverage, preparing
from evalsite.core.errors import InputError

ROWS_AT_ONCE = 500


def stage(comparison: Comparison) -> int:
    """Store the prepared pages and their subjects as the next round's. Returns the number of real pages."""
    made, round = preparing.load_pages(comparison), 1 if comparison.is_draft else comparison.round + 1
    while _delete_some_abandoned(comparison, round):
        pass
    _insert(comparison, Page.with_staged, _pages(comparison, round, made))
    _insert(comparison, Subject.objects, coverage.new_subjects(comparison, round))
    return len(made.pages)


@contextmanager
def unchanged(comparison: Comparison) -> Iterator[Comparison]:
    """Give the comparison, locked in a transaction, unless its prepared pages have been opened or replaced."""
    with transaction.atomic():
        same = Comparison.objects.filter(pk=comparison.pk, pages_token=comparison.pages_token)
        if not (fresh := same.select_for_update(no_key=True).first()):
            raise InputError(preparing.JUST_CHANGED)
        yield fresh


def _delete_some_abandoned(comparison: Comparison, round: int) -> bool:
    """Delete a batch of what an unfinished opening staged from other pages, and say whether there was any."""
    with unchanged(comparison) as fresh:
        if fresh.staged_token == fresh.pages_token:
            return False
        for rows in (Subject.objects, Page.with_staged):
            batch = rows.filter(comparison=fresh, round=round).values_list("pk", flat=True)[:ROWS_AT_ONCE]
            if rows.filter(pk__in=batch).delete()[0]:
                return True
        fresh.staged_token = fresh.pages_token
        fresh.save(update_fields=["staged_token"])
        return False


def _insert(comparison: Comparison, table: Manager[Any], rows: Iterator[Page | Subject]) -> None:
    # Each batch is made between two transactions, which is when other writers get their turn.
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        with unchanged(comparison):
            table.bulk_create(batch, ignore_conflicts=True)


def _pages(comparison: Comparison, round: int, made: PageSet) -> Iterator[Page]:
    """Yield the pages by subject, then the checks. Pairs are shuffled, so that no number follows a system."""
    subjects, encoded, contents = _Subjects(comparison), made.pages + made.checks, made.with_checks
    numbers = count(comparison.pages.aggregate(last=Max("number", default=0))["last"] + 1)
    chance = random.Random(f"{comparison.secret}/{round}")

    def page(at: int, **fields: int | str) -> Page:
        content, stored = contents[at], bytes(encoded[at]).decode()
        own = {"title": _title(content), "targets": pack_targets(content), "stored_content": stored}
        return Page(comparison_id=comparison.pk, round=round, number=next(numbers), **own, **fields)

    for band, same in groupby(enumerate(made.places), key=lambda each: each[1].subject):
        pairs = list(same)
        chance.shuffle(pairs)
        pages = [page(at, stratum=place.stratum, system_a=place.a, system_b=place.b) for at, place in pairs]
        subject = band if comparison.kind == Kind.TERMS else subjects.number(pages[0].title)
        for each in pages:
            each.subject = subject
            yield each
    for at in range(len(made.pages), len(encoded)):
        yield page(at, subject=at, is_check=True)


class _Subjects:
    """Numbers headwords from 0 in the order in which they get their first page. A later round finds them again."""

    def __init__(self, comparison: Comparison) -> None:
        self.known: dict[str, list[int]] = defaultdict(list)
        for title, subject in (
            comparison.real_pages.values_list("title", "subject").distinct().order_by("subject")
        ):
            self.known[title].append(subject)
        self.unused = count(max((subject + 1 for same in self.known.values() for subject in same), default=0))

    def number(self, title: str) -> int:
        same = self.known[title]
        return same.pop(0) if same else next(self.unused)


def _title(content: PageContent) -> str:
    if content.headword:
        return f"{content.headword} ({content.pos})" if content.pos else content.headword
    ranks = [item.rank for item in content.items()]
    return f"Ranks {min(ranks)}–{max(ranks)}"
