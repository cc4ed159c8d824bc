"""Texts kept on disk, a JSON string a line, so that memory holds only their ids."""

import os
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from typing import IO

import msgspec

_WIDEST_CHARACTER = len(rb"\u0000")


class TextFile(MutableMapping[str, str]):
    """Text by id, in a binary file that is open for writing and reading."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.offsets: dict[str, int] = {}

    def __setitem__(self, doc_id: str, text: str) -> None:
        self.offsets[doc_id] = self.file.seek(0, os.SEEK_END)
        self.file.write(msgspec.json.encode(text) + b"\n")

    def __getitem__(self, doc_id: str) -> str:
        return text_at(self.file, self.offsets[doc_id])

    def __delitem__(self, doc_id: str) -> None:
        del self.offsets[doc_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self.offsets)

    def __len__(self) -> int:
        return len(self.offsets)


def text_at(file: IO[bytes], offset: int, most: int | None = None) -> str:
    """Read the text that starts at an offset: whole, or only as far as its first `most` characters."""
    file.seek(offset)
    line = file.readline(-1 if most is None else _WIDEST_CHARACTER * (most + 2))
    if not line.endswith(b"\n"):
        # The cut may have fallen inside a character or an escape.
        for end in range(len(line), len(line) - _WIDEST_CHARACTER, -1):
            with suppress(ValueError):
                return msgspec.json.decode(line[:end] + b'"', type=str)[:most]
    return msgspec.json.decode(line, type=str)[:most]
