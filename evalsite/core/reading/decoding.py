"""Bytes to text: each file's encoding is detected, and the file is then decoded strictly, in blocks."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import chardet

from evalsite.core.errors import InputError
from evalsite.core.reading.options import Progress
from evalsite.core.reading.sources import Source

WHOLE_BYTES = 10**6
EVIDENCE_BYTES = 16 * 10**6
LINE_CHARACTERS = 10**7

_SURROGATE = re.compile("[\ud800-\udfff]")
_FORBIDDEN = re.compile("[\0\ud800-\udfff]")


class EncodingError(InputError):
    """The bytes do not fit the encoding, and may fit another."""


def detect_encoding(source: Source) -> str:
    """Return a file's encoding. Unicode with half a character in it is refused, since it would pass for another."""
    evidence = _evidence(source.blocks())
    _refuse_surrogates(source.name, evidence)
    # Windows-1252 reads all that ISO 8859-1 does, so files in the two are no mixture.
    found = chardet.detect(
        evidence,
        max_bytes=len(evidence) + 1,
        prefer_superset=False,
        exclude_encodings=["utf-7", "iso-8859-1"],
    )
    return found["encoding"] or "utf-8"


def is_unicode(encoding: str) -> bool:
    """Tell whether an encoding is one of Unicode's, ASCII included."""
    return codecs.lookup(encoding).name.startswith(("utf", "ascii"))


def _evidence(blocks: Iterable[bytes]) -> bytes:
    """Join a file's blocks. Far into a large file, those of plain ASCII add nothing and are not held."""
    joined = bytearray()
    for block in blocks:
        if len(joined) < WHOLE_BYTES or not block.isascii():
            joined += block
        if len(joined) > EVIDENCE_BYTES:
            break
    return bytes(joined)


def _refuse_surrogates(name: str, data: bytes) -> None:
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    with suppress(UnicodeDecodeError):
        text = data.decode(encoding, "surrogatepass")
        if not text.isascii() and (found := _SURROGATE.search(text)):
            raise forbidden_character(name, 1 + text.count("\n", 0, found.start()), found[0])


def check_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding).decode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"There is no encoding called {encoding!r}. Try utf-8 or windows-1252.") from None
    return encoding


def decode(source: Source, encoding: str, progress: Progress) -> Iterator[str]:
    """Yield the text in blocks, with every line end as a line feed and no byte-order marks."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    line = 1
    try:
        for block in source.blocks(progress):
            text = decoder.decode(block).replace("\ufeff", "")
            if ("\0" in text or not text.isascii()) and (found := _FORBIDDEN.search(text)):
                raise forbidden_character(source.name, line + text.count("\n", 0, found.start()), found[0])
            line += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        raise _undecodable(source.name, line, encoding, error) from None


def forbidden_character(name: str, line: int, character: str) -> InputError:
    if character == "\0":
        return InputError(
            f"{name}, line {line}: there is a NUL byte, so the file is binary or damaged. "
            "Save it again as UTF-8 text."
        )
    return InputError(
        f"{name}, line {line}: there is a lone surrogate (half of a character). Remove it, or export again."
    )


def _undecodable(name: str, line: int, encoding: str, error: UnicodeError) -> InputError:
    if isinstance(error, UnicodeDecodeError):
        before = error.object[: error.start].decode(error.encoding.replace("charmap", "latin-1"), "replace")
        if "\0" in before:
            return forbidden_character(name, line + before.count("\n", 0, before.index("\0")), "\0")
        line += len(re.findall(r"\r\n?|\n", before))
    return EncodingError(
        f"{name}, line {line}: this is not {encoding} text. The file may be binary or cut short. "
        "If it is text, name its encoding, or save it as UTF-8."
    )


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
