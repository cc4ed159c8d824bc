"""Opening a round stores its rows a few at a time, and shows none of them until all are there."""

from contextlib import contextmanager
from itertools import pairwise

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from comparisons.method.pages.rules import Rules
from comparisons.models import Assignment, Comparison, Page
from comparisons.models.voting import Subject
from comparisons.reports import downloads
from comparisons.services import adding, ballot, closing, dealing, deleting, drafts, opening, staging
from evalsite.core.errors import InputError
from tests.comparisons.voting import distinct_lists, draft, new_output, opened, started, vote

pytestmark = pytest.mark.django_db(transaction=True)

HEADWORDS, AT_ONCE = 23, 5
A, B, C = distinct_lists(3, HEADWORDS)


class CrashError(Exception):
    pass


def crash():
    raise CrashError


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(staging, "ROWS_AT_ONCE", AT_ONCE)


def stored():
    return Page.with_staged.count() + Subject.objects.count()


@contextmanager
def after_each_commit(action):
    """Run the action whenever a transaction has ended. Its own transactions do not count."""
    busy = []

    def watch(execute, *query):
        if (
            connection.in_atomic_block
            and not busy
            and run not in [each[1] for each in connection.run_on_commit]
        ):
            connection.on_commit(run)
        return execute(*query)

    def run():
        busy.append(True)
        action()
        busy.clear()

    with connection.execute_wrapper(watch):
        yield


def once_stored(rows, action):
    """Run the action once, between two transactions, as soon as so many more rows are stored."""
    waiting, wanted = [action], stored() + rows
    return after_each_commit(lambda: waiting and stored() >= wanted and waiting.pop()())


def fresh():
    return Comparison.objects.get()


def with_addition():
    comparison = opened(A, B, checks=2)
    vote(started(comparison), "w1", {"a1": 1})
    adding.prepare(comparison, new_output(C, "gamma"), wait=True)
    return comparison


def contents():
    pages = fresh().pages.order_by("number")
    columns = ("number", "round", "subject", "system_a", "system_b", "is_check", "stored_content")
    return list(pages.values_list(*columns)), list(
        Subject.objects.order_by("round", "number").values_list("pages")
    )


def most_in_one_transaction(action):
    counts = [stored()]
    with after_each_commit(lambda: counts.append(stored())):
        action()
    assert counts[-1] == stored()
    return max(abs(after - before) for before, after in pairwise(counts))


def test_no_transaction_stores_more_than_a_batch():
    comparison = draft(A, B, checks=2)
    assert most_in_one_transaction(lambda: opening.open_voting(comparison)) == AT_ONCE
    assert stored() == 2 * HEADWORDS + 2
    adding.prepare(comparison, new_output(C, "gamma"), wait=True)
    assert most_in_one_transaction(lambda: adding.open_round(comparison)) == AT_ONCE
    assert stored() == 5 * HEADWORDS + 4


def test_a_new_round_stores_its_checks_for_each_evaluator_only_when_they_go_on():
    comparison = with_addition()
    (evaluator,), before = comparison.evaluators.all(), Assignment.objects.count()
    adding.open_round(comparison)
    adding.prepare(comparison, new_output(distinct_lists(4, HEADWORDS)[3], "delta"), wait=True)
    adding.open_round(comparison)
    assert Assignment.objects.count() == before
    evaluator.refresh_from_db()
    dealing.deal(evaluator)
    dealt = list(evaluator.assignments.order_by("position").values_list("position", "page", "page__is_check"))
    assert [each[0] for each in dealt] == list(range(3 * (HEADWORDS + 2)))
    assert len({each[1] for each in dealt}) == len(dealt)
    assert [sum(each[2] for each in part) for part in (dealt[:before], dealt[before:])] == [2, 4]


def test_the_earlier_pages_are_read_before_the_round_is_ended(monkeypatch):
    comparison, start_round, queries = with_addition(), closing.start_round, CaptureQueriesContext(connection)

    def watched(locked):
        with queries:
            start_round(locked)

    monkeypatch.setattr(closing, "start_round", watched)
    adding.open_round(comparison)
    assert {'FROM "comparisons_page"' in each["sql"] for each in queries} == {False}


def test_a_draft_has_no_pages_until_it_has_them_all():
    comparison, seen = draft(A, B), set()
    with after_each_commit(lambda: seen.add((fresh().state, fresh().pages.count()))):
        opening.open_voting(comparison)
    assert seen == {("draft", 0), ("open", HEADWORDS)}


def test_nothing_of_a_new_round_is_shown_or_dealt_until_it_opens():
    comparison = with_addition()

    def shown():
        tables = [list(downloads.table(fresh(), name).rows) for name in ("sheet", "pages", "items", "clicks")]
        return tables, downloads.result(fresh()), len(ballot.trial_pages(fresh()))

    def look():
        assert (fresh().round, shown()) == (1, before)
        vote(started(fresh()), "w2", {"a2": 1})
        assert set(Assignment.objects.values_list("page__round", flat=True)) == {1}

    before = shown()
    with once_stored(3 * HEADWORDS + 2, look):
        adding.open_round(comparison)
    assert [each.page_count for each in comparison.evaluators.all()] == [2 * HEADWORDS] * 2
    assert downloads.result(comparison).rounds[0].margin == 2


@pytest.mark.parametrize("rows", [1, 2 * HEADWORDS + 3, 3 * HEADWORDS + 2])
def test_a_round_opens_whole_after_a_crash(rows):
    comparison = with_addition()
    with pytest.raises(CrashError), once_stored(rows, crash):
        adding.open_round(comparison)
    assert (fresh().round, fresh().pages.count()) == (1, HEADWORDS + 2)
    assert adding.open_round(fresh()) == 2 * HEADWORDS
    pages, subjects = contents()
    assert [page[0] for page in pages] == list(range(1, 3 * HEADWORDS + 5))
    assert len({page[1:5] for page in pages if not page[5]}) == 3 * HEADWORDS
    assert (len(subjects), started(fresh()).assignments.count()) == (2 * HEADWORDS, 2 * HEADWORDS + 2)


def test_what_a_crash_left_gives_way_to_other_rules_a_batch_at_a_time():
    comparison = draft(A, B)
    with pytest.raises(CrashError), once_stored(2 * HEADWORDS, crash):
        opening.open_voting(comparison)
    drafts.set_rules(comparison, Rules(headwords=["w7", "w9"]))
    assert most_in_one_transaction(lambda: opening.open_voting(comparison)) == AT_ONCE
    assert (sorted(page.title for page in comparison.pages.all()), stored()) == (["w7", "w9"], 4)


def test_what_a_crash_left_is_deleted_with_the_comparison():
    comparison = draft(A, B)
    with pytest.raises(CrashError), once_stored(HEADWORDS + 1, crash):
        opening.open_voting(comparison)
    deleting.delete(comparison)
    assert stored() == 0


@pytest.mark.parametrize(("rules", "pages"), [(Rules(), HEADWORDS), (Rules(sample_size=8), 8)])
def test_another_tab_that_opens_it_meanwhile_gets_its_own_pages_once(rules, pages):
    def open_elsewhere():
        drafts.set_rules(other := fresh(), rules)
        opening.open_voting(other)

    comparison = draft(A, B)
    with pytest.raises(InputError, match="just changed"), once_stored(2 * AT_ONCE, open_elsewhere):
        opening.open_voting(comparison)
    assert (fresh().state, fresh().pages.count(), stored()) == ("open", pages, 2 * pages)
