"""Changing a draft's systems, their files and its kind, so that a wrong upload costs nothing else."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from comparisons.method.output import Kind
from comparisons.models import Comparison, Output, System
from comparisons.services import drafts, outputs, preparing
from comparisons.services.outputs import Given, Named, NewOutput
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import uploads


def correct(comparison: Comparison, output: Output, options: ReadOptions) -> None:
    """Read an output's upload again, with the user's word on its columns or encoding."""
    with drafts.changing(comparison, new_outputs=True) as draft:
        outputs.reread(output.upload, draft, options)
        draft.stored_preview = None
        draft.save(update_fields=["stored_preview"])
    preparing.start(comparison)


def add_systems(comparison: Comparison, given: Sequence[Given]) -> None:
    with (
        outputs.receiving(given, comparison.owner, Kind(comparison.kind), comparison.systems.count()) as new,
        drafts.changing(comparison, new_outputs=True) as draft,
    ):
        named = [*outputs.named_in(draft), *new]
        outputs.check_room(len(named))
        outputs.place(draft, named)
    preparing.start(comparison)


def replace_system(system: System, given: Given) -> None:
    """Put another output in a system's place."""
    comparison = system.comparison
    with (
        outputs.receiving([given], comparison.owner, Kind(comparison.kind), system.position) as new,
        drafts.changing(comparison, new_outputs=True) as draft,
    ):
        named = _still_holding(draft, system)
        outputs.keep_replaced(draft, named[system.position].output)
        outputs.place(draft, [*named[: system.position], *new, *named[system.position + 1 :]])
    preparing.start(comparison)


def add_files(system: System, files: Sequence[uploads.Source]) -> None:
    """Give a system more files. One with the name of an earlier file takes its place."""
    upload = system.output.upload
    if upload.outputs.count() > 1:
        raise InputError(f"{upload} holds several systems. Add the new files as systems of their own.")
    replace_system(system, NewOutput(uploads.with_added(upload, files), system.name, upload.options))


def remove_system(system: System) -> None:
    with drafts.changing(system.comparison, new_outputs=True) as draft:
        named, rules, at = _still_holding(draft, system), draft.rules, system.position
        if len(named) == 1:
            raise InputError("This is the draft's only system. Replace its files, or delete the draft.")
        outputs.place(draft, [*named[:at], *named[at + 1 :]])
        rows = [[*row[:at], *row[at + 1 :]] for row in rules.chosen_rows]
        draft.stored_rules = msgspec.to_builtins(replace(rules, pairs={}, pairing=list(filter(any, rows))))
        draft.save(update_fields=["stored_rules"])
    preparing.start(system.comparison)


def set_kind(comparison: Comparison, kind: Kind) -> None:
    """Read every upload as another kind. They are copied, since other comparisons may use them as they are."""
    if kind == comparison.kind:
        return
    before = outputs.named_in(comparison)
    names = {output.upload: name for output, name in before}
    copies = [NewOutput(upload.paths, name, upload.options) for upload, name in names.items()]
    with (
        outputs.receiving(copies, comparison.owner, kind) as named,
        drafts.changing(comparison, new_outputs=True) as draft,
    ):
        if outputs.named_in(draft) != before:
            raise InputError(preparing.JUST_CHANGED)
        outputs.place(draft, named)
        draft.kind = kind
        if kind == Kind.TERMS:
            draft.stored_rules |= {"headwords": [], "sample_size": None}
            draft.strata_name = ""
        draft.save(update_fields=["kind", "stored_rules", "strata_name"])
    preparing.start(comparison)


def _still_holding(draft: Comparison, system: System) -> list[Named]:
    """Give the draft's systems, unless they have changed since this one was fetched."""
    if not draft.systems.filter(pk=system.pk).exists():
        raise InputError(preparing.JUST_CHANGED)
    return outputs.named_in(draft)
