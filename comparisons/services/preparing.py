"""Queueing the work that prepares a draft's pages or a new round's, and fetching what it made."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from comparisons.method.pages.page_set import PageSet
from comparisons.models import Addition, Comparison, Output, Page
from comparisons.services import context
from evalsite.core.errors import InputError
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Job, Upload
from evalsite.workspace.uploads.effort import unpacks_within

# Waiting jobs and data folders hold these names.
READ_TASK = "comparisons.read"
PAGES_TASK = "comparisons.plan"
PAGES_FILE = "plan-{}.json"

PAGES_AT_ONCE = 500
LARGE_BYTES = 60_000_000
"""Larger uploads are read one after another, so that their memory does not add up."""

JUST_CHANGED = "The comparison has just changed, in another tab or by a second click. Look at it again."
TOO_FEW = "A comparison needs at least two systems. Add another, or give one file with a “system” column."


@dataclass(frozen=True)
class Status:
    working: bool
    share: float
    problem: str


def addition_of(comparison: Comparison) -> Addition | None:
    return Addition.objects.select_related("output__upload").filter(comparison=comparison).first()


def outputs_of(comparison: Comparison) -> list[Output]:
    """Give the outputs that pages are made from: the systems', then that of one being added."""
    addition = addition_of(comparison)
    found = [system.output for system in comparison.systems.select_related("output__upload")]
    return [*found, addition.output] if addition else found


def _jobs(comparison: Comparison) -> QuerySet[Job]:
    return comparison.jobs.filter(task__in=[READ_TASK, PAGES_TASK])


def discard(comparison: Comparison) -> None:
    """Forget a locked comparison's prepared pages, and the work on them."""
    _jobs(comparison).delete()
    transaction.on_commit(partial(pages_file(comparison).unlink, missing_ok=True))
    comparison.pages_token = comparison.rules_problem = ""
    comparison.save(update_fields=["pages_token", "rules_problem"])


def queue(comparison: Comparison, *, new_outputs: bool = False) -> None:
    """Queue the work that prepares a locked comparison's pages afresh.

    After `new_outputs`, choices of relations that they lack are dropped. Otherwise those are refused.
    """
    pending = _jobs(comparison).filter(arguments__new_outputs=True).exists() and not comparison.stored_preview
    discard(comparison)
    unread = {
        each.upload: each.pk for each in outputs_of(comparison) if each.upload.state == Upload.State.UNREAD
    }
    large = [pk for upload, pk in unread.items() if _is_large(upload)]
    reads = [{"output": pk} for pk in unread.values() if pk not in large]
    jobs.enqueue(comparison, READ_TASK, [*({"output": pk, "then": large[1:]} for pk in large[:1]), *reads])
    jobs.enqueue(comparison, PAGES_TASK, [{"new_outputs": new_outputs or pending}], stage=jobs.Stage.COMBINE)
    if comparison.is_draft:
        context.queue(comparison)


def _is_large(upload: Upload) -> bool:
    return upload.size > LARGE_BYTES or not unpacks_within(upload.paths, LARGE_BYTES)


def start(comparison: Comparison, *, wait: bool = False, watch: jobs.Handler | None = None) -> bool:
    """Do the queued work now if it is quick, or leave it to a worker. Says whether it is done."""
    quick = uploads.is_quick(
        *{each.upload for each in outputs_of(comparison)}, *context.uploads_of(comparison)
    )
    if quick or wait:
        with nullcontext() if quick else jobs.second_core(comparison):
            jobs.finish(comparison, watch)
    else:
        jobs.wake()
    comparison.refresh_from_db()
    return quick or wait


@contextmanager
def finishing(job: Job) -> Iterator[Comparison]:
    """Give the transaction in which a job stores its results, with the comparison locked.

    Every change locks the comparison before its jobs. The other order can deadlock.
    """
    with transaction.atomic():
        locked = Comparison.objects.select_for_update(no_key=True).filter(pk=job.work_id).first()
        with jobs.finishing(job):
            assert locked, "A job is deleted with its comparison."
            yield locked


def status(comparison: Comparison) -> Status:
    """Tell how the work stands. The comparison is refreshed afterwards, since a job may just have ended."""
    found = list(_jobs(comparison))
    comparison.refresh_from_db()
    return Status(
        working=any(job.state in Job.UNFINISHED for job in found),
        share=sum(job.progress for job in found) / max(1, len(found)),
        problem=next((job.error for job in found if job.error), comparison.rules_problem),
    )


def refuse_bad_input(comparison: Comparison, *, unless_mendable: bool = False) -> None:
    """Raise what the finished work found wrong. An upload that only needs a word from the user is not wrong."""
    for output in outputs_of(comparison):
        if output.upload.state == Upload.State.REFUSED:
            raise InputError(output.upload.problem)
    if (problem := status(comparison).problem) and not (unless_mendable and comparison.rules_problem):
        raise InputError(problem)


def pages_file(comparison: Comparison) -> Path:
    return comparison.folder / PAGES_FILE.format(comparison.pages_token)


def load_pages(comparison: Comparison) -> PageSet:
    """Give the pages that are ready to be opened, or raise the reason that there are none."""
    if not comparison.pages_token:
        problems = [status(comparison).problem, *(each.upload.problem for each in outputs_of(comparison))]
        raise InputError(next(filter(None, problems), "The pages are still being prepared."))
    try:
        return msgspec.json.decode(pages_file(comparison).read_bytes(), type=PageSet)
    except FileNotFoundError as error:
        raise InputError(JUST_CHANGED) from error


def in_batches(pages: QuerySet[Page]) -> Iterator[Page]:
    """Give pages in order, holding only a few at a time."""
    last = 0
    while batch := list(pages.filter(number__gt=last).order_by("number")[:PAGES_AT_ONCE]):
        yield from batch
        last = batch[-1].number
