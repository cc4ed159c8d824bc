"""Leaving no trace of deleted rows. SQLite overwrites them in its pages, but its journal keeps older copies.

The journal cannot be truncated while an export or a writer holds it. So a deletion also leaves a mark in the
database's `user_version`, which commits with it, and the web server tries again for as long as there is one.
"""

import secrets

from django.db import connection, transaction

from evalsite.workspace.database import journal

PATIENCE_SECONDS = 1.0
"""How long one try waits for those who hold the journal. Every save waits meanwhile."""


def empty_journal() -> None:
    """Have SQLite's journal truncated once this transaction commits, so that the rows it deletes leave the disk."""
    if connection.vendor == "sqlite":
        _set_mark(1 + secrets.randbelow(2**31 - 1))
        transaction.on_commit(finish, robust=True)


def finish() -> None:
    """Truncate the journal if a deletion has left its mark, and then clear the mark."""
    # The first checkpoint waits for no reader, and fails if a long export would make the second wait in vain.
    if (mark := _mark()) and journal.checkpoint() and journal.run_checkpoint("TRUNCATE", PATIENCE_SECONDS):
        with transaction.atomic():
            if _mark() == mark:  # Another mark is that of a later deletion.
                _set_mark(0)


def _mark() -> int:
    with connection.cursor() as cursor:
        return int(cursor.execute("PRAGMA user_version").fetchone()[0])


def _set_mark(mark: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA user_version = {mark}")
