"""Keeping the files that users bring, and the record of how they were read."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from django.core.files.uploadedfile import UploadedFile

from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions, ReadReport, Skip, UnsureError
from evalsite.core.writing.tables import Table
from evalsite.workspace.models import Upload
from evalsite.workspace.store import remove_folder, write_file

QUICK_BYTES = 1_500_000
"""Files up to this size are read while the user waits, with no worker needed."""
SKIPS_SHOWN = 20
MAX_NAME_BYTES = 255

Source = UploadedFile | Path
T = TypeVar("T")


@contextmanager
def receiving(*batches: Sequence[Source]) -> Iterator[list[Upload]]:
    """Store each batch of files as an upload. If the block raises, nothing is kept."""
    received: list[Upload] = []
    try:
        for sources in batches:
            received.append(upload := Upload())
            upload.files = _copy(sources, upload.folder / "original")
            upload.save()
        yield received
    except BaseException:
        for upload in received:
            shutil.rmtree(upload.folder, ignore_errors=True)
        Upload.objects.filter(pk__in=[upload.pk for upload in received if upload.pk]).delete()
        raise


def _copy(sources: Sequence[Source], folder: Path) -> list[dict[str, Any]]:
    files = [(str(slot), *member) for slot, source in enumerate(sources) for member in _members(source)]
    if not files:
        raise InputError("Choose at least one file.")
    size = sum(file.stat().st_size if isinstance(file, Path) else file.size or 0 for _, _, file in files)
    if size > limits.UPLOAD_BYTES:
        raise InputError(f"{files[0][1]}: one upload can hold at most {limits.UPLOAD_BYTES // 10**6} MB.")
    return [_copy_file(file, folder / slot / name) | {"name": name} for slot, name, file in files]


def _members(source: Source) -> list[tuple[str, Source]]:
    if not isinstance(source, Path):
        if len(str(source.name).encode()) > MAX_NAME_BYTES:
            raise InputError(f"{source.name}: the file's name is too long. Give it a shorter one.")
        return [(str(source.name), source)]
    if not source.exists():
        raise InputError(f"{source}: there is no such file or folder.")
    root = Path(os.path.abspath(source))  # noqa: PTH100 - A link keeps its own name.
    found = [file for file in sorted(root.rglob("*")) if file.is_file()] if root.is_dir() else [root]
    if not found:
        raise InputError(f"{source}: the folder is empty.")
    return [(file.relative_to(root.parent).as_posix(), file) for file in found]


def _copy_file(source: Source, target: Path) -> dict[str, Any]:
    target.parent.mkdir(parents=True, exist_ok=True)
    with source.open("rb") as original, target.open("w+b") as copy:
        shutil.copyfileobj(original, copy)
        size = copy.tell()
        copy.seek(0)
        os.fsync(copy.fileno())
        return {"size": size, "sha256": hashlib.file_digest(copy, "sha256").hexdigest()}


def is_quick(*uploads: Upload) -> bool:
    """Whether reading these takes a moment at most. A small archive can hold a great deal."""
    packed = (".zip", ".gz", ".xlsx", ".ods")
    files = [file for upload in uploads for file in upload.files]
    size: int = sum(f["size"] * (10 if f["name"].lower().endswith(packed) else 1) for f in files)
    return size <= QUICK_BYTES


def read(upload: Upload, reader: Callable[[list[Path], ReadOptions], tuple[T, ReadReport]]) -> T | None:
    """Run a reader and note the outcome on the upload, which the caller saves. None if there is a problem."""
    content, report = None, ReadReport()
    upload.state, upload.problem = Upload.State.READ, ""
    try:
        content, report = reader(upload.paths, upload.options)
    except UnsureError as error:
        upload.state, upload.problem, report = Upload.State.UNSURE, str(error), error.report
    except InputError as error:
        # The last good preview stays, so that a wrong correction can be corrected in turn.
        report = replace(upload.report, skipped=[])
        upload.state, upload.problem = Upload.State.REFUSED, str(error)
    write_file(upload.folder / "skipped.json", msgspec.json.encode(report.skipped))
    upload.skipped_count = len(report.skipped)
    upload.stored_report = msgspec.to_builtins(replace(report, skipped=report.skipped[:SKIPS_SHOWN]))
    return content


def correct(upload: Upload, options: ReadOptions) -> None:
    """Note the user's corrections. The caller queues the new reading."""
    upload.stored_options = msgspec.to_builtins(options)
    upload.state, upload.problem = Upload.State.UNREAD, ""
    upload.save()


def skipped_rows(upload: Upload) -> Table:
    stored = (upload.folder / "skipped.json").read_bytes() if upload.skipped_count else b"[]"
    rows = ((skip.file, skip.line, skip.reason) for skip in msgspec.json.decode(stored, type=list[Skip]))
    return Table("skipped", ["file", "line", "reason"], rows)


def delete(upload: Upload) -> None:
    upload.delete()
    remove_folder(upload.folder)
