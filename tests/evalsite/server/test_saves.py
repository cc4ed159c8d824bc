"""Saves that share a commit, and the checkpoints between them."""

import json
import sqlite3
from contextlib import ExitStack, closing

import pytest
from django.db import connection, transaction
from django.http import HttpResponse

from evalsite.server import saves
from evalsite.workspace.database import journal
from evalsite.workspace.models import Work
from tests.evalsite.server.load import Voter, begin_request, open_comparison, stored_clicks
from tests.servers import wait_for
from tests.stack import Stack

pytestmark = pytest.mark.sqlite_only


def view(request, token):
    with transaction.atomic():
        if token == "refused":
            return HttpResponse(status=409)
        Work.objects.create(name=token)
    if token == "faulty":
        raise KeyError
    if token == "spoiling":
        transaction.set_rollback(True)
    return HttpResponse(status=204)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("middle", "stored"), [("b", "abc"), ("refused", "ac"), ("faulty", ""), ("spoiling", "")]
)
def test_just_the_saves_that_were_committed_are_acknowledged(monkeypatch, rf, middle, stored):
    monkeypatch.setattr(saves, "save", view)
    tokens = ["a", middle, "c"] if middle != "spoiling" else ["a", middle]
    replies = saves.store([saves.Save(token, rf.post("/").environ, None) for token in tokens])
    assert [token for token, reply in zip(tokens, replies, strict=True) if reply] == list(stored)
    assert sorted(Work.objects.values_list("name", flat=True)) == list(stored)


@pytest.mark.django_db(transaction=True)
def test_nothing_can_be_written_during_a_checkpoint_and_sqlite_makes_none_of_its_own(monkeypatch):
    def try_to_write(*unused):
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")

    monkeypatch.setattr(journal, "run_checkpoint", try_to_write)
    with pytest.raises(sqlite3.OperationalError, match="locked"):
        journal.checkpoint()
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
        assert cursor.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_saves_that_queue_up_each_get_their_own_answer_and_reach_the_database_file(tmp_path):
    with Stack(tmp_path) as stack, ExitStack() as opened:
        comparison, _ = open_comparison(stack), stack.serve(command="web")
        voter = Voter(stack.port, comparison["evaluator_urls"][0], comparison["pages"])
        assert voter.save(1) == 204
        file = stack.data / "evalsite.sqlite3"

        def send(number):
            path = "/e/unknown/" if number == 5 else voter.path
            body = b"[{" if number == 7 else json.dumps([voter.sent[0] | {"id": f"queued{number}"}]).encode()
            return begin_request(stack.port, f"POST {path}save", {"Content-Length": len(body)}, body)

        with closing(sqlite3.connect(file, timeout=30)) as writer:
            writer.execute("BEGIN IMMEDIATE")
            clients = [opened.enter_context(send(number)) for number in range(10)]
            assert stack.health()
        assert [int(client.recv(12)[9:]) for client in clients] == [*[204] * 5, 409, 204, 400, 204, 204]
        assert len(stored_clicks(stack)) == 9
        wait_for(lambda: b"queued9" in file.read_bytes(), 10)
