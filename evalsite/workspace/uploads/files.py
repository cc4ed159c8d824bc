"""Keeping the files that users bring, as they gave them."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile

from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.workspace.models import Upload, stored_paths
from evalsite.workspace.store import remove_folder

MAX_NAME_BYTES = 255
FOLDER_MARK = "\N{DIVISION SLASH}"
"""Stands for "/" in the name of a file from a dropped folder, since Django keeps only what follows a slash."""

type Source = UploadedFile[bytes] | Path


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


@contextmanager
def temporary(sources: Sequence[Source]) -> Iterator[list[Path]]:
    """Give paths for files that are read at once and not kept."""
    with tempfile.TemporaryDirectory() as folder:
        _copy(sources, Path(folder))
        yield stored_paths(Path(folder))


def with_added(upload: Upload, sources: Sequence[Source]) -> list[Source]:
    """Return an upload's files and some more, as a batch for `receiving`.

    A new file or folder takes the place of an old one of the same name.
    """
    new = {name.partition("/")[0] for source in sources for name, _ in _members(source)}
    return [*(path for path in upload.paths if path.name not in new), *sources]


def delete(upload: Upload) -> None:
    """Delete an upload, and its files once that is committed."""
    upload.delete()
    remove_folder(upload.folder)


def _copy(sources: Sequence[Source], folder: Path) -> list[dict[str, Any]]:
    files = list(_numbered(sources))
    if not files:
        raise InputError("Choose at least one file.")
    size = sum(file.stat().st_size if isinstance(file, Path) else file.size or 0 for _, _, file in files)
    if size > limits.UPLOAD_BYTES:
        raise InputError(f"{files[0][1]}: one upload can hold at most {limits.UPLOAD_BYTES // 10**6} MB.")
    return [_copy_file(file, folder / str(number), name) for number, name, file in files]


def _numbered(sources: Sequence[Source]) -> Iterator[tuple[int, str, Source]]:
    """Give each file a numbered folder and a path within it. The files of one given folder share a number."""
    dropped: dict[str, int] = {}
    for number, source in enumerate(sources):
        for name, file in _members(source):
            top, slash, _ = name.partition("/")
            was_dropped = slash and not isinstance(file, Path)
            yield dropped.setdefault(top, number) if was_dropped else number, name, file


def _members(source: Source) -> list[tuple[str, Source]]:
    """List the files that a source stands for, each with its path within the upload."""
    if not isinstance(source, Path):
        if len(str(source.name).encode()) > MAX_NAME_BYTES:
            raise InputError(f"{source.name}: the file's name is too long. Give it a shorter one.")
        parts = str(source.name).split(FOLDER_MARK)
        if {"", ".", ".."}.intersection(parts):
            raise InputError(f"{source.name}: this is not a path inside a folder. Rename the file.")
        return [("/".join(parts), source)]
    if not source.exists():
        raise InputError(f"{source}: there is no such file or folder.")
    root = Path(os.path.abspath(source))  # noqa: PTH100 - A link keeps its own name.
    found = [file for file in sorted(root.rglob("*")) if file.is_file()] if root.is_dir() else [root]
    if not found:
        raise InputError(f"{source}: the folder is empty.")
    return [(file.relative_to(root.parent).as_posix(), file) for file in found]


def _copy_file(source: Source, folder: Path, name: str) -> dict[str, Any]:
    try:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        copy = (folder / name).open("x+b")
    except FileExistsError, NotADirectoryError:
        raise InputError(f"{name} was given twice. Rename one of the folders.") from None
    with copy, source.open("rb") as original:
        shutil.copyfileobj(original, copy)
        size = copy.tell()
        copy.seek(0)
        os.fsync(copy.fileno())
        return {"name": name, "size": size, "sha256": hashlib.file_digest(copy, "sha256").hexdigest()}
