"""Adding jobs, finding those that can run, and telling workers of them."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from enum import IntEnum
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from evalsite.workspace.models import Job, Work

LEASE = timedelta(seconds=20)
MAX_WAKE_UPS = 8

logger = logging.getLogger(__name__)

workers_wanted = Signal()
"""Sent with `count`, the number of jobs that are ready. The site passes it on to its broker."""


class Stage(IntEnum):
    """A job waits for its work's jobs of earlier stages. The numbers are stored, so they never change."""

    READ = 0
    """Read one upload."""
    COMBINE = 1
    """Put together what was read: a comparison's pages."""
    PREPARE = 2
    """Make what the next stage shares: a study's features."""
    COMPUTE = 3
    """Do one of many long parts: a study's topic."""
    REPORT = 4


def enqueue(
    work: Work, task: str, arguments: Sequence[dict[str, Any]] = ({},), *, stage: int = Stage.READ
) -> None:
    """Add a job for each set of arguments. Outside a job, follow this with `wake` or `drain`."""
    Job.objects.bulk_create(Job(work=work, task=task, arguments=each, stage=stage) for each in arguments)


def cancel(work: Work) -> None:
    """Forget the work's jobs. One that is running stores nothing."""
    work.jobs.all().delete()


def ready() -> QuerySet[Job]:
    """Find the jobs that nobody holds and that wait for no earlier stage."""
    now = timezone.now()
    # A lease that ends further off than any is given for dates from before the clock was set back.
    lapsed = Q(lease_until__lt=now) | Q(lease_until__gt=now + 1.5 * LEASE)
    free = Q(state=Job.State.WAITING) | Q(lapsed, state=Job.State.RUNNING)
    earlier = Job.objects.filter(work=OuterRef("work"), state__in=Job.UNFINISHED, stage__lt=OuterRef("stage"))
    return Job.objects.filter(free, ~Exists(earlier))


def wake() -> None:
    """Tell workers, after the commit, that jobs are ready. If the broker is down, `sweep` tells them later."""
    transaction.on_commit(_call_workers)


def _call_workers() -> None:
    try:
        if count := ready()[:MAX_WAKE_UPS].count():
            workers_wanted.send(None, count=count)
    except Exception as error:
        logger.warning("Jobs are waiting, because the broker cannot be reached: %s", error)
