"""Opening a round for voting, which freezes its pages."""

import random
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import count, groupby, islice
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from comparisons.method.output import Kind
from comparisons.method.pages.content import PageContent, pack_targets
from comparisons.method.pages.page_set import PageSet
from comparisons.models import Comparison, Page
from comparisons.services import closing, dealing, drafts, preparing
from evalsite.core.errors import InputError


class RoundPages(NamedTuple):
    """Prepared pages, with the title and the packed targets of each, checks included."""

    made: PageSet
    headings: list[tuple[str, bytes]]


def load_round(comparison: Comparison) -> RoundPages:
    """Load the prepared pages and decode them, which is too slow to do while the database is locked."""
    made = preparing.load_pages(comparison)
    return RoundPages(made, [(_title(content), pack_targets(content)) for content in made.with_checks])


def open_voting(comparison: Comparison) -> None:
    """Freeze the draft's pages and the rules that shaped them, or reopen a comparison."""
    if not comparison.is_draft:
        return closing.set_state(comparison, Comparison.State.OPEN)
    prepared, preview = load_round(comparison), comparison.preview
    assert preview, "It is stored with the pages."
    with transaction.atomic():
        fresh = drafts.locked_draft(comparison)
        if fresh.pages_token != comparison.pages_token:
            raise InputError(preparing.JUST_CHANGED)
        comparison.state, comparison.opened_at = Comparison.State.OPEN, timezone.now()
        comparison.click_cap = comparison.rules.click_cap
        comparison.pages_each = fresh.pages_each or preview.account.proposed_quota
        comparison.save(update_fields=["state", "opened_at", "click_cap", "pages_each"])
        store_round(comparison, prepared)
    return None


def store_round(comparison: Comparison, prepared: RoundPages) -> None:
    """Store the prepared pages as the comparison's present round. The caller holds its lock."""
    last = comparison.pages.aggregate(last=Max("number"))["last"] or 0
    pages = _pages(comparison, *prepared)
    numbers = count(last + 1)
    while batch := list(islice(pages, preparing.PAGES_AT_ONCE)):
        for page in batch:
            page.number = next(numbers)
        Page.objects.bulk_create(batch)
    transaction.on_commit(partial(preparing.pages_file(comparison).unlink, missing_ok=True))
    comparison.pages_token = ""
    comparison.save(update_fields=["pages_token"])
    dealing.stock(comparison)


def _pages(comparison: Comparison, made: PageSet, headings: list[tuple[str, bytes]]) -> Iterator[Page]:
    """Give the pages by subject, then the checks. Pairs are shuffled, so that no number follows a system."""
    subjects, encoded = _Subjects(comparison), made.pages + made.checks
    chance = random.Random(f"{comparison.secret}/{comparison.round}")

    def page(at: int, **fields: int | str) -> Page:
        (title, targets), content = headings[at], bytes(encoded[at]).decode()
        own = {"title": title, "targets": targets, "stored_content": content}
        return Page(comparison_id=comparison.pk, round=comparison.round, **own, **fields)

    for band, same in groupby(enumerate(made.places), key=lambda each: each[1].subject):
        pairs = list(same)
        chance.shuffle(pairs)
        subject = band if comparison.kind == Kind.TERMS else subjects.number(headings[pairs[0][0]][0])
        for at, place in pairs:
            yield page(at, subject=subject, stratum=place.stratum, system_a=place.a, system_b=place.b)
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
    ranks = [item.rank for side in content.rows[0].sides for item in side or ()]
    return f"Ranks {min(ranks)}–{max(ranks)}"
