"""Running jobs in this process."""

import logging
import multiprocessing
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import connections
from django.db.models import Q

from evalsite.core.errors import InputError
from evalsite.workspace.database.outages import outage
from evalsite.workspace.jobs import leases
from evalsite.workspace.jobs.waiting import Stage, ready, wake
from evalsite.workspace.models import Job, Work

POLL_SECONDS = 0.05

Handler = Callable[[Job], None]

logger = logging.getLogger(__name__)
_handlers: dict[str, Handler] = {}


def handler(task: str) -> Callable[[Handler], Handler]:
    """Register a function in an app's `tasks.py`. It may run twice, so it stores results under `finishing`."""

    def register(function: Handler) -> Handler:
        _handlers[task] = function
        return function

    return register


def drain(work: Work | None = None, watch: Handler | None = None) -> bool:
    """Run ready jobs until none is left: all of them, or one work's. Say whether there was any."""
    found = False
    while job := leases.claim(Q(work=work) if work else Q()):
        found = True
        _run(job, watch)
        if work is None and ready().filter(work=job.work_id, stage__gt=job.stage).exists():
            wake()
    return found


def finish(work: Work, watch: Handler | None = None) -> None:
    """Run the work's jobs in this process, and wait for any that a worker took first.

    `watch` is shown the job that is running here, about once a second and from another thread.
    """
    drain(work, watch)
    while work.jobs.filter(state__in=Job.UNFINISHED).exists():
        time.sleep(POLL_SECONDS)
        drain(work, watch)


@contextmanager
def second_core(work: Work) -> Iterator[None]:
    """Have a child process share the reading of the work's uploads, while a command runs `finish`.

    Reading is most of the wait for a large comparison. Only on Linux, where forking is safe.
    """
    reads = Q(work=work, stage=Stage.READ)
    if sys.platform != "linux" or ready().filter(reads).count() < 2:
        yield
        return
    connections.close_all()  # An SQLite connection that crosses a fork can corrupt the database.
    child = multiprocessing.get_context("fork").Process(target=_help_with, args=[reads])
    child.start()
    try:
        yield
    finally:
        child.kill()
        child.join()


def _help_with(among: Q) -> None:
    with suppress(KeyboardInterrupt):
        while job := leases.claim(among):
            _run(job, None)


def _run(job: Job, watch: Handler | None) -> None:
    """Run a claimed job, and record how it ended."""
    try:
        with leases.renewing(job, watch):
            _handlers[job.task](job)
        if job.state != Job.State.DONE:
            with leases.finishing(job):
                pass
    except leases.LeaseLostError:
        pass
    except KeyboardInterrupt, SystemExit:
        leases.hand_back(job, Job.State.WAITING)
        raise
    except InputError as error:
        leases.fail(job, str(error))
    except Exception as error:
        if outage(error):
            # It stays RUNNING, so that the next try comes only when the lease has run out.
            leases.hand_back(job, Job.State.RUNNING)
            raise
        if leases.fail(job, f"{type(error).__name__}: {error}"):
            logger.exception("%s failed", job)
