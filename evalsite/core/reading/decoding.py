"""Bytes to text: each file's encoding is detected, and the file is then decoded strictly, in blocks."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import chardet

from evalsite.core.errors import InputError
from evalsite.core.reading.options import Progress
from evalsite.core.reading.sources import Source

EVIDENCE_BLOCKS = 64
"""chardet is given 16 MB at most, as a file can be larger than the memory."""
LINE_CHARACTERS = 10**7

_SURROGATE = re.compile("[\ud800-\udfff]")
_FORBIDDEN = re.compile("[\0\ud800-\udfff]")
_NUL = "a NUL byte, so the file is binary or damaged. Save it again as UTF-8 text."
_HALF = "a lone surrogate (half of a character). Remove it, or export again."


class EncodingError(InputError):
    """The bytes do not fit the encoding, and may fit another."""


def detect_encoding(source: Source) -> str:
    """Return a file's encoding, by its start and the blocks that are not plain ASCII."""
    telling = (block for place, block in enumerate(source.blocks()) if not place or not block.isascii())
    data = b"".join(islice(telling, EVIDENCE_BLOCKS))
    _refuse_half_characters(source.name, data)
    # Windows-1252 reads all that ISO 8859-1 does, so files in the two are no mixture.
    unwanted = ["utf-7", "iso-8859-1"]
    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=False, exclude_encodings=unwanted)
    return found["encoding"] or "utf-8"


def _refuse_half_characters(name: str, data: bytes) -> None:
    """Refuse Unicode with a lone surrogate in it, which chardet would pass as text in an older encoding."""
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    with suppress(UnicodeDecodeError):
        refuse_characters(name, 1, data.decode(encoding, "surrogatepass"), _SURROGATE)


def is_unicode(encoding: str) -> bool:
    """Tell whether an encoding is one of Unicode's, ASCII included."""
    return codecs.lookup(encoding).name.startswith(("utf", "ascii"))


def check_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding).decode(encoding)
    except LookupError, ValueError:
        raise InputError(f"There is no encoding called {encoding!r}. Try utf-8 or windows-1252.") from None
    return encoding


def decode(source: Source, encoding: str, progress: Progress) -> Iterator[str]:
    """Yield the text in blocks, with every line end as a line feed and no byte-order marks."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    line = 1
    try:
        for block in source.blocks(progress):
            text = decoder.decode(block).replace("\ufeff", "")
            refuse_characters(source.name, line, text)
            line += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            before = error.object[: error.start].decode(encoding, "replace")
            refuse_characters(source.name, line, before)  # No other encoding would mend a binary file.
            line += before.count("\n")
        raise EncodingError(
            f"{source.name}, line {line}: this is not {encoding} text. The file may be binary or cut short. "
            "If it is text, name its encoding, or save it as UTF-8."
        ) from None


def refuse_characters(name: str, line: int, text: str, characters: re.Pattern[str] = _FORBIDDEN) -> None:
    """Refuse a text, which starts on `line`, if it has a NUL or a lone surrogate."""
    if ("\0" in text or not text.isascii()) and (found := characters.search(text)):
        line += text.count("\n", 0, found.start())
        raise InputError(f"{name}, line {line}: there is {_NUL if found[0] == chr(0) else _HALF}")


def split_lines(name: str, blocks: Iterable[str]) -> Iterator[list[str]]:
    """Yield whole lines with their line feeds, a block at a time."""
    unfinished, count = "", 0
    for block in blocks:
        lines = io.StringIO(unfinished + block).readlines()
        if lines and len(lines[0]) > LINE_CHARACTERS:
            raise InputError(
                f"{name}, line {count + 1}: the line is longer than {LINE_CHARACTERS:,} characters. "
                "Put each entry on a line of its own."
            )
        unfinished = lines.pop() if lines and not lines[-1].endswith("\n") else ""
        count += len(lines)
        yield lines
    if unfinished:
        yield [unfinished]
