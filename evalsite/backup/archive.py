"""The names of a backup's entries, and its manifest."""

import os
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote_to_bytes

import msgspec

from evalsite.backup.tables import Model

MANIFEST = "manifest.json"
FILE_FOLDERS = ("files/", "files-since/")
"""The store as it was before the tables were read, then what changed meanwhile. The second wins."""


class Manifest(msgspec.Struct):
    evalsite: str
    """The release that made it."""
    made_at: str
    migrations: list[tuple[str, str]]


def table_entry(model: Model) -> str:
    return f"tables/{model._meta.db_table}.jsonl"


def file_entry(folder: str, path: Path) -> str:
    """Name a file's entry in the zip. It is percent-encoded, since an upload's name need not be valid Unicode."""
    return folder + quote(os.fsencode(path.as_posix()))


def file_path(entry: str) -> Path:
    path = PurePosixPath(os.fsdecode(unquote_to_bytes(entry.partition("/")[2])))
    if path.is_absolute() or ".." in path.parts:
        raise ValueError(f"{entry} would land outside the file store")
    return Path(path)
