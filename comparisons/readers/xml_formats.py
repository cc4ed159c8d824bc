"""Sketch Engine's XML exports, and TBX."""

import re
from collections.abc import Iterator

from comparisons.method.output import Kind
from comparisons.readers.layout import EXPORT_TOP_ROWS, FailedExportError, Layout, mapped
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Row
from evalsite.core.reading.xml_nodes import Node, xml_nodes

_HTML = re.compile(r"<(!doctype html|html[\s>])", re.IGNORECASE)
_KNOWN = re.compile(
    r"<(?:(?P<tbx>(\w+:)?(martif|tbx|termEntry|conceptEntry))"
    r"|export|wordsketch|thesaurus|collocations|wordlist|keywords|error)[\s>/]",
    re.IGNORECASE,
)
_TERM_LISTS = {"collocations", "wordlist", "keywords", "terms", "items"}
_LANGUAGE = "http://www.w3.org/XML/1998/namespace}lang"


def xml_layout(file_set: FileSet, file: File) -> Layout:
    if _HTML.search(file.head, 0, 1000):
        raise FailedExportError("a web page")
    nodes = xml_nodes(file.name, file.blocks())
    if not (known := _KNOWN.search(file.head)):
        next(nodes, None)  # Entities, depth and damage have messages of their own.
        raise InputError(
            f"{file.name} is XML, but not Sketch Engine's or TBX. Export it as one of those, or as CSV."
        )
    if known["tbx"]:
        return mapped("TBX", file.name, _tbx_rows(file_set, file, nodes), "line", Kind.TERMS)
    export = _Export()
    layout = mapped("Sketch Engine XML", file.name, export.rows(nodes), "line", top_rows=EXPORT_TOP_ROWS)
    layout.kind, layout.corpora = export.kind, export.corpora
    return layout


class _Export:
    def __init__(self) -> None:
        self.kind: Kind | None = None
        self.corpora: list[str] = []

    def rows(self, nodes: Iterator[Node]) -> Iterator[Row]:
        headword = pos = heading = ""
        for node in nodes:
            within = node.parent.tag if node.parent else ""
            if node.tag in ("coll", "collo") and node.parent:
                self.kind = Kind.SKETCH
                relation = node.fields.get("gramrel") or node.parent.fields.get("name") or heading
                if node.parent.fields.get("score") != "":  # A group lists relations, not collocates.
                    yield _row(node, headword, pos, relation, node.text)
            elif node.tag == "item" and within == "thesaurus":
                self.kind = Kind.THESAURUS
                yield _row(node, headword, pos, "", node.text or _first(node, "str", "word"))
            elif within in _TERM_LISTS and node.tag in ("collocation", "item", "keyword", "term"):
                self.kind = Kind.TERMS
                term = _first(node, "item", "str", "word") or node.text
                yield _row(
                    node, "", "", "", term[1:-1] if len(term) > 2 and term[0] == term[-1] == '"' else term
                )
            elif node.tag == "keyword":
                headword, pos = node.text, _first(node, "pos", "lpos")
            elif node.tag == "grname":
                heading = node.text or _first(node, "name")
            elif node.tag == "corpus" and node.text:
                self.corpora.append(node.text)
            elif node.tag == "error" and self.kind is None:
                raise FailedExportError(node.text or "an error element")


def _first(node: Node, *names: str) -> str:
    return next(filter(None, map(node.fields.get, names)), "")


def _row(node: Node, headword: str, pos: str, relation: str, item: str) -> Row:
    get = node.fields.get
    frequency = get("hits") or get("freq") or _first(node, "frequency", "frq1", "frq")
    return node.line, [headword, pos, relation, item, get("score", ""), frequency, get("cm", "")]


def _tbx_rows(file_set: FileSet, file: File, nodes: Iterator[Node]) -> Iterator[Row]:
    """Yield the terms in the first one's language: a translation is not a term that the system found."""
    wanted = None
    for node in nodes:
        if node.tag != "term":
            continue
        language = _language(node)
        wanted = language if wanted is None else wanted
        if language == wanted:
            yield node.line, ["", "", "", node.text]
        else:
            file_set.skip_line(
                file.name, node.line, f"a term in another language ({language[:20]}, not {wanted[:20]})"
            )


def _language(node: Node | None) -> str:
    while node and not (language := node.fields.get(_LANGUAGE) or node.fields.get("lang")):
        node = node.parent
    return language.lower().partition("-")[0] if node and language else ""
