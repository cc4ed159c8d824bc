"""Leaving no trace of deleted rows. SQLite overwrites them in its pages, but its journal keeps older copies."""

import sqlite3
from contextlib import closing

from django.db import connection, transaction

PATIENCE_SECONDS = 1.0
"""Every save waits meanwhile. If an export holds the journal for longer, later writes overwrite it instead."""


def empty_journal() -> None:
    """Once the deletion has been committed."""
    if connection.vendor == "sqlite":
        transaction.on_commit(_truncate, robust=True)


def _truncate() -> None:
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=PATIENCE_SECONDS)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
