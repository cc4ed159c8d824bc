"""The Celery worker, and the timer that makes up for lost messages."""

import logging
import os
import signal
import socket
import threading
import time
import warnings
from contextlib import suppress
from typing import Any

from django.db import Error, connections

NICENESS = 10
SWEEP_SECONDS = 3.0
RELEASE_SECONDS = 3.0

logger = logging.getLogger(__name__)


def run(count: int) -> None:
    """Run jobs in `count` processes until SIGTERM."""
    os.nice(NICENESS)  # Someone is waiting for every save; nobody notices a study that takes a moment longer.
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"

    from celery import signals
    from celery.exceptions import SecurityWarning

    from evalsite.server.broker import in_use
    from evalsite.server.celery import app

    # An SQLite connection that crosses a fork can corrupt the database, and Celery forks to replace a child.
    os.register_at_fork(before=in_use.acquire, after_in_parent=in_use.release, after_in_child=in_use.release)
    warnings.simplefilter("ignore", SecurityWarning)  # About pickles read as root. We accept only JSON.
    signals.setup_logging.connect(_keep_our_logging)
    signal.signal(signal.SIGTERM, _stop)
    connections.close_all()
    threading.Thread(target=_keep_sweeping, daemon=True).start()
    worker: Any = app.Worker(
        concurrency=count,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    worker.install_platform_tweaks = lambda _: None  # Keeps our handler of SIGTERM.
    worker.start()


def _name() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def _keep_our_logging(**unused: Any) -> None:
    """Celery leaves logging alone if this signal has a receiver."""


def _keep_sweeping() -> None:
    """In a thread, because Celery's own timer stands still while the broker is away."""
    from evalsite.server.broker import in_use
    from evalsite.workspace import jobs

    while True:
        with in_use:
            try:
                jobs.sweep(_name())
            except Exception:
                logger.warning("Cannot look for jobs", exc_info=True)
            connections.close_all()
        time.sleep(SWEEP_SECONDS)


def _stop(*unused: Any) -> None:
    """Celery would wait for the whole study. Our children hand their jobs back, for the next worker to take."""
    from billiard import active_children

    from evalsite.workspace import jobs

    logging.disable()
    children = active_children()
    for child in children:
        child.terminate()
    deadline = time.monotonic() + RELEASE_SECONDS
    while any(child.is_alive() for child in children) and time.monotonic() < deadline:
        time.sleep(0.02)
    with suppress(Error):
        jobs.sign_off(_name())
    os._exit(0)
