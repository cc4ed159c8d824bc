"""Background jobs: rows claimed under a lease, so that a lost or repeated message changes nothing."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import Error, connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Least
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules, import_string

from evalsite.core.errors import InputError
from evalsite.server import processes
from evalsite.workspace.database.outages import outage
from evalsite.workspace.models import Heartbeat, Job, Work

FIRST_HEAVY_STAGE = 2
LEASE = timedelta(seconds=20)
RENEW_SECONDS = 1.0
MAX_ATTEMPTS = 3
MAX_WAKE_UPS = 8
SWEEP_SECONDS = 3.0
WORKER_SILENCE = timedelta(seconds=15)

Handler = Callable[[Job], None]

logger = logging.getLogger(__name__)
_handlers: dict[str, Handler] = {}


class LeaseLostError(Exception):
    """The job was cancelled, or another worker has taken it over."""


def handler(task: str) -> Callable[[Handler], Handler]:
    """Register a function in an app's `tasks.py`. It may run twice, so it stores results under `finishing`."""

    def register(function: Handler) -> Handler:
        _handlers[task] = function
        return function

    return register


def enqueue(work: Work, task: str, arguments: Sequence[dict[str, Any]] = ({},), *, stage: int = 0) -> None:
    """Add a job for each set of arguments. Outside a job, follow this with `wake` or `drain`."""
    Job.objects.bulk_create(Job(work=work, task=task, arguments=each, stage=stage) for each in arguments)


def cancel(work: Work) -> None:
    """Forget the work's jobs. One that is running stores nothing."""
    work.jobs.all().delete()


def ready() -> QuerySet[Job]:
    free = Q(state=Job.State.WAITING) | Q(state=Job.State.RUNNING, lease_until__lt=timezone.now())
    earlier = Job.objects.filter(work=OuterRef("work"), state__in=Job.UNFINISHED, stage__lt=OuterRef("stage"))
    return Job.objects.filter(free, ~Exists(earlier))


def wake() -> None:
    """Tell workers, after the commit, that jobs are ready. If the broker is down, `sweep` tells them later."""
    transaction.on_commit(_publish)


def _publish() -> None:
    try:
        if count := ready()[:MAX_WAKE_UPS].count():
            import_string("evalsite.server.celery.publish")(count)
    except Exception as error:
        logger.warning("Jobs are waiting, because the broker cannot be reached: %s", error)


def sweep(worker: str) -> None:
    """What each worker's timer does: show that it is alive, and republish waiting and expired jobs."""
    now = timezone.now()
    if not Heartbeat.objects.filter(worker=worker).update(seen_at=now):
        Heartbeat.objects.filter(seen_at__lt=now - WORKER_SILENCE).delete()
        Heartbeat.objects.create(worker=worker, seen_at=now)
    _publish()


def sign_off(worker: str) -> None:
    Heartbeat.objects.filter(worker=worker).delete()


def worker_running(name_ending: str = "") -> bool:
    recent = Heartbeat.objects.filter(seen_at__gt=timezone.now() - WORKER_SILENCE)
    return recent.filter(worker__endswith=name_ending).exists()


def drain(work: Work | None = None, watch: Handler | None = None) -> None:
    """Run ready jobs in this process until none is left: all of them, or one work's."""
    autodiscover_modules("tasks")
    while job := _claim(work):
        _run(job, watch)
        if work is None and ready().filter(work=job.work_id, stage__gt=job.stage).exists():
            wake()


def finish(work: Work, watch: Handler | None = None) -> None:
    """Run the work's jobs in this process, and wait for any that a worker took first.

    `watch` is shown the job that is running here, about once a second and from another thread.
    """
    drain(work, watch)
    while work.jobs.filter(state__in=Job.UNFINISHED).exists():
        time.sleep(0.05)
        drain(work, watch)


@contextmanager
def second_core(work: Work) -> Iterator[None]:
    """While a command works through the jobs, a child takes one of them, if several are ready."""
    if processes.START_METHOD != "fork" or ready().filter(work=work).count() < 2:
        yield
        return
    child = processes.start(partial(_run_one, work))
    try:
        yield
    finally:
        child.kill()
        child.join()


def _run_one(work: Work) -> None:
    autodiscover_modules("tasks")
    if job := _claim(work):
        _run(job, None)


def _claim(work: Work | None) -> Job | None:
    # Imports go first, so that the hundreds of topics of a study do not hold them up. The rest take turns.
    order = Least("stage", Value(FIRST_HEAVY_STAGE)), "pk"
    while job := ready().filter(Q(work=work) if work else Q()).order_by(*order).first():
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
    """The transaction in which a job stores its results. It commits once, however often the job runs."""
    with transaction.atomic():
        if not _held(job).update(state=Job.State.DONE, progress=1, finished_at=timezone.now()):
            raise LeaseLostError
        yield
    job.state = Job.State.DONE


def _run(job: Job, watch: Handler | None) -> None:
    try:
        with _renewing(job, watch):
            _handlers[job.task](job)
        if job.state != Job.State.DONE:
            _held(job).update(state=Job.State.DONE, progress=1, finished_at=timezone.now())
    except LeaseLostError:
        pass
    except (KeyboardInterrupt, SystemExit):
        _hand_back(job, Job.State.WAITING)
        raise
    except Exception as error:
        if outage(error):
            # It stays RUNNING, so that the next try comes only when the lease has run out.
            _hand_back(job, Job.State.RUNNING)
            raise
        message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        stored = _held(job).update(state=Job.State.FAILED, error=message, finished_at=timezone.now())
        if stored and not isinstance(error, InputError):
            logger.exception("%s failed", job)


def _hand_back(job: Job, state: Job.State) -> None:
    """Being stopped is no fault of the job, so it costs no attempt."""
    with suppress(Error):
        _held(job).update(state=state, attempts=job.attempts - 1, progress=0)


@contextmanager
def _renewing(job: Job, watch: Handler | None) -> Iterator[None]:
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
