"""Dealing pages to evaluators as they go. The work depends on neither the comparison's size nor its crowd."""

import random
from itertools import islice

from django.db import transaction
from django.db.models import Count, F, Max, Q

from comparisons.method.pages.blinding import fingerprint
from comparisons.method.pages.dealing import Hand, Offer, choose
from comparisons.models import Assignment, Comparison, Evaluator
from comparisons.models.voting import Pool, Subject
from comparisons.services import coverage

BATCH = 20
"""Pages are dealt this many at a time, and sides even out within each batch."""
CHOICE = 100
"""A batch is chosen from this many of the least-covered subjects."""


@transaction.atomic
def stock(comparison: Comparison) -> Pool:
    """Put the pages of any new round into the pool, and give everyone who has started their share of them."""
    pool = Pool.objects.filter(comparison=comparison).first() or Pool(comparison_id=comparison.pk)
    while pool.round < comparison.round:
        pool.round += 1
        if not (own := comparison.subjects.filter(round=pool.round)).exists():  # Version 0.1 stored none.
            Subject.objects.bulk_create(coverage.new_subjects(comparison, pool.round), coverage.BLOCK)
        subjects = own.count()
        checks = list(comparison.checks.filter(round=pool.round).values_list("number", flat=True))
        started = comparison.evaluators.exclude(started_at=None)
        if pool.round == 1:  # Only version 0.1 let anyone start before there was a pool.
            for pk in started.values_list("pk", flat=True):
                coverage.recount(comparison.pk, [pk])
        else:
            pages = F("page_count") + _quota(comparison, subjects)
            started.update(page_count=pages, check_count=F("check_count") + len(checks))
        pool.subjects, pool.checks = pool.subjects + subjects, checks or pool.checks
        pool.save()
    return pool


def admit(comparison: Comparison, pool: Pool, evaluator: Evaluator) -> None:
    """Give a newcomer their number of pages, their checks and their first batch. The comparison is locked."""
    evaluator.page_count, evaluator.check_count = _quota(comparison, pool.subjects), len(pool.checks)
    _place_checks(comparison, evaluator)
    evaluator.first_total = evaluator.total
    if evaluator.page_count == pool.subjects:
        evaluator.turn, pool.turns = pool.turns, pool.turns + 1
        pool.save(update_fields=["turns"])
    evaluator.save(update_fields=["page_count", "check_count", "first_total", "turn"])
    _deal_up_to(comparison, evaluator, BATCH)


def _quota(comparison: Comparison, subjects: int) -> int:
    return min(subjects, comparison.pages_each or subjects)


def _place_checks(comparison: Comparison, evaluator: Evaluator) -> None:
    """Put the newest checks, as many as the evaluator lacks, at random among the positions that were added for them.

    A later round's are placed when the evaluator is next dealt to, so that opening it stores no row for each of them.
    """
    dealt = evaluator.assignments.aggregate(
        checks=Count("pk", filter=Q(page__is_check=True)), last=Max("position", default=-1)
    )
    if lacking := evaluator.check_count - dealt["checks"]:
        newest = sorted(comparison.checks.values_list("number", flat=True))[-lacking:]
        first = max(evaluator.first_total, dealt["last"] + 1)
        chance = _chance(comparison, evaluator, f"checks {first}")
        positions, a_left = chance.sample(range(first, evaluator.total), lacking), chance.random() < 0.5
        checks = zip(positions, newest, strict=True)
        _assign(comparison, evaluator, [(at, number, a_left := not a_left) for at, number in checks])


def deal(evaluator: Evaluator, until: int | None = None) -> None:
    """See that the evaluator has their pages before position `until`, or all of them, while voting is open."""
    until = evaluator.total if until is None else min(evaluator.total, -(-until // BATCH) * BATCH)
    if evaluator.holds_until and evaluator.assignments.filter(position__lt=until).count() == until:
        return
    with transaction.atomic():
        comparison = evaluator.comparison.locked()
        current = comparison.evaluators.filter(pk=evaluator.pk).first()
        if current and comparison.state == Comparison.State.OPEN:
            stock(comparison)
            _place_checks(comparison, current)
            _deal_up_to(comparison, current, until)


def _deal_up_to(comparison: Comparison, evaluator: Evaluator, until: int) -> None:
    coverage.hold(evaluator)
    coverage.take_back_abandoned(comparison)
    dealt = evaluator.assignments.values_list("position", flat=True)
    real = evaluator.assignments.filter(page__is_check=False).values_list(
        "page__round", "page__subject", "page__system_a", "page__system_b", "a_left"
    )
    hand = Hand(((a, b), a_left) for _, _, a, b, a_left in real)
    seen = {(round, subject) for round, subject, *_ in real}
    empty = sorted(set(range(min(until, evaluator.total))) - set(dealt))
    for start in range(0, len(empty), BATCH):
        seen |= _deal_batch(comparison, evaluator, empty[start : start + BATCH], hand, seen)


def _deal_batch(
    comparison: Comparison, evaluator: Evaluator, positions: list[int], hand: Hand, seen: set[tuple[int, int]]
) -> set[tuple[int, int]]:
    """Fill the positions, and return the round and number of each subject that was dealt."""
    subjects = _least_covered(comparison, seen)
    offers = [Offer(each.round, each.coverage, coverage.pages_of(each)) for each in subjects]
    chosen = choose(
        offers, hand, len(positions), evaluator.turn, _chance(comparison, evaluator, positions[0])
    )
    numbers = {page.number for page, _ in chosen}
    used = [
        subject
        for subject, offer in zip(subjects, offers, strict=True)
        if any(page.number in numbers for page in offer.pages)
    ]
    placed = [(at, page.number, a_left) for at, (page, a_left) in zip(positions, chosen, strict=True)]
    _assign(comparison, evaluator, placed)
    if not evaluator.exclusion:
        coverage.count(used, [(page.number, a_left, 1) for page, a_left in chosen])
    return {(subject.round, subject.number) for subject in used}


def _least_covered(comparison: Comparison, seen: set[tuple[int, int]]) -> list[Subject]:
    opened = comparison.subjects.exclude(round=comparison.round + 1)  # The next may be staged.
    in_order = opened.order_by("coverage", "lot").values_list("pk", "round", "number")
    unseen = (pk for pk, round, number in in_order[: CHOICE + len(seen)] if (round, number) not in seen)
    return list(Subject.objects.filter(pk__in=list(islice(unseen, CHOICE))).order_by("coverage", "lot"))


def _assign(comparison: Comparison, evaluator: Evaluator, placed: list[tuple[int, int, bool]]) -> None:
    """Store assignments, each given as position, page number and whether A is on the left."""
    pages = {page.number: page for page in comparison.pages.filter(number__in={each[1] for each in placed})}
    Assignment.objects.bulk_create(
        Assignment(
            evaluator=evaluator,
            page=pages[number],
            position=position,
            a_left=a_left,
            fingerprint=fingerprint(pages[number].content, a_left),
            covers=not (pages[number].is_check or evaluator.exclusion),
        )
        for position, number, a_left in placed
    )


def _chance(comparison: Comparison, evaluator: Evaluator, purpose: object) -> random.Random:
    return random.Random(f"{comparison.secret}/{evaluator.number}/{purpose}")
