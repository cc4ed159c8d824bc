"""Leaving no trace of deleted rows. SQLite overwrites them in its pages, but its journal keeps older copies."""

from django.db import connection, transaction

from evalsite.workspace.database.journal import run_checkpoint

PATIENCE_SECONDS = 1.0
"""Every save waits meanwhile. If an export holds the journal for longer, later writes overwrite it instead."""


def empty_journal() -> None:
    """Truncate SQLite's journal after the commit, so that deleted rows leave the disk."""
    if connection.vendor == "sqlite":
        # This mode takes the write lock itself.
        transaction.on_commit(lambda: run_checkpoint("TRUNCATE", PATIENCE_SECONDS), robust=True)
