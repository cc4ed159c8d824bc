"""Moving what is in SQLite's journal into the database file.

Before 3.51.3, SQLite can lose committed rows if a write restarts the journal just as a checkpoint begins
(sqlite.org/wal.html#walresetbug). Its automatic checkpoints run beside writers, so the settings turn them off.
"""

import sqlite3
from contextlib import closing

from django.db import connection, transaction


def checkpoint() -> None:
    """Copy what no reader still needs, while holding the write lock so that nothing is written meanwhile."""
    with transaction.atomic():
        run_checkpoint("PASSIVE", 0)


def run_checkpoint(mode: str, patience_seconds: float) -> None:
    """Run a checkpoint on a connection of its own, since none can run inside a transaction."""
    name = connection.settings_dict["NAME"]
    with (
        connection.wrap_database_errors,
        closing(sqlite3.connect(name, timeout=patience_seconds)) as database,
    ):
        database.executescript(f"PRAGMA fullfsync=ON; PRAGMA wal_checkpoint({mode})")
