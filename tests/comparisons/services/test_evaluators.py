import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from comparisons.models import Assignment, Click, Evaluator
from comparisons.services import deleting, evaluators, roster, running
from comparisons.services.evaluators import TurnedAwayError
from comparisons.services.participants import Participant
from tests.comparisons.voting import opened, started, vote

pytestmark = pytest.mark.django_db


def many_pages(count, **settings):
    comparison = opened(*({f"w{n}": [f"{side}{n}"] for n in range(count)} for side in "ab"))
    running.configure(comparison, **settings)
    return comparison


def titles(evaluator):
    return set(evaluator.assignments.values_list("page__title", flat=True))


@pytest.mark.django_db(transaction=True)
def test_coverage_is_even_and_the_cap_holds_when_many_start_at_once():
    comparison = many_pages(12, pages_each=3, open_cap=16)

    def press_start(visitor):
        try:
            return evaluators.join(comparison, f"visit{visitor}", Participant(), {}).number
        except TurnedAwayError as error:
            return error.reason
        finally:
            connection.close()

    with ThreadPoolExecutor(10) as pool:
        outcomes = Counter(pool.map(press_start, range(20)))
    assert outcomes == {**dict.fromkeys(range(1, 17), 1), "full": 4}
    assert list(Counter(Assignment.objects.values_list("page", flat=True)).values()) == [4] * 12


def test_abandoned_pages_go_back_into_the_pool():
    comparison = many_pages(8, pages_each=4)
    quitter, _ = started(comparison), started(comparison)
    done, *abandoned = titles(quitter)
    vote(quitter, done)
    Evaluator.objects.filter(pk=quitter.pk).update(holds_until=1)
    quitter.assignments.exclude(saved_at=None).update(saved_at=1)
    running.configure(comparison, pages_each=3)
    assert titles(started(comparison)) == set(abandoned)


def test_someone_who_started_long_ago_but_is_still_clicking_keeps_their_pages():
    comparison = many_pages(8, pages_each=4)
    slow = started(comparison)
    vote(slow, min(titles(slow)))
    Evaluator.objects.update(holds_until=1)
    assert not titles(started(comparison)) & titles(slow)


def test_sides_and_order_cannot_be_worked_out_from_an_evaluators_number():
    hands = [started(many_pages(40)).assignments for _ in range(2)]
    for order, column in ("page__number", "a_left"), ("position", "page__number"):
        first, second = (list(hand.order_by(order).values_list(column)) for hand in hands)
        assert first != second


def test_pressing_start_twice_deals_once():
    comparison = many_pages(5)
    first, again = (evaluators.join(comparison, "one visit", Participant(), {}) for _ in range(2))
    evaluators.start(again)
    assert (first, Assignment.objects.count()) == (again, 5)


def test_the_open_link_is_throttled(monkeypatch):
    monkeypatch.setattr(evaluators, "STARTS_A_MINUTE", 2)
    comparison = many_pages(1)
    for visit in "ab":
        evaluators.join(comparison, visit, Participant(), {})
    with pytest.raises(TurnedAwayError, match="busy"):
        evaluators.join(comparison, "c", Participant(), {})
    Evaluator.objects.update(started_at=timezone.now() - timedelta(minutes=2))
    assert evaluators.join(comparison, "c", Participant(), {}).number == 3


def test_erasing_an_evaluator_leaves_only_the_others_data():
    comparison = opened()
    leaving, staying = started(comparison), started(comparison)
    for evaluator in leaving, staying:
        vote(evaluator, "apple", {"plum": 1}, comment="mine")
    evaluators.erase(leaving)
    assert (Evaluator.objects.get(), Assignment.objects.count(), Click.objects.count()) == (staying, 3, 1)


def test_an_erased_evaluators_number_is_never_given_to_someone_else():
    comparison = opened()
    evaluators.erase(started(comparison))
    evaluators.erase(evaluators.join(comparison, "visit", Participant(), {}))
    assert [each.number for each in evaluators.invite(comparison, 2)] == [3, 4]


def test_the_roster_counts_progress_sides_and_checks():
    comparison = opened(checks=2)
    evaluator = started(comparison)
    vote(evaluator, "apple", {"plum": 2, "laptop": -1})
    vote(evaluator, "oak", {"beech": 1}, finish=False)
    for page, side in zip(comparison.pages.filter(is_check=True), (0, 1), strict=True):
        vote(evaluator, page.number, {page.content.rows[0].sides[side][0].text: 1})
    (row,) = roster.standings([evaluator])
    a_left = dict(evaluator.assignments.filter(page__is_check=False).values_list("page__title", "a_left"))
    lefts = a_left["apple"] + (not a_left["oak"])
    assert (row.pages, row.finished, row.clicks, row.active_time) == (3, 1, 4, "0:16")
    assert (row.prefers_left, row.prefers_right, row.checks_passed, row.checks_failed) == (
        lefts,
        2 - lefts,
        1,
        1,
    )
    assert not Evaluator.objects.get().exclusion


@pytest.mark.sqlite_only
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    "remove", [evaluators.erase, lambda evaluator: deleting.delete(evaluator.comparison)]
)
def test_what_is_erased_is_no_longer_in_the_database_files(remove):
    evaluator = started(opened(), {"Town": "Zanzibar"}, label="Zanzibar")
    for length in 200, 3:
        vote(evaluator, "apple", comment="Zanzibar " * length)
    database = connection.settings_dict["NAME"]
    # In another process, since closing a file here would drop SQLite's locks on it.
    search = ["grep", "-q", "Zanzibar", database, f"{database}-wal"]
    assert subprocess.call(search) == 0
    remove(evaluator)
    assert subprocess.call(search) == 1
