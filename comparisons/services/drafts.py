"""Setting a comparison up: from uploaded files to the pages that it would open with."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from types import SimpleNamespace

import msgspec
from django.contrib.auth.models import User
from django.db import transaction

from comparisons.method.output import Kind
from comparisons.method.pages.rules import MAX_SYSTEMS, Rules
from comparisons.models import Comparison, Output
from comparisons.services import context, outputs, preparing
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Upload
from evalsite.workspace.store import remove_folder


@dataclass(frozen=True)
class NewOutput:
    files: Sequence[uploads.Source]
    name: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)


def create(
    owner: User | None,
    kind: Kind,
    *sides: NewOutput | Output,
    name: str = "",
    rules: Rules | None = None,
    wait: bool = False,
    watch: jobs.Handler | None = None,
) -> Comparison:
    """Make a draft. Small files, or any if `wait`, are read at once, and bad ones leave nothing behind."""
    if not 2 <= len(sides) <= MAX_SYSTEMS:
        raise InputError(f"A comparison has from 2 to {MAX_SYSTEMS} systems, not {len(sides)}.")
    new = [side for side in sides if isinstance(side, NewOutput)]
    with uploads.receiving(*(side.files for side in new)) as received:
        with transaction.atomic():
            unused = list(received)
            kept = [
                _keep(side, unused.pop(0), owner, kind, letter)
                if isinstance(side, NewOutput)
                else _reuse(side, kind)
                for side, letter in zip(sides, ascii_uppercase, strict=False)
            ]
            comparison = Comparison.objects.create(
                owner=owner, kind=kind, stored_rules=msgspec.to_builtins(rules or Rules())
            )
            for position, output in enumerate(kept):
                comparison.systems.create(position=position, output=output, name=output.name)
            comparison.name = (name or " against ".join(comparison.system_names))[:200]
            comparison.save(update_fields=["name"])
            preparing.queue(comparison)
        try:
            if preparing.start(comparison, wait=wait, watch=watch):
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
    if problem := preparing.status(comparison).problem:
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
        if fresh.rules == rules and fresh.pages_token:
            return
        fresh.stored_rules = msgspec.to_builtins(rules)
        fresh.save(update_fields=["stored_rules"])
        preparing.queue(fresh)
    preparing.start(comparison)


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
        preparing.queue(fresh)
    preparing.start(comparison)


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
        context.copy(comparison, copy)
        preparing.queue(copy)
    preparing.start(copy)
    return copy


def load_plan(comparison: Comparison) -> SimpleNamespace:
    made = preparing.load_pages(comparison)
    return SimpleNamespace(pages=list(made.contents), checks=list(made.with_checks[len(made.pages) :]))
