"""Bringing the database up to date, with a way back."""

import sqlite3
from collections.abc import Iterable
from contextlib import AbstractContextManager, closing
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from evalsite.core.errors import InputError
from evalsite.core.private_files import private_file

Migration = tuple[str, str]


def changing_schema() -> AbstractContextManager[object]:
    """Return the lock that lets only one process migrate, when several start together."""
    from filelock import FileLock

    return FileLock(settings.DATA_DIR / "schema.lock", is_singleton=True)


def refuse_if_newer(applied: Iterable[Migration], loader: MigrationLoader, what: str) -> None:
    ours = {app for app, _ in loader.disk_migrations}
    if any(each[0] in ours and each not in loader.disk_migrations for each in applied):
        raise InputError(f"{what} comes from a newer release of evalsite. Install that one, or a later one.")


def prepare_database() -> None:
    """Create or upgrade the tables. An SQLite database is copied before it is upgraded."""
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).stat().st_size:
        # Two processes that switch a new file to WAL at once are refused without waiting.
        with changing_schema():
            connection.ensure_connection()
    if _pending(MigrationExecutor(connection)):
        with changing_schema():
            executor = MigrationExecutor(connection)
            if _pending(executor) and executor.loader.applied_migrations and connection.vendor == "sqlite":
                _keep_copy()
            executor.migrate(executor.loader.graph.leaf_nodes())


def _pending(executor: MigrationExecutor) -> bool:
    refuse_if_newer(executor.loader.applied_migrations, executor.loader, "The database")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def copy_sqlite(destination: Path) -> None:
    """Replace all that is in the destination with this database, in one transaction."""
    with (
        connection.wrap_database_errors,
        closing(sqlite3.connect(private_file(destination), timeout=30)) as copy,
    ):
        connection.connection.backup(copy)


def _keep_copy() -> None:
    folder = settings.DATA_DIR / "before-upgrade"
    folder.mkdir(mode=0o700, exist_ok=True)
    draft = folder / "unfinished"
    draft.unlink(missing_ok=True)
    copy_sqlite(draft)
    draft.replace(folder / f"{timezone.now():%Y-%m-%d-%H%M%S}.sqlite3")
