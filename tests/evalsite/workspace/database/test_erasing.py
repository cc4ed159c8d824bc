"""Deleted rows leave the disk, whoever holds the database at the time."""

import sqlite3
import subprocess
import threading
from contextlib import closing

import pytest
from django.db import connection, transaction

from evalsite.workspace.database import erasing
from evalsite.workspace.models import Work
from tests.servers import wait_for
from tests.stack import Stack

pytestmark = pytest.mark.sqlite_only

CREATE = "from evalsite.workspace.models import Work; Work.objects.create(name='Zanzibar')"
DELETE = """
import os
from django.db import transaction
from evalsite.workspace.database.erasing import empty_journal
from evalsite.workspace.models import Work
with transaction.atomic():
    {first}
    Work.objects.all().delete()
    empty_journal()
"""


def on_disk(database):
    # In another process, since closing a file here would drop SQLite's locks on it.
    return subprocess.call(["grep", "-qs", "Zanzibar", database, f"{database}-wal"]) == 0


@transaction.atomic
def delete_all(after_commit=lambda: None):
    transaction.on_commit(after_commit)
    Work.objects.all().delete()
    erasing.empty_journal()


@pytest.mark.django_db(transaction=True)
def test_a_writer_that_comes_between_the_deletion_and_the_checkpoint_is_waited_for():
    database = connection.settings_dict["NAME"]
    Work.objects.create(name="Zanzibar")
    assert on_disk(database)
    with closing(sqlite3.connect(database, check_same_thread=False)) as writer:
        release = threading.Timer(2 * erasing.PATIENCE_SECONDS, writer.rollback)
        delete_all(lambda: (writer.execute("BEGIN IMMEDIATE"), release.start()))
        release.join()
    assert not on_disk(database)


@pytest.mark.django_db(transaction=True)
def test_a_deletion_during_the_truncation_for_another_is_not_forgotten(monkeypatch):
    database, run_checkpoint = connection.settings_dict["NAME"], erasing.journal.run_checkpoint

    def then_delete_more(mode, patience):
        done = run_checkpoint(mode, patience)
        if mode == "TRUNCATE":
            monkeypatch.setattr(erasing.journal, "run_checkpoint", lambda *unused: False)
            Work.objects.create(name="Zanzibar")
            delete_all()
        return done

    monkeypatch.setattr(erasing.journal, "run_checkpoint", then_delete_more)
    delete_all()
    assert on_disk(database)
    monkeypatch.undo()
    erasing.finish()
    assert not on_disk(database)

    monkeypatch.setattr(erasing.journal, "run_checkpoint", lambda *unused: pytest.fail("Nothing is owed."))
    erasing.finish()


@pytest.mark.parametrize(
    "first", ["pass", "transaction.on_commit(lambda: os._exit(0))"], ids=["held", "crash"]
)
def test_the_web_server_finishes_what_an_export_or_a_crash_kept_from_being_erased(tmp_path, first):
    with Stack(tmp_path) as stack:
        stack.serve(command="web")
        database = stack.data / "evalsite.sqlite3"
        with closing(sqlite3.connect(database)) as export:
            # While this is open the journal only grows, so no later write covers the row by chance.
            export.execute("BEGIN").execute("SELECT * FROM workspace_work").fetchall()
            stack.python(CREATE)
            stack.python(DELETE.format(first=first))
            assert on_disk(database)
        wait_for(lambda: not on_disk(database), 20)
