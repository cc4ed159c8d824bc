"""Keeping open SQLite files out of forked processes, where they can corrupt the database."""

import os
import threading

sqlite_in_use = threading.Lock()
"""Held by a thread while it has an SQLite file open, in a process where another thread may fork."""

os.register_at_fork(
    before=sqlite_in_use.acquire, after_in_parent=sqlite_in_use.release, after_in_child=sqlite_in_use.release
)
