"""Putting a backup in place of what is there. Until its last step, a failure changes nothing."""

import os
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec
from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import DatabaseError, DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from evalsite.backup import archive, tables
from evalsite.core.errors import InputError
from evalsite.workspace.database import schema

USERS_TABLES = ("auth_user", "workspace_work", "workspace_upload")
_DAMAGE = (BadZipFile, EOFError, LookupError, StopIteration, ValueError, msgspec.MsgspecError, zlib.error)


def has_data() -> bool:
    """Say whether there is anything to lose. A damaged database counts, since it may yet be recovered."""
    try:
        present = set(connection.introspection.table_names()).intersection(USERS_TABLES)
        with connection.cursor() as cursor:
            return any(cursor.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() for table in present)
    except DatabaseError as error:
        if _is_damaged(error):
            return True
        raise


def _is_damaged(error: DatabaseError) -> bool:
    return getattr(error.__cause__, "sqlite_errorcode", 0) in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)


def restore(source: Path) -> archive.Manifest:
    """Replace the database and the file store with those of a backup, and return its manifest."""
    try:
        with ZipFile(source) as zipped, schema.changing_schema():
            return _restore(zipped)
    except InputError:
        raise
    except (DataError, IntegrityError) as error:
        raise InputError(f"{source} does not fit this database, so nothing was changed: {error}") from error
    except _DAMAGE as error:
        raise InputError(
            f"{source} is damaged, or is not a backup of evalsite. Nothing was changed."
        ) from error


def _restore(zipped: ZipFile) -> archive.Manifest:
    manifest = msgspec.json.decode(zipped.read(archive.MANIFEST), type=archive.Manifest)
    schema.refuse_if_newer(manifest.migrations, MigrationLoader(None), "The backup")
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix=".restoring-") as scratch:
        unpacked = Path(scratch, "files")
        files = _unpack_files(zipped, unpacked)
        with _new_sqlite(Path(scratch, "database")) if connection.vendor == "sqlite" else _new_postgresql():
            _fill(zipped, manifest)
            # Folders in the store have random names, so these take nothing from the data that is still in place.
            for path in files:
                (settings.FILES_DIR / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(unpacked / path, settings.FILES_DIR / path)
    _remove_other_files(files)
    return manifest


def _unpack_files(zipped: ZipFile, folder: Path) -> set[Path]:
    entries = {archive.file_path(e): e for e in zipped.namelist() if e.startswith(archive.FILE_FOLDERS)}
    for path, entry in entries.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with zipped.open(entry) as packed, (folder / path).open("wb") as file:
            shutil.copyfileobj(packed, file)
            file.flush()
            os.fsync(file.fileno())
    return set(entries)


def _remove_other_files(kept: set[Path]) -> None:
    for path in sorted(settings.FILES_DIR.rglob("*"), reverse=True):
        if not path.is_dir():
            if path.relative_to(settings.FILES_DIR) not in kept:
                path.unlink()
        elif not any(path.iterdir()):
            path.rmdir()


@contextmanager
def _new_sqlite(draft: Path) -> Iterator[None]:
    """Work on an empty database, then copy it over the real one in one transaction."""
    real = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = draft
    try:
        yield
        try:
            schema.copy_sqlite(real)
        except DatabaseError as error:
            if not _is_damaged(error):
                raise
            for ending in ("-wal", "-shm", ""):
                Path(f"{real}{ending}").unlink(missing_ok=True)
            schema.copy_sqlite(real)
    finally:
        connection.close()
        connection.settings_dict["NAME"] = real


@contextmanager
def _new_postgresql() -> Iterator[None]:
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    with transaction.atomic(), connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table.startswith(ours):
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
        with connection.execute_wrapper(_settle_before_schema_change):
            yield


def _settle_before_schema_change(execute: Callable[..., object], sql: str, *rest: object) -> object:
    """Run the deferred checks of foreign keys first, since PostgreSQL changes no table that has some pending.

    In an upgrade, commits would have run them. A restore is all one transaction.
    """
    if sql.lstrip().upper().startswith(("ALTER", "CREATE", "DROP")):
        connection.check_constraints()
    return execute(sql, *rest)


def _fill(zipped: ZipFile, manifest: archive.Manifest) -> None:
    """Build the backup's schema, load its tables, and migrate on to this release."""
    executor = MigrationExecutor(connection)
    stored = tables.stored_models(executor.migrate(_last_of(manifest.migrations, executor)))
    with transaction.atomic(), connection.cursor() as cursor:
        for model in stored:
            with zipped.open(archive.table_entry(model)) as entry:
                tables.load(model, entry)
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), stored):
            cursor.execute(statement)
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())


def _last_of(migrations: list[schema.Migration], executor: MigrationExecutor) -> list[schema.Migration]:
    """Return each app's newest migration. Given an earlier one too, Django would migrate back to it."""
    graph = executor.loader.graph
    earlier = {step for each in migrations for step in graph.forwards_plan(each)[:-1]}
    return [each for each in migrations if each not in earlier]
