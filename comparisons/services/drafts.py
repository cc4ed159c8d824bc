"""Setting a comparison up: from uploaded files to the pages that it would open with."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from django.contrib.auth.models import User
from django.db import transaction

from comparisons.method.output import Kind
from comparisons.method.pages.checks import make_checks
from comparisons.method.pages.content import PageContent
from comparisons.method.pages.diff import make_pages
from comparisons.method.pages.preview import preview
from comparisons.method.pages.rules import Rules
from comparisons.models import Comparison, Output
from comparisons.services import outputs
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Job, Upload, new_token
from evalsite.workspace.store import remove_folder, write_file

READ_TASK = "comparisons.read"
PLAN_TASK = "comparisons.plan"
JUST_CHANGED = "The comparison has just changed, in another tab or by a second click. Look at it again."


@dataclass(frozen=True)
class NewOutput:
    files: Sequence[uploads.Source]
    name: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)


class Plan(msgspec.Struct):
    pages: list[PageContent]
    checks: list[PageContent]


@dataclass(frozen=True)
class Status:
    working: bool
    share: float
    problem: str


def create(
    owner: User | None,
    kind: Kind,
    a: NewOutput | Output,
    b: NewOutput | Output,
    *,
    name: str = "",
    rules: Rules | None = None,
    wait: bool = False,
    watch: jobs.Handler | None = None,
) -> Comparison:
    """Make a draft. Small files, or any if `wait`, are read at once, and bad ones leave nothing behind."""
    new = [side for side in (a, b) if isinstance(side, NewOutput)]
    with uploads.receiving(*(side.files for side in new)) as received:
        with transaction.atomic():
            unused = list(received)
            first, second = (
                _keep(side, unused.pop(0), owner, kind, letter)
                if isinstance(side, NewOutput)
                else _reuse(side, kind)
                for side, letter in [(a, "A"), (b, "B")]
            )
            comparison = Comparison.objects.create(
                owner=owner, kind=kind, stored_rules=msgspec.to_builtins(rules or Rules())
            )
            for position, output in enumerate((first, second)):
                comparison.systems.create(position=position, output=output, name=output.name)
            comparison.name = (name or " against ".join(comparison.system_names))[:200]
            comparison.save(update_fields=["name"])
            _queue(comparison)
        try:
            if _start(comparison, wait=wait, watch=watch):
                _refuse_bad_input(comparison)
        except BaseException:
            with transaction.atomic():
                remove_folder(comparison.folder)
                comparison.delete()
                Output.objects.filter(upload__in=received).delete()
            raise
    return comparison


def _keep(side: NewOutput, upload: Upload, owner: User | None, kind: Kind, letter: str) -> Output:
    uploads.correct(upload, side.options)
    name = side.name or outputs.name_of(upload, f"System {letter}")
    return Output.objects.create(owner=owner, kind=kind, upload=upload, name=name[: outputs.MAX_NAME])


def _reuse(output: Output, kind: Kind) -> Output:
    if output.kind != kind:
        raise InputError(f"{output.name} was uploaded as “{Kind(output.kind).label}”, not as “{kind.label}”.")
    return output


def _refuse_bad_input(comparison: Comparison) -> None:
    for output in comparison.outputs:
        if output.upload.state == Upload.State.REFUSED:
            raise InputError(output.upload.problem)
    if problem := status(comparison).problem:
        raise InputError(problem)


def locked_draft(comparison: Comparison) -> Comparison:
    """The comparison afresh and locked, if it can still be changed."""
    fresh = Comparison.objects.select_for_update().get(pk=comparison.pk)
    if fresh.state != Comparison.State.DRAFT:
        raise InputError(
            "Voting has been opened, so the pages are frozen. Duplicate the comparison to change them."
        )
    return fresh


def set_rules(comparison: Comparison, rules: Rules) -> None:
    with transaction.atomic():
        fresh = locked_draft(comparison)
        if fresh.rules == rules and fresh.plan:
            return
        fresh.stored_rules = msgspec.to_builtins(rules)
        fresh.save(update_fields=["stored_rules"])
        _queue(fresh)
    _start(comparison)


def can_correct(comparison: Comparison, output: Output) -> bool:
    in_use = outputs.users_of(output).exclude(pk=comparison.pk).exists()
    return comparison.state == Comparison.State.DRAFT and not in_use


def correct(comparison: Comparison, output: Output, options: ReadOptions) -> None:
    """Read one of the outputs again, with the user's word on its columns or encoding."""
    with transaction.atomic():
        fresh = locked_draft(comparison)
        if not can_correct(fresh, output):
            raise InputError(
                f"Another comparison uses {output.name}. Upload it again to read it differently."
            )
        uploads.correct(output.upload, options)
        # Other columns mean other relations.
        fresh.stored_rules = {**fresh.stored_rules, "pairs": {}, "leave_out": []}
        fresh.stored_preview = None
        fresh.save(update_fields=["stored_rules", "stored_preview"])
        _queue(fresh)
    _start(comparison)


def duplicate(comparison: Comparison, owner: User) -> Comparison:
    """A new draft with the same outputs and settings, and nobody's links or votes."""
    kept = {name: getattr(comparison, name) for name in (*Comparison.SETTINGS, "kind", "stored_rules")}
    with transaction.atomic():
        copy = Comparison.objects.create(
            **kept | {"name": f"Copy of {comparison.name}"[:200]},
            owner=owner,
        )
        for system in comparison.systems.all():
            copy.systems.create(position=system.position, output=system.output, name=system.name)
        _queue(copy)
    _start(copy)
    return copy


def _queue(comparison: Comparison) -> None:
    jobs.cancel(comparison)
    Comparison.objects.filter(pk=comparison.pk).update(plan="")
    unread = {output.pk for output in comparison.outputs if output.upload.state == Upload.State.UNREAD}
    jobs.enqueue(comparison, READ_TASK, [{"output": pk} for pk in sorted(unread)])
    jobs.enqueue(comparison, PLAN_TASK, stage=1)


def _start(comparison: Comparison, *, wait: bool = False, watch: jobs.Handler | None = None) -> bool:
    """Do the queued work now if it is quick, or leave it to a worker. Says whether it is done."""
    quick = uploads.is_quick(*(output.upload for output in comparison.outputs))
    if quick or wait:
        with nullcontext() if quick else jobs.second_core(comparison):
            jobs.finish(comparison, watch)
    else:
        jobs.wake()
    comparison.refresh_from_db()
    return quick or wait


def status(comparison: Comparison) -> Status:
    found = list(comparison.jobs.all())
    return Status(
        working=any(job.state in Job.UNFINISHED for job in found),
        share=sum(job.progress for job in found) / max(1, len(found)),
        problem=next((job.error for job in found if job.error), ""),
    )


def _plan_file(comparison: Comparison) -> Path:
    return comparison.folder / f"plan-{comparison.plan}.json"


def load_plan(comparison: Comparison) -> Plan:
    if not comparison.plan:
        problems = [status(comparison).problem, *(output.upload.problem for output in comparison.outputs)]
        raise InputError(next(filter(None, problems), "The pages are still being prepared."))
    try:
        return msgspec.json.decode(_plan_file(comparison).read_bytes(), type=Plan)
    except FileNotFoundError as error:
        raise InputError(JUST_CHANGED) from error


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


def run_plan(job: Job) -> None:
    comparison = Comparison.objects.get(pk=job.work_id)
    if any(output.upload.state != Upload.State.READ for output in comparison.outputs):
        return
    rules = comparison.rules
    both = " and ".join(str(output.upload) for output in comparison.outputs)
    try:
        pages, account = make_pages(
            outputs.load(comparison.outputs[0]), outputs.load(comparison.outputs[1]), rules, job.advance
        )
    except InputError as error:
        raise InputError(f"{both}: {error}") from error
    if not pages:
        raise InputError(
            f"{both} are identical in all that is compared (the top {account.depth:,}), so there is nothing to "
            "vote on. Check that they come from two systems, or compare more of them."
        )
    superseded = list(comparison.folder.glob("plan-*.json"))
    comparison.plan = new_token()
    comparison.stored_preview = msgspec.to_builtins(preview(pages, account))
    write_file(
        _plan_file(comparison), msgspec.json.encode(Plan(pages, make_checks(pages, rules.checks, rules.seed)))
    )
    with _finishing(job):
        comparison.save(update_fields=["plan", "stored_preview"])
    for file in superseded:
        file.unlink(missing_ok=True)
