import random
from collections import Counter

import pytest
from django.db import connection
from django.db.models import Count
from django.test.utils import CaptureQueriesContext

from comparisons.models import Assignment, Comparison, Evaluator
from comparisons.services import adding, ballot, closing, coverage, dealing, evaluators, roster, running
from comparisons.services.evaluators import TurnedAwayError
from comparisons.services.participants import Participant
from tests.comparisons.voting import distinct_lists, new_output, opened, started, vote

pytestmark = pytest.mark.django_db


def newcomer(comparison):
    (evaluator,) = evaluators.invite(comparison, 1)
    evaluators.start(evaluator)
    return evaluator


def finish(evaluator):
    evaluator.refresh_from_db()
    dealing.deal(evaluator)
    for number in evaluator.assignments.values_list("page__number", flat=True):
        vote(evaluator, number)


def add_system(comparison, lists, against=None):
    adding.prepare(comparison, new_output(lists, "late"), against, wait=True)
    adding.open_round(Comparison.objects.get(pk=comparison.pk))
    comparison.refresh_from_db()


def hand(evaluator):
    real = evaluator.assignments.filter(page__is_check=False).order_by("position")
    return list(real.values_list("page__round", "page__title"))


@pytest.mark.sqlite_only
def test_start_takes_the_same_work_whatever_the_size_and_the_crowd():
    def work(headwords, people):
        comparison = opened(*distinct_lists(2, headwords), checks=1)
        for _ in range(people):
            newcomer(comparison)
        (evaluator,), steps = evaluators.invite(comparison, 1), []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        with CaptureQueriesContext(connection) as queries:
            evaluators.start(evaluator)
        connection.connection.set_progress_handler(None, 0)
        assert evaluator.assignments.count() <= dealing.BATCH + 1
        return len(queries), len(steps)

    (few_queries, few_steps), (queries, steps) = work(150, 1), work(4000, 30)
    assert queries == few_queries
    assert steps < 1.2 * few_steps


def test_a_class_of_200_all_get_in_by_default():
    comparison = opened()
    assert len({evaluators.join(comparison, f"visit{n}", Participant(), {}) for n in range(200)}) == 200


@pytest.mark.parametrize(
    "remove",
    [lambda each: evaluators.set_revoked(each, revoked=True), lambda each: evaluators.exclude(each, "No")],
)
def test_someone_revoked_or_excluded_frees_their_place_and_their_pages(remove):
    comparison = opened(*distinct_lists(2, 12))
    running.configure(comparison, open_cap=3, pages_each=4)
    first, *_ = (evaluators.join(comparison, visit, Participant(), {}) for visit in "abc")
    with pytest.raises(TurnedAwayError, match="full"):
        evaluators.join(comparison, "d", Participant(), {})
    remove(first)
    assert set(hand(evaluators.join(comparison, "d", Participant(), {}))) == set(hand(first))


def test_the_kept_counts_equal_a_recount_whatever_people_do():
    comparison, chance = opened(*distinct_lists(3, 30), checks=1), random.Random(1)
    actions = [
        lambda each: dealing.deal(each),
        lambda each: each.revoked or vote(each, chance.choice(hand(each))[1]),
        lambda each: evaluators.set_revoked(each, revoked=not each.revoked),
        lambda each: evaluators.include(each) if each.exclusion else evaluators.exclude(each, "No"),
        lambda each: (
            each.assignments.update(saved_at=1),
            Evaluator.objects.filter(pk=each.pk).update(holds_until=1),
        ),
        lambda each: chance.random() < 0.3 and evaluators.erase(each),
    ]
    for _ in range(8):
        newcomer(comparison)
        for action in chance.sample(actions, len(actions)):
            if everyone := list(comparison.evaluators.all()):
                action(chance.choice(everyone))
    newcomer(comparison)
    expected = Counter()
    for each in Assignment.objects.filter(page__is_check=False).select_related("evaluator", "page"):
        person = each.evaluator
        if not person.exclusion and (each.finished_at or (person.holds_until and not person.revoked)):
            expected[each.page.number, "dealt"] += 1
            expected[each.page.number, "lean"] += 1 if each.a_left else -1
    pages = [page for subject in comparison.subjects.all() for page in coverage.pages_of(subject)]
    assert (
        Counter({(p.number, name): getattr(p, name) for p in pages for name in ("dealt", "lean")}) == expected
    )


def test_a_ranking_shows_each_headword_once_and_covers_every_page_evenly():
    comparison = opened(*distinct_lists(4, 45), checks=2)
    people = [newcomer(comparison) for _ in range(6)]
    for until in 40, 60:
        for person in people:
            dealing.deal(person, until)
    for person in people:
        assert len(set(hand(person))) == len(hand(person)) == 45
        assert sorted(person.assignments.values_list("position", flat=True)) == list(range(47))
    assert set(comparison.real_pages.annotate(n=Count("assignments")).values_list("n", flat=True)) == {1}


def test_a_new_round_reaches_every_link_and_newcomers_start_with_it():
    *first, late = distinct_lists(3, 6)
    comparison = opened(*first, checks=1)
    done, halfway = started(comparison), started(comparison)
    finish(done)
    closing.set_state(comparison, Comparison.State.CLOSED)
    add_system(comparison, late)
    assert [round for round, _ in hand(newcomer(comparison))] == [2] * 6 + [1] * 6

    done.refresh_from_db()
    (row,) = roster.standings([done])
    assert (ballot.resume_at(done), done.total, row.state, row.earned_code) == (7, 14, "started", True)
    for person in done, halfway:
        finish(person)
        assert sorted(hand(person)) == [(round, f"w{n}") for round in (1, 2) for n in range(6)]
        assert roster.standings([person])[0].state == "finished"


def test_a_quota_holds_for_a_newcomer_and_comes_again_with_each_round():
    *first, late = distinct_lists(3, 9)
    comparison = opened(*first)
    running.configure(comparison, pages_each=3)
    early = [started(comparison) for _ in range(3)]
    add_system(comparison, late, against=0)
    finish(early[0])
    assert [round for round, _ in hand(early[0])] == [1] * 3 + [2] * 3
    assert [round for round, _ in hand(newcomer(comparison))] == [2] * 3


def test_everyone_has_finished_only_when_nobody_who_counts_has_a_page_or_a_check_left():
    comparison = opened(checks=1)
    assert not roster.everyone_finished(comparison)
    finish(started(comparison))
    quitter, (unused,) = started(comparison), evaluators.invite(comparison, 1)
    for title in "apple", "leek", "oak":
        vote(quitter, title)
    (row,) = roster.standings([quitter])
    assert (row.finished, row.pages, row.state, row.checks_reached, row.earned_code) == (
        3,
        3,
        "started",
        0,
        False,
    )
    vote(quitter, 4)
    assert not roster.everyone_finished(comparison)
    evaluators.set_revoked(unused, revoked=True)
    assert roster.everyone_finished(comparison)
    assert roster.pages_due([comparison.pk]) == {comparison.pk: 6}
