"""Making a draft, and changing its rules and its strata."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec
from django.contrib.auth.models import User
from django.db import transaction

from comparisons.method.output import Kind
from comparisons.method.pages.rules import Rules
from comparisons.models import Comparison
from comparisons.readers.sample import read_strata
from comparisons.services import context, deleting, outputs, preparing
from comparisons.services.outputs import Given
from evalsite.core.errors import InputError
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Upload
from evalsite.workspace.store import write_file


def create(
    owner: User | None,
    kind: Kind,
    *given: Given,
    name: str = "",
    rules: Rules | None = None,
    strata: Sequence[uploads.Source] = (),
    wait: bool = False,
    watch: jobs.Handler | None = None,
    keep_mendable: bool = False,
) -> Comparison:
    """Make a draft. Small files, or any if `wait`, are read at once, and bad ones leave nothing behind.

    With `keep_mendable`, a draft that only needs other rules is kept, for the researcher to change them.
    """
    if not given:
        raise InputError(preparing.TOO_FEW)
    strata_name, table = _read_strata(kind, strata)
    with outputs.receiving(given, owner, kind) as named:
        stored_rules = msgspec.to_builtins(rules or Rules())
        comparison = Comparison.objects.create(
            owner=owner, kind=kind, name=name[:200], stored_rules=stored_rules, strata_name=strata_name
        )
        outputs.place(comparison, named)
        preparing.queue(comparison)
        if strata_name:
            write_file(comparison.strata_file, table)
    try:
        if preparing.start(comparison, wait=wait, watch=watch):
            preparing.refuse_bad_input(comparison, unless_mendable=keep_mendable)
    except BaseException:
        deleting.delete(comparison)
        raise
    return comparison


def locked_draft(comparison: Comparison) -> Comparison:
    """Fetch the comparison afresh and lock it, if it can still be changed."""
    fresh = comparison.locked()
    if not fresh.is_draft:
        raise InputError(
            "Voting has been opened, so the pages are frozen. Duplicate the comparison to change them."
        )
    return fresh


@contextmanager
def changing(comparison: Comparison, *, new_outputs: bool = False) -> Iterator[Comparison]:
    """Give the locked draft to change, then queue the work that remakes its pages. The caller starts that."""
    with transaction.atomic():
        fresh = locked_draft(comparison)
        yield fresh
        preparing.queue(fresh, new_outputs=new_outputs)


def set_rules(comparison: Comparison, rules: Rules) -> None:
    with transaction.atomic():
        fresh = locked_draft(comparison)
        if fresh.rules != rules or not (
            fresh.pages_token or fresh.rules_problem or preparing.status(fresh).working
        ):
            fresh.stored_rules = msgspec.to_builtins(rules)
            fresh.save(update_fields=["stored_rules"])
            preparing.queue(fresh)
    preparing.start(comparison)


def set_strata(comparison: Comparison, files: Sequence[uploads.Source]) -> None:
    """Draw the sample by the strata in these files, or without strata if there are none."""
    name, table = _read_strata(Kind(comparison.kind), files)
    with changing(comparison) as draft:
        draft.strata_name = name
        draft.save(update_fields=["strata_name"])
        write_file(draft.strata_file, table)
    preparing.start(comparison)


def _read_strata(kind: Kind, files: Sequence[uploads.Source]) -> tuple[str, bytes]:
    if not files:
        return "", b"[]"
    if kind == Kind.TERMS:
        raise InputError("A term list has no headwords, so it takes no table of strata.")
    with uploads.temporary(files) as paths:
        return paths[0].name, msgspec.json.encode(read_strata(paths))


def duplicate(comparison: Comparison, owner: User) -> Comparison:
    """Make a new draft with the same systems and settings, and nobody's links or votes."""
    if any(output.upload.state == Upload.State.UNREAD for output in comparison.outputs):
        raise InputError("The files are still being read. Duplicate the comparison once that is done.")
    copied = (*Comparison.SETTINGS, "kind", "stored_rules", "strata_name")
    kept = {name: getattr(comparison, name) for name in copied} | {"name": f"Copy of {comparison.name}"[:200]}
    if (preview := comparison.preview) and comparison.pages_each == preview.account.proposed_quota:
        kept["pages_each"] = None  # The copy proposes its own.
    with transaction.atomic():
        copy = Comparison.objects.create(**kept, owner=owner)
        outputs.place(copy, outputs.named_in(comparison))
        context.copy(comparison, copy)
        preparing.queue(copy, new_outputs=True)
        if comparison.strata_name:
            write_file(copy.strata_file, comparison.strata_file.read_bytes())
    preparing.start(copy)
    return copy
