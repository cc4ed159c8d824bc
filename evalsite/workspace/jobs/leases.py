"""Taking a job, holding it and letting it go. Each step is one conditional UPDATE, so only one worker wins."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection, transaction
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Least
from django.utils import timezone

from evalsite.workspace.jobs.waiting import LEASE, Stage, ready
from evalsite.workspace.models import Job

RENEW_SECONDS = 1.0
MAX_ATTEMPTS = 3


class LeaseLostError(Exception):
    """The job was cancelled, or another worker has taken it over."""


def claim(among: Q) -> Job | None:
    """Take the next ready job. Imports go first, so that a study's hundreds of topics do not hold them up."""
    order = Least("stage", Value(Stage.PREPARE.value)), "pk"
    while job := ready().filter(among).order_by(*order).first():
        unchanged = Job.objects.filter(pk=job.pk, attempts=job.attempts, state=job.state)
        now = timezone.now()
        if job.attempts >= MAX_ATTEMPTS:
            error = f"The worker stopped {job.attempts} times while on this. It may be short of memory."
            unchanged.update(state=Job.State.FAILED, error=error, finished_at=now)
            continue
        job.state, job.attempts, job.started_at = Job.State.RUNNING, job.attempts + 1, now
        if unchanged.update(state=job.state, attempts=job.attempts, started_at=now, lease_until=now + LEASE):
            return job
    return None


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, attempts=job.attempts, state=Job.State.RUNNING)


@contextmanager
def finishing(job: Job) -> Iterator[None]:
    """Open the transaction in which a job stores its results. It commits once, however often the job runs."""
    with transaction.atomic():
        if not _held(job).update(state=Job.State.DONE, progress=1, finished_at=timezone.now()):
            raise LeaseLostError
        yield
    job.state = Job.State.DONE


def fail(job: Job, message: str) -> bool:
    """Mark the job as failed, and say whether it was still ours to mark."""
    return bool(_held(job).update(state=Job.State.FAILED, error=message, finished_at=timezone.now()))


def hand_back(job: Job, state: Job.State) -> None:
    """Give the job up without using an attempt, since being stopped is no fault of the job."""
    with suppress(Error):
        _held(job).update(state=state, attempts=job.attempts - 1, progress=0)


@contextmanager
def renewing(job: Job, watch: Callable[[Job], None] | None) -> Iterator[None]:
    """Renew the lease and store the job's progress, from a thread, until the block ends."""
    stop = threading.Event()

    def renew() -> None:
        while not stop.wait(RENEW_SECONDS):
            try:
                _held(job).update(lease_until=timezone.now() + LEASE, progress=job.progress)
            except Error:
                connection.close()
            if watch and not stop.is_set():
                watch(job)
        connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
