"""Systems' outputs: keeping them, reading them and using them again."""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import PurePosixPath
from typing import Any, BinaryIO

import msgspec
from django.contrib.auth.models import User
from django.db.models import QuerySet

from comparisons.method.output import Kind, OutputContent, RankedList
from comparisons.method.pages.index import Index
from comparisons.method.pages.rules import Rules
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


class _StoredLists(Sequence[RankedList]):
    """An output's lists, each read from its file when it is asked for."""

    class _Undecoded(msgspec.Struct):
        lists: list[msgspec.Raw]

    def __init__(self, file: BinaryIO) -> None:
        self.file, self.starts, self.sizes = file, array("Q"), array("Q")
        self.decode = msgspec.json.Decoder(RankedList).decode
        content, at = file.read(), 0
        for raw in msgspec.json.decode(content, type=self._Undecoded).lists:
            self.starts.append(at := content.index(raw, at))
            self.sizes.append(len(raw))
            at += len(raw)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, at: Any) -> Any:
        self.file.seek(self.starts[at])
        return self.decode(self.file.read(self.sizes[at]))


@contextmanager
def indexed(output: Output, name: str, rules: Rules) -> Iterator[Index]:
    """Open an output for comparing. Its lists stay on disk, so memory does not grow with the number of systems."""
    with output.parsed_file.open("rb") as file:
        yield Index(name, Kind(output.kind), _StoredLists(file), rules, str(output.upload))


def load(output: Output) -> OutputContent:
    return msgspec.json.decode(output.parsed_file.read_bytes(), type=OutputContent)


def delete_if_unused(output: Output) -> None:
    if not users_of(output).exists():
        output.delete()
        uploads.delete(output.upload)
