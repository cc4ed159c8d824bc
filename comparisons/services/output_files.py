"""Reading an upload into a file for each of its outputs, and opening those files to compare them."""

import hashlib
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from comparisons.method.output import Kind, OutputContent, RankedList
from comparisons.method.pages.index import Index
from comparisons.method.pages.rules import MAX_SYSTEMS, Rules
from comparisons.models import Output
from comparisons.readers import plain_rows, read_outputs
from evalsite.core.errors import InputError
from evalsite.core.reading.options import Progress, ReadOptions, ReadReport, no_progress
from evalsite.core.wording import listed
from evalsite.workspace import uploads
from evalsite.workspace.models import Upload
from evalsite.workspace.store import write_file

FIRST_ROWS = 5
NEIGHBOURS = 50
"""Word vectors give this many neighbours, unless the depth asks for more."""

Parts = dict[str, dict[str, Any]]
"""The `Output.contents` of each output in an upload, by its `Output.part`."""


def read(output: Output, rules: Rules, room: int, progress: Progress = no_progress) -> Parts:
    """Read an output's upload, which may hold up to `room` systems, and write a file for each.

    There are none if the upload has a problem. That is noted on the upload, which the caller saves.
    """
    parts = uploads.read(output.upload, partial(_read, Kind(output.kind), rules, room, progress)) or {}
    found = {}
    for part, content in parts.items():
        write_file(_file(output.upload, part, rules, content.from_vectors), msgspec.json.encode(content))
        found[part] = {
            "headwords": len({(each.headword, each.pos) for each in content.lists if each.headword}),
            "relations": len({each.relation for each in content.lists if each.relation}),
            "items": sum(len(each.items) for each in content.lists),
            "corpora": content.corpora,
            "first_rows": list(islice(plain_rows(content), FIRST_ROWS)),
            "from_vectors": content.from_vectors,
        }
    return found


def _read(
    kind: Kind, rules: Rules, room: int, progress: Progress, paths: list[Path], options: ReadOptions
) -> tuple[dict[str, OutputContent], ReadReport]:
    parts, report = read_outputs(paths, kind, options, progress, headwords=rules.headwords, depth=rules.depth)
    if len(parts) > room:
        limit = "Add them one at a time" if room == 1 else f"A comparison can have at most {MAX_SYSTEMS}"
        raise InputError(f"{paths[0].name} holds {len(parts):,} systems: {listed(list(parts))}. {limit}.")
    return parts, report


def _file(upload: Upload, part: str, rules: Rules, from_vectors: bool) -> Path:
    """Name an output's file. Neighbours from vectors get one for each choice of headwords and depth."""
    wanted = [rules.headwords, max(NEIGHBOURS, rules.depth or 0)] if from_vectors else []
    if not (part or wanted):
        return upload.folder / "output.json"
    return (
        upload.folder / f"output-{hashlib.sha256(msgspec.json.encode([part, wanted])).hexdigest()[:32]}.json"
    )


def path_of(output: Output, rules: Rules) -> Path:
    """Give the file of an output's lists. It is missing if these rules need other neighbours from its vectors."""
    return _file(output.upload, output.part, rules, output.contents.get("from_vectors", False))


@contextmanager
def indexed(output: Output, name: str, rules: Rules) -> Iterator[Index]:
    """Open an output for comparing. Its lists stay on disk, so memory does not grow with the number of systems."""
    with path_of(output, rules).open("rb") as file:
        yield Index(name, Kind(output.kind), _StoredLists(file), rules, str(output.upload))


class _Undecoded(msgspec.Struct):
    lists: list[msgspec.Raw]


class _StoredLists(Sequence[RankedList]):
    """An output's lists, each read from its file when it is asked for."""

    def __init__(self, file: BinaryIO) -> None:
        self.file, self.starts, self.sizes = file, array("Q"), array("Q")
        self.decode = msgspec.json.Decoder(RankedList).decode
        content, at = file.read(), 0
        for raw in msgspec.json.decode(content, type=_Undecoded).lists:
            self.starts.append(at := content.index(raw, at))
            self.sizes.append(len(raw))
            at += len(raw)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, at: Any) -> Any:
        self.file.seek(self.starts[at])
        return self.decode(self.file.read(self.sizes[at]))
