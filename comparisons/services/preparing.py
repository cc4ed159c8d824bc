"""The background work that reads a comparison's outputs and prepares the pages that it would open with."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import msgspec
from django.db import transaction

from comparisons.method.pages.content import PageContent
from comparisons.method.pages.making import make_pages
from comparisons.method.pages.page_set import PageSet
from comparisons.models import Comparison, Output
from comparisons.services import context, outputs
from evalsite.core.errors import InputError
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Job, Upload, new_token
from evalsite.workspace.store import write_file

# Waiting jobs and data folders hold these names.
READ_TASK = "comparisons.read"
PAGES_TASK = "comparisons.plan"
PAGES_FILE = "plan-{}.json"

JUST_CHANGED = "The comparison has just changed, in another tab or by a second click. Look at it again."


@dataclass(frozen=True)
class Status:
    working: bool
    share: float
    problem: str


def queue(comparison: Comparison) -> None:
    """Discard the prepared pages, and queue the work that makes them afresh."""
    jobs.cancel(comparison)
    Comparison.objects.filter(pk=comparison.pk).update(pages_token="")
    unread = {output.pk for output in comparison.outputs if output.upload.state == Upload.State.UNREAD}
    jobs.enqueue(comparison, READ_TASK, [{"output": pk} for pk in sorted(unread)])
    jobs.enqueue(comparison, PAGES_TASK, stage=jobs.Stage.COMBINE)
    context.queue(comparison)


def start(comparison: Comparison, *, wait: bool = False, watch: jobs.Handler | None = None) -> bool:
    """Do the queued work now if it is quick, or leave it to a worker. Says whether it is done."""
    quick = uploads.is_quick(
        *(output.upload for output in comparison.outputs), *context.uploads_of(comparison)
    )
    if quick or wait:
        with nullcontext() if quick else jobs.second_core(comparison):
            jobs.finish(comparison, watch)
    else:
        jobs.wake()
    comparison.refresh_from_db()
    return quick or wait


def status(comparison: Comparison) -> Status:
    found = list(comparison.jobs.exclude(task=context.TASK))
    return Status(
        working=any(job.state in Job.UNFINISHED for job in found),
        share=sum(job.progress for job in found) / max(1, len(found)),
        problem=next((job.error for job in found if job.error), ""),
    )


def pages_file(comparison: Comparison) -> Path:
    return comparison.folder / PAGES_FILE.format(comparison.pages_token)


def load_pages(comparison: Comparison) -> PageSet:
    """Give the pages that are ready to be opened, or raise the reason that there are none."""
    if not comparison.pages_token:
        problems = [status(comparison).problem, *(output.upload.problem for output in comparison.outputs)]
        raise InputError(next(filter(None, problems), "The pages are still being prepared."))
    try:
        return msgspec.json.decode(pages_file(comparison).read_bytes(), type=PageSet)
    except FileNotFoundError as error:
        raise InputError(JUST_CHANGED) from error


def every_page(comparison: Comparison) -> Iterator[tuple[int, int, bool, PageContent]]:
    """Give each page's two systems, whether it is a check, and its content. A draft gives what is prepared."""
    if comparison.state != Comparison.State.DRAFT:
        for page in comparison.pages.order_by("number").iterator():
            yield page.system_a, page.system_b, page.is_check, page.content
    elif comparison.pages_token:
        made = load_pages(comparison)
        for place, content in zip_longest(made.places, made.with_checks):
            yield (place.a, place.b, False, content) if place else (0, 1, True, content)


@contextmanager
def _finishing(job: Job) -> Iterator[None]:
    """Lock the comparison before its job, as every change to a draft does. The other order can deadlock."""
    with transaction.atomic():
        Comparison.objects.select_for_update().filter(pk=job.work_id).exists()
        with jobs.finishing(job):
            yield


def run_read(job: Job) -> None:
    output = Output.objects.select_related("upload").get(pk=job.arguments["output"])
    outputs.read(output, job.advance)
    with _finishing(job):
        output.upload.save()
        output.save(update_fields=["contents"])


def run_pages(job: Job) -> None:
    comparison = Comparison.objects.get(pk=job.work_id)
    if any(output.upload.state != Upload.State.READ for output in comparison.outputs):
        return
    rules = comparison.rules
    with ExitStack() as stack:
        named = zip(comparison.outputs, comparison.system_names, strict=True)
        systems = [stack.enter_context(outputs.indexed(output, name, rules)) for output, name in named]
        pages, preview = make_pages(systems, rules, None, job.advance)
    superseded = list(comparison.folder.glob(PAGES_FILE.format("*")))
    comparison.pages_token, comparison.stored_preview = new_token(), msgspec.to_builtins(preview)
    write_file(pages_file(comparison), msgspec.json.encode(pages))
    with _finishing(job):
        comparison.save(update_fields=["pages_token", "stored_preview"])
    for file in superseded:
        file.unlink(missing_ok=True)
