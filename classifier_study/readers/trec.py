"""TREC's SGML documents, which are not valid XML."""

import html
import re
from collections.abc import Iterator

from evalsite.core.errors import InputError
from evalsite.core.reading.decoding import LINE_CHARACTERS
from evalsite.core.reading.file_set import File
from evalsite.core.reading.grid import Row

_START = re.compile(r"<DOC(\s[^<>]*)?>", re.IGNORECASE)
_END = re.compile(r"</DOC\s*>", re.IGNORECASE)
_NUMBER = re.compile(r"<DOCNO>([^<]*)", re.IGNORECASE)
_ID = re.compile(r"""\bid=["']([^"']*)""", re.IGNORECASE)
_TAG = re.compile(r"<!--[^<>]*>|</?([A-Za-z][\w:.-]*)(?:\s[^<>]*)?/?>")
_ENTITY = re.compile(r"&#?\w{1,12};")
_TITLES = {"HEAD", "HEADLINE", "TITLE", "HL", "TI", "TTL", "DOCTITLE"}
_BODIES = {"TEXT", "LEADPARA", "LP", "SUMMARY", "ABSTRACT"}
_NOT_TEXT = {"DOCNO", "DOCID", "DOCOLDNO", "DOCHDR", "FILEID", "SCRIPT", "STYLE"}


def trec_rows(file: File) -> Iterator[Row]:
    """Yield each document's id and text."""
    held, line = "", 1
    for block in file.blocks():
        *documents, held = _END.split(held + block)
        for document in documents:
            yield _row(file, line, document)
            line += document.count("\n")
        if len(held) > LINE_CHARACTERS:
            break
    if (start := _START.search(held)) or len(held) > LINE_CHARACTERS:
        raise _unclosed(file, line + held.count("\n", 0, start.start() if start else 0))


def _unclosed(file: File, line: int) -> InputError:
    return InputError(
        f"{file.name}, line {line}: this <DOC> has no </DOC> within {LINE_CHARACTERS:,} characters or before "
        "the next. The file may be cut short: get it again."
    )


def _row(file: File, line: int, document: str) -> Row:
    start = _START.search(document)
    if start:
        line += document.count("\n", 0, start.start())
        document = document[start.end() :]
        if len(_NUMBER.findall(document)) > 1:
            raise _unclosed(file, line)
    number = _NUMBER.search(document) or (start and _ID.search(start[0]))
    return line, [number[1] if number else "", _text(document)]


def _text(document: str) -> str:
    """Return the headline and the text. Where no <TEXT> marks it, as in web collections, all but the headers."""
    parts: dict[str, list[str]] = {"title": [], "body": [], "other": [], "none": []}
    part, inside, position = "other", "", 0
    for tag in _TAG.finditer(document):
        parts[part].append(document[position : tag.start()])
        position, name = tag.end(), (tag[1] or "").upper()
        if tag[0].startswith("</"):
            part, inside = ("other", "") if name == inside else (part, inside)
        elif not inside and name in _TITLES | _BODIES | _NOT_TEXT:
            part, inside = "title" if name in _TITLES else "body" if name in _BODIES else "none", name
    parts[part].append(document[position:])
    pieces = (" ".join(" ".join(it).split()) for it in (parts["title"], parts["body"] or parts["other"]))
    return _ENTITY.sub(_character, "\n".join(filter(None, pieces)))


def _character(entity: re.Match[str]) -> str:
    """Return an entity's character, or a space for one of TREC's own, such as &hyph;."""
    character = html.unescape(entity[0])
    return " " if character == entity[0] else character
