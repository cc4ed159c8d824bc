"""Systems' outputs: keeping them, reading them and using them again."""

from itertools import islice
from pathlib import PurePosixPath

import msgspec
from django.contrib.auth.models import User
from django.db.models import QuerySet

from comparisons.method.output import Kind, OutputContent
from comparisons.models import Comparison, Output, System
from comparisons.readers import plain_rows, read_output
from evalsite.core.errors import InputError
from evalsite.core.reading.options import Progress
from evalsite.workspace import uploads
from evalsite.workspace.models import Upload
from evalsite.workspace.store import write_file

FIRST_ROWS = 5
MAX_NAME = 100


def name_of(upload: Upload, fallback: str) -> str:
    """A system is named after its file or folder, less the extension."""
    first = PurePosixPath(upload.files[0]["name"])
    if len(first.parts) > 1:
        return first.parts[0]
    return PurePosixPath(first.name.removesuffix(".gz")).stem if len(upload.files) == 1 else fallback


def reusable(user: User) -> QuerySet[Output]:
    return Output.objects.filter(owner=user, upload__state=Upload.State.READ)


def users_of(output: Output) -> QuerySet[Comparison]:
    return Comparison.objects.filter(systems__output=output)


def rename(system: System, name: str) -> None:
    """Rename a system in its own comparison only."""
    if not 0 < len(name.strip()) <= MAX_NAME:
        raise InputError(f"A system's name must have from 1 to {MAX_NAME} characters.")
    system.name = name.strip()
    system.save(update_fields=["name"])


def read(output: Output, progress: Progress) -> None:
    """Read the uploaded files and keep what they hold. The caller saves the output and its upload."""
    kind = Kind(output.kind)
    parsed = uploads.read(output.upload, lambda paths, options: read_output(paths, kind, options, progress))
    output.contents = {}
    if parsed:
        write_file(output.parsed_file, msgspec.json.encode(parsed))
        output.contents = {
            "headwords": len({(each.headword, each.pos) for each in parsed.lists if each.headword}),
            "relations": len({each.relation for each in parsed.lists if each.relation}),
            "items": sum(len(each.items) for each in parsed.lists),
            "corpora": parsed.corpora,
            "first_rows": list(islice(plain_rows(parsed), FIRST_ROWS)),
        }


def load(output: Output) -> OutputContent:
    return msgspec.json.decode(output.parsed_file.read_bytes(), type=OutputContent)


def delete_if_unused(output: Output) -> None:
    if not users_of(output).exists():
        output.delete()
        uploads.delete(output.upload)
