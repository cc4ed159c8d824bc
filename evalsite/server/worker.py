"""The Celery worker, and the timer that makes up for lost messages."""

import gc
import logging
import os
import signal
import socket
import threading
import time
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import Error, connections

from evalsite.server.processes import Service
from evalsite.workspace import jobs
from evalsite.workspace.database.forking import sqlite_in_use

NICENESS = 10
SWEEP_SECONDS = 3.0
RELEASE_SECONDS = 3.0

logger = logging.getLogger(__name__)


def service(count: int) -> Service:
    return Service("worker", partial(run, count))


def run(count: int) -> None:
    """Run jobs in `count` processes until SIGTERM."""
    os.nice(NICENESS)  # Someone is waiting for every save; nobody notices a study that takes a moment longer.
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"

    from evalsite.server.celery import app  # Here, so that only the worker's processes hold Celery.

    signal.signal(signal.SIGTERM, _stop)
    # Unlike `app.Worker`, this leaves signals to us.
    worker: Any = app.WorkController(
        concurrency=count, without_gossip=True, without_heartbeat=True, without_mingle=True
    )
    os.register_at_fork(before=gc.freeze)
    threading.Thread(target=_keep_sweeping, daemon=True).start()
    worker.start()


def _name() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def _keep_sweeping() -> None:
    """Sweep every few seconds. This is a thread because Celery's timer stands still while the broker is away."""
    while True:
        with sqlite_in_use:
            try:
                jobs.sweep(_name())
            except Exception:
                logger.warning("Cannot look for jobs", exc_info=True)
            connections.close_all()
        time.sleep(SWEEP_SECONDS)


def _stop(*unused: Any) -> None:
    """Have the children hand their jobs back, then exit. Celery would wait for the whole study."""
    from billiard import active_children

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
