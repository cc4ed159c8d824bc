"""Keeping the running site and a restore apart, by a lock that the system lifts however its holder ends."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from django.conf import settings

from evalsite.core.errors import InputError


def site_running() -> AbstractContextManager[None]:
    """Mark the data as in use by a web server or a worker."""
    if os.name != "posix":
        raise InputError("The server needs Linux or macOS. On Windows, run it in WSL or Docker.")
    return _lock("A backup is being restored here. Start the site when that has finished.", shared=True)


def site_stopped() -> AbstractContextManager[None]:
    """Refuse if a web server or a worker is running, and keep them from starting."""
    refusal = "The site is running, so nothing was changed. Stop every web server and worker first."
    return _lock(refusal, shared=False) if os.name == "posix" else nullcontext()


@contextmanager
def _lock(refusal: str, *, shared: bool) -> Iterator[None]:
    import fcntl  # Windows has none, and other commands work there.

    with (settings.DATA_DIR / "running.lock").open("a+") as file:
        try:
            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(refusal) from None
        yield
