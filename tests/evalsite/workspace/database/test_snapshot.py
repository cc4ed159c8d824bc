import sqlite3
from contextlib import closing

import pytest
from django.db import connection, transaction

from evalsite.workspace.database.snapshot import snapshot
from evalsite.workspace.models import Work

pytestmark = [pytest.mark.sqlite_only, pytest.mark.django_db(transaction=True)]


def begin_writing_elsewhere():
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as other:
        other.execute("BEGIN IMMEDIATE")


def test_a_snapshot_takes_no_write_lock_and_the_next_transaction_does():
    connection.close()
    with snapshot(), snapshot():
        assert not Work.objects.exists()
        begin_writing_elsewhere()
    with transaction.atomic(), pytest.raises(sqlite3.OperationalError, match="locked"):
        begin_writing_elsewhere()
