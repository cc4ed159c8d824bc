"""Telling a passing outage from a fault: after an outage, the same request or job will succeed."""

import errno
import sqlite3

from django.db import InterfaceError, OperationalError

DISK_FULL = "The server's disk is full."
DATABASE_AWAY = "The database cannot be reached."

_SQLITE_AWAY = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY}
_POSTGRESQL_DISK_FULL = "53100"
_POSTGRESQL_OUR_FAULT = ("54", "55000", "55006")
"""Past a limit, or an object in the wrong state: trying again would not help."""


def outage(error: BaseException | None) -> str:
    """Say what is wrong in a sentence, or "" if this is no outage."""
    if isinstance(error, OSError):
        return DISK_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
    if not isinstance(error, OperationalError | InterfaceError):
        return ""
    if code := getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF:
        return DISK_FULL if code == sqlite3.SQLITE_FULL else DATABASE_AWAY if code in _SQLITE_AWAY else ""
    state = getattr(error.__cause__, "sqlstate", None) or ""
    if state == _POSTGRESQL_DISK_FULL:
        return DISK_FULL
    return "" if state.startswith(_POSTGRESQL_OUR_FAULT) else DATABASE_AWAY
