"""Writing files to the data folder, whole or not at all, and removing them."""

import os
import shutil
import tempfile
from pathlib import Path

from django.db import transaction


def write_file(path: Path, content: bytes) -> None:
    """Put a file in place at once, synced, so that a reader or a crash never meets half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        draft = Path(scratch, path.name)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def remove_folder(folder: Path) -> None:
    """Remove a folder once the deletion of the row that names it has been committed."""
    transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))
