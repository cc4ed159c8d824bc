"""Bytes to text: one guess at the encoding for a whole upload, then strict decoding in blocks."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator, Sequence

import chardet

from evalsite.core.errors import InputError
from evalsite.core.reading.options import Progress
from evalsite.core.reading.sources import Source

WHOLE_BYTES = 10**6
EVIDENCE_BYTES = 16 * 10**6
LINE_CHARACTERS = 10**7

_ENCODED_SURROGATE = re.compile(rb"\xed[\xa0-\xbf][\x80-\xbf]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_FORBIDDEN = re.compile("[\0\ud800-\udfff]")


class EncodingError(InputError):
    """The bytes do not fit the encoding, and may fit another."""


def detect_encoding(sources: Sequence[Source]) -> str:
    evidence = _evidence(block for source in sources for block in source.blocks())
    # Decoding refuses surrogates by line, where any other encoding would garble the text.
    if encoding := _unicode_with_surrogates(evidence):
        return encoding
    guess = chardet.detect(
        evidence, max_bytes=EVIDENCE_BYTES, prefer_superset=False, exclude_encodings=["utf-7"]
    )
    return guess["encoding"] or "utf-8"


def _evidence(blocks: Iterable[bytes]) -> bytes:
    """The files joined. Far into a large upload, blocks of plain ASCII add nothing and are not held."""
    joined = bytearray()
    for block in blocks:
        if len(joined) < WHOLE_BYTES or not block.isascii():
            joined += block
        if len(joined) > EVIDENCE_BYTES:
            break
    return bytes(joined)


def _unicode_with_surrogates(data: bytes) -> str:
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    try:
        text = codecs.getincrementaldecoder(encoding)("surrogatepass").decode(data)
    except UnicodeDecodeError:
        return ""
    return encoding if not text.isascii() and _SURROGATE.search(text) else ""


def check_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding).decode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"There is no encoding called {encoding!r}. Try utf-8 or windows-1252.") from None
    return encoding


def decode(source: Source, encoding: str, progress: Progress) -> Iterator[str]:
    """The text in blocks, with every line end as a line feed and no byte-order marks."""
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
            f"{name}, line {line}: there is a NUL byte, so the file is binary, damaged or not in the "
            "encoding of the others. Save it again as UTF-8 text."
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
        if "surrogate" in error.reason or _ENCODED_SURROGATE.match(error.object, error.start):
            return forbidden_character(name, line, "\ud800")
    return EncodingError(
        f"{name}, line {line}: this is not {encoding} text. The file may be binary or cut short. "
        "If it is text, name its encoding, or save every file as UTF-8."
    )


def split_lines(name: str, blocks: Iterable[str]) -> Iterator[list[str]]:
    """Whole lines with their line feeds, a block at a time."""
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
