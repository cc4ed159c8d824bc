"""XML as a stream of finished elements, so that memory does not grow with the file."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import SimpleNamespace
from typing import Any
from xml.parsers.expat import ErrorString

import msgspec
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from evalsite.core.errors import InputError

DEPTH = 100
INLINE = frozenset({"hi", "b", "i", "em", "sub", "sup"})


class Node(msgspec.Struct):
    tag: str
    """In lower case, with no namespace."""
    fields: dict[str, str]
    """Its attributes and, under any other name, the text of the first child with that tag."""
    line: int
    parent: "Node | None"
    depth: int = 0
    text: str = ""


@lru_cache(maxsize=256)
def _plain(tag: str) -> str:
    return tag.rpartition("}")[2].lower()


def _parser(name: str, finished: list[Node]) -> Any:
    """Make a parser that fills `finished`. ElementTree's layer above expat's handlers would double the work."""
    pieces: list[str] = []
    parser: Any = DefusedXMLParser(target=SimpleNamespace(data=pieces.append))
    expat = parser.parser
    node = Node("", {}, 0, None)
    first_piece = [0] * (DEPTH + 1)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal node
        if node.depth > DEPTH:
            raise InputError(f"{name} is XML that is nested over {DEPTH} levels deep. Export it again.")
        first_piece[node.depth] = len(pieces)
        node = Node(_plain(tag), attributes, expat.CurrentLineNumber, node, node.depth + 1)

    def end(_: str) -> None:
        nonlocal node
        ended, node = node, node.parent or node
        ended.text = "".join(pieces[first_piece[node.depth] :]).strip()
        if ended.tag not in INLINE:
            del pieces[first_piece[node.depth] :]
            if ended.tag not in node.fields and ended.text:
                node.fields[ended.tag] = ended.text
        finished.append(ended)

    expat.ordered_attributes = False
    expat.StartElementHandler, expat.EndElementHandler = start, end
    return parser


def xml_nodes(name: str, blocks: Iterable[str]) -> Iterator[Node]:
    """Yield each element as it ends, so children come before their parent. The root's parent has no tag."""
    finished: list[Node] = []
    parser = _parser(name, finished)
    try:
        for index, block in enumerate(blocks):
            parser.feed(block if index else block.lstrip())
            yield from finished
            finished.clear()
        parser.close()
        yield from finished
    except DefusedXmlException:
        raise InputError(
            f"{name} declares XML entities, which are not read because they can expand without limit. "
            "Remove the ENTITY declarations."
        ) from None
    except ParseError as error:
        raise InputError(
            f"{name}, line {error.position[0]}: this is not valid XML ({ErrorString(error.code)}). "
            "Mend that line or, if the file is cut short, export it again."
        ) from None
