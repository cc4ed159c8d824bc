"""Two requests at once. Some of these can fail only on PostgreSQL, where writers do not take turns."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial

import pytest
from django.db import connection

from comparisons.method.pages.rules import Rules
from comparisons.models import Click, Comparison, Evaluator
from comparisons.reports import downloads
from comparisons.services import ballot, closing, deleting, drafts, evaluators, opening, saving
from comparisons.services.evaluators import TurnedAwayError
from evalsite.core.errors import InputError
from tests.comparisons.voting import draft, events, opened, started, vote

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def meanwhile(statement, action):
    """Just before the first such statement, run the action on another connection, as far as locks let it."""
    others = []

    def elsewhere():
        with suppress(TurnedAwayError):
            try:
                action()
            finally:
                connection.close()

    def interrupt(execute, sql, *rest):
        if statement in sql and not others:
            others.append(pool.submit(elsewhere))
            wait(others, timeout=0.5)
        return execute(sql, *rest)

    with ThreadPoolExecutor() as pool, connection.execute_wrapper(interrupt):
        yield
    (other,) = others
    other.result()


def test_two_tabs_that_save_one_page_at_once_both_count():
    evaluator = started(opened())
    with meanwhile("UPDATE comparisons_assignment", lambda: vote(evaluator, "apple", {"plum": 2})):
        vote(evaluator, "apple", {"tree": 1})
    assert evaluator.assignments.get(page__title="apple").score_a == 3


@pytest.mark.parametrize(
    "remove", [evaluators.erase, lambda evaluator: deleting.delete(evaluator.comparison)]
)
def test_someone_who_is_still_clicking_can_be_removed(remove):
    evaluator = started(opened())
    _, clicks = events(evaluator, "apple", {"plum": 1})
    with meanwhile('DELETE FROM "comparisons_assignment"', lambda: saving.save(evaluator.token, clicks)):
        remove(evaluator)
    assert (Evaluator.objects.count(), Click.objects.count()) == (0, 0)


def test_someone_who_is_pressing_start_can_be_erased():
    (evaluator,) = evaluators.invite(opened(), 1)
    same = Evaluator.objects.get()
    with meanwhile('DELETE FROM "comparisons_evaluator"', lambda: evaluators.start(same)):
        evaluators.erase(evaluator)
    assert not Evaluator.objects.exists()


def test_rules_can_be_changed_while_the_pages_for_the_old_ones_are_being_stored():
    comparison = draft()
    change = partial(drafts.set_rules, Comparison.objects.get(), Rules(depth=2))
    with meanwhile('"stored_preview" = ', change):
        drafts.set_rules(comparison, Rules(depth=3))
    assert Comparison.objects.get().preview.account.depth == 2


@pytest.mark.parametrize("request_", [opening.open_voting, ballot.trial_pages])
def test_a_request_that_finds_a_draft_just_opened_gets_a_message(request_):
    comparison = draft()
    opening.open_voting(Comparison.objects.get())
    with pytest.raises(InputError, match="just changed"):
        request_(comparison)
    assert comparison.pages.count() == 3


def test_a_comparison_that_is_deleted_during_the_export_of_all_tallies_keeps_its_true_row():
    first, second = opened(), opened()
    for comparison in first, second:
        vote(started(comparison), "apple", {"plum": 2})
    with meanwhile('FROM "comparisons_assignment"', lambda: deleting.delete(second)):
        table = downloads.all_tallies()
        assert [row[table.columns.index("score_a")] for row in table.rows] == [2, 2]


@pytest.mark.parametrize("first", ["save", "closing"])
def test_no_vote_is_stored_after_the_closing(first):
    evaluator = started(comparison := opened())
    save, at_closing = partial(saving.save, evaluator.token, events(evaluator, "apple", {"plum": 1})[1]), []

    def close():
        closing.set_state(comparison, Comparison.State.CLOSED)
        at_closing.append(Click.objects.count())

    if first == "save":
        with meanwhile("UPDATE comparisons_assignment", close):
            save()
    else:
        with meanwhile('SET "state"', save):
            close()
    assert at_closing == [Click.objects.count()] == [int(first == "save")]
