from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from comparisons.reports import downloads
from evalsite.workspace.database.snapshot import snapshot
from tests.comparisons.reports.crowds import csv_rows
from tests.comparisons.voting import opened, started, vote

pytestmark = pytest.mark.django_db(transaction=True)


def vote_from_elsewhere(comparison):
    def work():
        vote(started(comparison), "oak", {"cask": 5})
        connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(work).result(timeout=10)


def test_a_vote_is_saved_during_a_read_and_is_no_part_of_it():
    vote(started(comparison := opened()), "apple", {"plum": 1})
    with snapshot():
        before = downloads.result(comparison)
        vote_from_elsewhere(comparison)
        assert downloads.result(comparison) == before
    assert downloads.result(comparison).margin == -4


def test_an_evaluator_who_arrives_between_two_queries_of_a_result_is_no_part_of_it():
    vote(started(comparison := opened()), "apple", {"plum": 1})

    def interrupt(execute, sql, *rest):
        if "comparisons_assignment" in sql:
            vote_from_elsewhere(comparison)
        return execute(sql, *rest)

    with connection.execute_wrapper(interrupt):
        assert downloads.result(comparison).margin == 1
    assert downloads.result(comparison).margin == -4


def test_voting_goes_on_during_a_download():
    vote(started(comparison := opened()), "apple", {"plum": 1}, finish=False)
    chunks = downloads.download(comparison, "clicks").chunks
    start = next(chunks) + next(chunks)
    vote_from_elsewhere(comparison)
    assert [row["item"] for row in csv_rows(start + b"".join(chunks))] == ["plum"]


@pytest.mark.parametrize("name", ["clicks", "archive"])
def test_an_abandoned_download_leaves_the_connection_ready_to_write(name, monkeypatch):
    monkeypatch.setattr("evalsite.core.writing.tables.BLOCK_ROWS", 1)
    monkeypatch.setattr("evalsite.core.writing.tables.BLOCK_BYTES", 1)
    vote(person := started(comparison := opened()), "apple", {"plum": 3})
    chunks = downloads.download(comparison, name).chunks
    next(chunks), next(chunks)
    assert connection.in_atomic_block
    chunks.close()
    assert not connection.in_atomic_block
    vote(person, "oak", {"cask": 1})
    assert downloads.result(comparison).margin == 2
