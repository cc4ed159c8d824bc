"""Systems' outputs: keeping them, using them again, and putting them in a comparison."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from comparisons.method.output import Kind
from comparisons.method.pages.rules import LETTERS, MAX_SYSTEMS
from comparisons.models import Comparison, Output, System
from comparisons.services.output_files import Parts
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.core.wording import listed
from evalsite.workspace import uploads
from evalsite.workspace.models import Upload
from evalsite.workspace.uploads.files import FOLDER_MARK

MAX_NAME = 100


@dataclass(frozen=True)
class NewOutput:
    """The files of one system, or of several if they have a system column."""

    files: Sequence[uploads.Source]
    name: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)


class Named(NamedTuple):
    """An output that is stored already, and what a comparison calls it. With no name, it keeps its own."""

    output: Output
    name: str = ""


Given = NewOutput | Named


def one_each(files: Sequence[uploads.Source], options: ReadOptions | None = None) -> list[NewOutput]:
    """Make a system of each uploaded file, and of each dropped folder. A lone folder stands for what it holds."""
    paths = [str(file.name).split(FOLDER_MARK) for file in files]
    level = int(len({path[0] for path in paths}) == 1 and all(len(path) > 1 for path in paths))
    groups: dict[str | int, list[uploads.Source]] = {}
    for number, (path, file) in enumerate(zip(paths, files, strict=True)):
        if not path[level].startswith("."):
            file.name = FOLDER_MARK.join(path[level:])  # type: ignore[misc]
            groups.setdefault(path[level] if path[level + 1 :] else number, []).append(file)
    return [NewOutput(group, options=options or ReadOptions()) for group in groups.values()]


def check_room(systems: int) -> None:
    if systems > MAX_SYSTEMS:
        raise InputError(
            f"A comparison can have at most {MAX_SYSTEMS} systems, and this would make {systems:,}."
        )


@contextmanager
def receiving(
    given: Sequence[Given], owner: User | None, kind: Kind, first: int = 0
) -> Iterator[list[Named]]:
    """Store the new outputs, in a transaction that holds the block too. `first` is the first one's position."""
    check_room(first + len(given))
    batches = [each.files for each in given if isinstance(each, NewOutput)]
    with uploads.receiving(*batches) as received, transaction.atomic():
        unused = iter(received)
        yield [
            _keep(each, next(unused), owner, kind, letter)
            if isinstance(each, NewOutput)
            else _reuse(each, kind)
            for each, letter in zip(given, LETTERS[first:], strict=False)
        ]


def _keep(new: NewOutput, upload: Upload, owner: User | None, kind: Kind, letter: str) -> Named:
    uploads.correct(upload, new.options)
    name = (new.name.strip() or _name_of(upload) or f"System {letter}")[:MAX_NAME]
    return Named(Output.objects.create(owner=owner, kind=kind, upload=upload, name=name), name)


def _reuse(named: Named, kind: Kind) -> Named:
    output = named.output
    if output.kind != kind:
        raise InputError(f"{output.name} was uploaded as “{Kind(output.kind).label}”, not as “{kind.label}”.")
    return Named(output, (named.name.strip() or output.name)[:MAX_NAME])


def _name_of(upload: Upload) -> str:
    """Name a system after its file or folder, less the extension. Several loose files give no name."""
    first = PurePosixPath(upload.files[0]["name"])
    if len(first.parts) > 1:
        return first.parts[0]
    return PurePosixPath(first.name.removesuffix(".gz")).stem if len(upload.files) == 1 else ""


def reusable(user: User) -> QuerySet[Output]:
    return Output.objects.filter(owner=user, upload__state=Upload.State.READ)


def users_of(upload: Upload) -> QuerySet[Comparison]:
    return Comparison.objects.filter(Q(systems__output__upload=upload) | Q(addition__output__upload=upload))


def is_shared(upload: Upload, comparison: Comparison) -> bool:
    """Tell whether reading the upload differently would change another comparison, or this one's frozen pages."""
    frozen = not comparison.is_draft and comparison.systems.filter(output__upload=upload).exists()
    return frozen or users_of(upload).exclude(pk=comparison.pk).exists()


def reread(upload: Upload, comparison: Comparison, options: ReadOptions) -> None:
    """Mark an upload to be read again with other options."""
    if is_shared(upload, comparison):
        raise InputError(f"Another comparison uses {upload}. Upload it again to read it differently.")
    uploads.correct(upload, options)


def rename(system: System, name: str) -> None:
    """Rename a system in its own comparison only."""
    if not 0 < len(name.strip()) <= MAX_NAME:
        raise InputError(f"A system's name must have from 1 to {MAX_NAME} characters.")
    system.name = name.strip()
    system.save(update_fields=["name"])


def named_in(comparison: Comparison) -> list[Named]:
    return [
        Named(system.output, system.name) for system in comparison.systems.select_related("output__upload")
    ]


def place(draft: Comparison, named: Sequence[Named]) -> None:
    """Make these a locked draft's systems. A name made from the old ones follows, and unused uploads go."""
    before, unnamed = named_in(draft), draft.name in ("", _default_name(draft))
    draft.systems.all().delete()
    for position, (output, name) in enumerate(named):
        draft.systems.create(position=position, output=output, name=name)
    draft.name, draft.stored_preview = _default_name(draft) if unnamed else draft.name, None
    draft.save(update_fields=["name", "stored_preview"])
    delete_unused([output for output, _ in before])


def _default_name(comparison: Comparison) -> str:
    names = comparison.system_names
    if len(names) <= 2:
        return " against ".join(names)[:200]
    return listed(names if len(names) == 3 else [*names[:2], "others"])[:200]


def note_parts(comparison: Comparison, output: Output, parts: Parts) -> None:
    """Store what a locked comparison's upload was found to hold. Other systems than before take its place."""
    upload = output.upload
    upload.save()
    old = {each.part: each for each in upload.outputs.all()}
    if not parts or parts.keys() == old.keys():
        for part, each in old.items():
            upload.outputs.filter(pk=each.pk).update(contents=parts.get(part, {}))
        return
    typed = (
        output.name
        if len(parts) == len(old) == 1 and output.name not in (_name_of(upload), output.part)
        else ""
    )
    found = []
    for part, contents in parts.items():
        name = (typed or part or _name_of(upload) or output.name)[:MAX_NAME]
        new = upload.outputs.create(
            owner=output.owner, kind=output.kind, name=name, part=part, contents=contents
        )
        found.append(Named(new, name))
    if comparison.is_draft:
        named = named_in(comparison)
        first = next(at for at, each in enumerate(named) if each.output.upload_id == upload.pk)
        place(
            comparison,
            [*named[:first], *found, *(each for each in named[first:] if each.output.upload != upload)],
        )
    else:
        output.additions.update(output=found[0].output, name=found[0].name)
    upload.outputs.filter(pk__in=[each.pk for each in old.values()]).delete()


def keep_replaced(comparison: Comparison, output: Output) -> None:
    """Keep an output that is being replaced among the earlier uploads, until the new one gives pages."""
    if output.upload.state == Upload.State.READ:
        comparison.replaced.add(output)


def release_replaced(comparison: Comparison) -> None:
    """Delete the outputs that were kept for a locked comparison, unless another uses them."""
    replaced = list(comparison.replaced.all())
    comparison.replaced.clear()
    delete_unused(replaced)


def delete_unused(outputs: Sequence[Output]) -> None:
    """Delete the outputs' uploads that no comparison uses or keeps any more."""
    for upload in {output.upload for output in outputs}:
        if not (users_of(upload).exists() or upload.outputs.exclude(replaced_in=None).exists()):
            upload.outputs.all().delete()
            uploads.delete(upload)
