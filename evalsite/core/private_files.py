"""Files for their owner's eyes only: the databases, and the secret key that an installation makes for itself."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def make_secret(path: Path) -> None:
    """Make a secret key if there is none. Processes that start together agree on one."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)


def private_file(path: Path) -> Path:
    """Make the file before SQLite does, which would let anyone read it. Its journals take the mode of this file."""
    if not path.exists():
        path.touch(mode=0o600)
    return path
