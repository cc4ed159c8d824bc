"""Sketch Engine's XML exports, and TBX."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from comparisons.method.output import Kind
from comparisons.readers.layout import EXPORT_TOP_ROWS, Layout, failed_export, mapped
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Row

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_HTML = re.compile(r"<(!doctype html|html[\s>])", re.IGNORECASE)
_TBX = re.compile(r"<(\w+:)?(martif|tbx|termEntry|conceptEntry)[\s>/]", re.IGNORECASE)
_EXPORT = re.compile(r"<(export|wordsketch|thesaurus|collocations|wordlist|keywords|error)[\s>/]")
_KINDS = {"<wordsketch": Kind.SKETCH, "<thesaurus": Kind.THESAURUS}
_INLINE = {"hi", "b", "i", "em", "sub", "sup"}
_TERM_LISTS = {"collocations", "wordlist", "keywords", "terms", "items"}


def xml_layout(file_set: FileSet, file: File) -> Layout | None:
    if _HTML.search(file.head, 0, 1000):
        file_set.skip(file.name, failed_export("a web page"))
        return None
    if "<!ENTITY" in file.head:
        raise InputError(f"{file.name} declares XML entities, which are not read. Remove the declarations.")
    if _TBX.search(file.head):
        return Layout(mapped("TBX", file, _tbx_rows(file_set, file)), [Kind.TERMS])
    if not _EXPORT.search(file.head):
        raise InputError(f"{file.name} is XML, but not Sketch Engine's or TBX. Export it as those, or CSV.")
    corpora: list[str] = []
    grid = mapped("Sketch Engine XML", file, _export_rows(file_set, file, corpora), EXPORT_TOP_ROWS)
    kinds = [kind for tag, kind in _KINDS.items() if tag in file.head] or [Kind.TERMS]
    return Layout(grid, kinds, corpora=corpora)


def _elements(file: File) -> Iterator[Element]:
    """Yield each element as it ends. It leaves the tree a block later, so memory does not grow with the file."""
    from lxml import etree

    # libxml2 itself bounds the depth, the length of a text and what entities expand to.
    parser = etree.XMLPullParser(encoding="utf-8", resolve_entities="internal", remove_comments=True)
    earlier: list[Element] = []
    try:
        for index, block in enumerate(file.blocks()):
            parser.feed((block if index else block.lstrip()).encode())
            if ended := [element for _, element in parser.read_events()]:
                yield from ended
                for element in earlier:
                    if (parent := element.getparent()) is not None:
                        parent.remove(element)
                earlier = ended
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{file.name}, line {error.lineno}: this is not valid XML ({error.msg.partition(',')[0]}). "
            "Mend that line or, if the file is cut short, export it again."
        ) from None


def _export_rows(file_set: FileSet, file: File, corpora: list[str]) -> Iterator[Row]:
    headword = pos = heading = ""
    for element in _elements(file):
        tag, parent = element.tag, element.getparent()
        within = element if parent is None else parent
        if tag in ("coll", "collo"):
            if within.get("score") != "":  # A group lists relations, not collocates.
                yield _row(element, headword, pos, element.get("gramrel") or within.get("name") or heading)
        elif tag == "item" and within.tag == "thesaurus":
            yield _row(element, headword, pos, "")
        elif within.tag in _TERM_LISTS and tag in ("collocation", "item", "keyword", "term"):
            yield _row(element, "", "", "")
        elif tag == "keyword":
            headword, pos = _text(element), element.get("pos", element.get("lpos", ""))
        elif tag == "grname":
            heading = _text(element) or element.get("name", "")
        elif tag == "corpus" and (name := _text(element)):
            corpora.append(name)
        elif tag == "error":
            file_set.skip(file.name, failed_export(_text(element) or "an error element"))


def _text(element: Element) -> str:
    """Return an element's text with that of its inline markup, but not of children that are fields."""
    text = element.text or ""
    for child in element if len(element) else ():
        text += (_text(child) if child.tag in _INLINE else "") + (child.tail or "")
    return text.strip()


def _row(element: Element, headword: str, pos: str, relation: str) -> Row:
    """Make a row of an entry, whose fields are its attributes or its children."""
    get = {**{it.tag: _text(it) for it in element}, **element.attrib}.get if len(element) else element.get
    item = get("item") or get("str") or get("word") or _text(element)
    if not headword and len(item) > 2 and item[0] == item[-1] == '"':
        item = item[1:-1]
    frequency = get("hits") or get("freq") or get("frequency") or get("frq1") or get("frq") or ""
    return element.sourceline or 0, [
        headword,
        pos,
        relation,
        item,
        get("score", ""),
        frequency,
        get("cm", ""),
    ]


def _tbx_rows(file_set: FileSet, file: File) -> Iterator[Row]:
    """Yield the terms in the first one's language: a translation is not a term that the system found."""
    wanted = None
    for term in (element for element in _elements(file) if str(element.tag).rpartition("}")[2] == "term"):
        code = term.xpath("string((ancestor-or-self::*/@*[local-name() = 'lang'])[last()])")
        language = code.lower().partition("-")[0][:20]
        wanted = language if wanted is None else wanted
        if language == wanted:
            yield term.sourceline or 0, ["", "", "", _text(term)]
        else:
            file_set.skip(file.name, f"a term in {language or 'no language'}, not {wanted}", term.sourceline)
