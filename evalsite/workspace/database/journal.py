"""Moving what is in SQLite's journal into the database file.

Before 3.51.3, SQLite can lose committed rows if a write restarts the journal just as a checkpoint begins
(sqlite.org/wal.html#walresetbug). Its automatic checkpoints run beside writers, so the settings turn them off.
"""

import sqlite3
from contextlib import closing

from django.db import connection, transaction


def checkpoint() -> bool:
    """Copy what no reader still needs, under the write lock, and say whether that was everything."""
    with transaction.atomic():
        return run_checkpoint("PASSIVE", 0)


def run_checkpoint(mode: str, patience_seconds: float) -> bool:
    """Run a checkpoint, and say whether it got to the end. It has its own connection, outside any transaction."""
    name = connection.settings_dict["NAME"]
    with (
        connection.wrap_database_errors,
        closing(sqlite3.connect(name, timeout=patience_seconds)) as database,
    ):
        database.execute("PRAGMA fullfsync=ON")
        busy, written, copied = database.execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
    return not busy and copied == written
