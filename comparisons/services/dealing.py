"""Dealing pages to evaluators as they go. The work depends on neither the comparison's size nor its crowd."""

import random
from itertools import islice

from django.db import transaction
from django.db.models import F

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
        subjects = coverage.add_round(comparison, pool.round)
        checks = list(
            comparison.pages.filter(round=pool.round, is_check=True).values_list("number", flat=True)
        )
        started = comparison.evaluators.exclude(started_at=None)
        if pool.round == 1:  # Only version 0.1 let anyone start before there was a pool.
            for pk in started.values_list("pk", flat=True):
                coverage.recount(comparison.pk, [pk])
        else:
            _extend(comparison, list(started), subjects, checks)
        pool.subjects, pool.checks = pool.subjects + subjects, checks or pool.checks
        pool.save()
    return pool


def admit(comparison: Comparison, pool: Pool, evaluator: Evaluator) -> None:
    """Give a newcomer their number of pages, their checks and their first batch. The comparison is locked."""
    _extend(comparison, [evaluator], pool.subjects, pool.checks)
    evaluator.first_total = evaluator.total
    if evaluator.page_count == pool.subjects:
        evaluator.turn, pool.turns = pool.turns, pool.turns + 1
        pool.save(update_fields=["turns"])
    evaluator.save(update_fields=["first_total", "turn"])
    _deal_up_to(comparison, evaluator, BATCH)


def _extend(comparison: Comparison, evaluators: list[Evaluator], subjects: int, checks: list[int]) -> None:
    """Add a quota of positions to each evaluator's, with the checks at random among them."""
    pages, placed = min(subjects, comparison.pages_each or subjects), []
    for evaluator in evaluators:
        first, chance = evaluator.total, _chance(comparison, evaluator, f"checks {evaluator.total}")
        evaluator.page_count += pages
        evaluator.check_count += len(checks)
        positions = chance.sample(range(first, evaluator.total), len(checks))
        a_left = chance.random() < 0.5
        for position, number in zip(positions, checks, strict=True):
            placed.append((evaluator, position, number, a_left := not a_left))
    Evaluator.objects.filter(pk__in=[each.pk for each in evaluators]).update(
        page_count=F("page_count") + pages, check_count=F("check_count") + len(checks)
    )
    _assign(comparison, placed)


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
    placed = [
        (evaluator, at, page.number, a_left) for at, (page, a_left) in zip(positions, chosen, strict=True)
    ]
    _assign(comparison, placed)
    if not evaluator.exclusion:
        coverage.count(used, [(page.number, a_left, 1) for page, a_left in chosen])
    return {(subject.round, subject.number) for subject in used}


def _least_covered(comparison: Comparison, seen: set[tuple[int, int]]) -> list[Subject]:
    in_order = comparison.subjects.order_by("coverage", "lot").values_list("pk", "round", "number")
    unseen = (pk for pk, round, number in in_order[: CHOICE + len(seen)] if (round, number) not in seen)
    return list(Subject.objects.filter(pk__in=list(islice(unseen, CHOICE))).order_by("coverage", "lot"))


def _assign(comparison: Comparison, placed: list[tuple[Evaluator, int, int, bool]]) -> None:
    """Store assignments, each given as evaluator, position, page number and whether A is on the left."""
    pages = {page.number: page for page in comparison.pages.filter(number__in={each[2] for each in placed})}
    Assignment.objects.bulk_create(
        (
            Assignment(
                evaluator=evaluator,
                page=pages[number],
                position=position,
                a_left=a_left,
                fingerprint=fingerprint(pages[number].content, a_left),
                covers=not (pages[number].is_check or evaluator.exclusion),
            )
            for evaluator, position, number, a_left in placed
        ),
        batch_size=2000,
    )


def _chance(comparison: Comparison, evaluator: Evaluator, purpose: object) -> random.Random:
    return random.Random(f"{comparison.secret}/{evaluator.number}/{purpose}")
