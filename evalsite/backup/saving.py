"""Making a backup while the site is in use."""

import os
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from evalsite.backup import archive, tables
from evalsite.workspace.database import schema
from evalsite.workspace.database.snapshot import snapshot

Copied = dict[Path, tuple[int, int, int]]


def back_up(destination: Path) -> None:
    """Write a backup. The file appears whole or not at all, and only its owner can read it."""
    if not MigrationLoader(connection).applied_migrations:
        schema.prepare_database()
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".evalsite-") as scratch:
        draft = Path(scratch, "backup")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as zipped:
                _write(zipped)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(destination)


def _write(zipped: ZipFile) -> None:
    # A file is written before the row that names it, and removed after it. So the files that the snapshot
    # names are either there before it begins or new just after.
    copied: Copied = {}
    _add_files(zipped, archive.FILE_FOLDERS[0], copied)
    with snapshot():
        loader = MigrationLoader(connection)
        _add_files(zipped, archive.FILE_FOLDERS[1], copied)
        schema.refuse_if_newer(loader.applied_migrations, loader, "The database")
        applied = sorted(set(loader.applied_migrations) & set(loader.graph.nodes))
        for model in tables.stored_models(loader.project_state(applied)):
            with zipped.open(archive.table_entry(model), "w", force_zip64=True) as entry:
                entry.writelines(tables.dump(model))
    manifest = archive.Manifest(version("evalsite"), timezone.now().isoformat(timespec="seconds"), applied)
    zipped.writestr(archive.MANIFEST, msgspec.json.encode(manifest))


def _add_files(zipped: ZipFile, folder: str, copied: Copied) -> None:
    for parent, _, names in os.walk(settings.FILES_DIR, onerror=_raise_unless_gone):
        for path in (Path(parent, name) for name in sorted(names)):
            with suppress(FileNotFoundError):
                status = path.stat()
                if copied.get(path) != (mark := (status.st_ino, status.st_size, status.st_mtime_ns)):
                    zipped.write(path, archive.file_entry(folder, path.relative_to(settings.FILES_DIR)))
                    copied[path] = mark


def _raise_unless_gone(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error
