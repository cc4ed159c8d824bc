"""JSON outputs: Sketch Engine's API, lists of records such as JATE's, and lists nested under headwords."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from comparisons.method.output import Kind
from comparisons.readers.columns import NAMES
from comparisons.readers.layout import EXPORT_TOP_ROWS, WORD_ROLES, FailedExportError, Layout, mapped
from comparisons.readers.leftovers import not_read
from comparisons.readers.tables import table_layout
from evalsite.core.errors import InputError
from evalsite.core.numerals import is_missing, is_number
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Grid, Row
from evalsite.core.reading.json_values import COLUMNS, Record, by_rows, cell, joined, objects

_WRAPPERS = ("terms", "keywords", "Items", "items", "data", "results", "rows", "records")
_BY_HEADWORD = "JSON lists by headword"
_TEXT = frozenset({str})


def json_layout(file_set: FileSet, file: File, kind: Kind | None) -> Layout | None:
    if file.syntax == "json lines":
        return _records_layout(file_set, file, file.json_lines(), kind)
    pieces = file.json_pieces()
    first = next(pieces)
    pieces = chain([first], pieces)
    if isinstance(first[0], list):
        members = chain.from_iterable(piece for piece, _ in pieces)
        return _records_layout(file_set, file, enumerate(members, 1), kind)
    if isinstance(first[0], dict) and len(first[0]) > COLUMNS:  # Words, so each piece stands alone.
        return _records_layout(file_set, file, ((1, piece) for piece, _ in pieces), kind)
    value = by_rows(joined(file.name, pieces), NAMES)
    if isinstance(value, dict) and (key := _wrapper(value)):
        layout = _records_layout(file_set, file, enumerate(value[key], 1), kind)
        if layout and key in ("terms", "keywords", "Items") and "headword" not in layout.roles:
            layout.kind, layout.corpora = Kind.TERMS, _corpora(value)
        return layout
    return _records_layout(file_set, file, enumerate(value if isinstance(value, list) else [value], 1), kind)


def _wrapper(value: dict[str, Any]) -> str | None:
    """Return the key of the list that the object only wraps. In a thesaurus, every key has a list."""
    lists = [key for key, member in value.items() if isinstance(member, list) and member]
    if _is_sketch_engine(value) or (len(lists) == len(value) and not set(lists) <= set(_WRAPPERS)):
        return None
    if any(isinstance(member, list) for member in value.values()) and _names_a_headword(value):
        return None
    return next((key for key in _WRAPPERS if key in lists), None)


def _records_layout(
    file_set: FileSet, file: File, records: Iterator[Record], kind: Kind | None
) -> Layout | None:
    if (first := next(records, None)) is None:
        return None
    records, value = chain([first], records), first[1]
    if isinstance(value, dict):
        if _is_sketch_engine(value):
            corpora = _corpora(value)
            rows = _sketch_engine_rows(file_set, file, records, corpora)
            stated = _sketch_engine_kind(value)
            layout = mapped("Sketch Engine JSON", file.name, rows, file.unit, stated, EXPORT_TOP_ROWS)
            layout.corpora = corpora
            return layout
        nested = _Nested(file.name)
        if len(value) <= COLUMNS and (items := _list_key(value)) and _names_a_headword(value):
            listing = table_layout(file_set, nested.table(records, value, items, file.unit), kind)
            return listing and replace(listing, format=_BY_HEADWORD, unordered=nested.unordered)
        if _is_nested(value) and not file_set.options.columns:
            layout = mapped(_BY_HEADWORD, file.name, nested.rows(records), file.unit)
            return replace(layout, unordered=nested.unordered, by_shape=WORD_ROLES)
    elif isinstance(value, list) and any(isinstance(member, list | dict) for member in value[:1]):
        raise not_read(file.name, "its lists have no headwords")
    table = table_layout(file_set, file_set.records_grid(file, records), kind)
    if table and table.format == "Table":
        table.format = "JATE" if "string" in table.grid.header else "JSON records"
    return table


def _is_sketch_engine(value: dict[str, Any]) -> bool:
    failed = isinstance(value.get("error"), str) and not is_number(value["error"]) and "score" not in value
    return failed or "Gramrels" in value or ("Words" in value and isinstance(value.get("lemma"), str))


def _sketch_engine_kind(response: dict[str, Any]) -> Kind:
    unstructured = any("gramrel" in word for word in objects(response.get("Words")))
    return Kind.SKETCH if "Gramrels" in response or unstructured else Kind.THESAURUS


def _corpora(response: dict[str, Any]) -> list[str]:
    """Return the corpus that a response names. `request` can hold account details, and is never read."""
    return [name] if (name := cell(response.get("corp_full_name"))) else []


def _sketch_engine_rows(
    file_set: FileSet, file: File, records: Iterable[Record], corpora: list[str]
) -> Iterator[Row]:
    for number, response in records:
        if not isinstance(response, dict):
            raise InputError(
                f"{file.name}, record {number}: this is not a Sketch Engine response. Remove it."
            )
        if error := cell(response.get("error")):
            if file.syntax == "json" and number == 1:
                raise FailedExportError(error)
            file_set.skip_line(file.name, number, str(FailedExportError(error)))
        corpora += _corpora(response)
        headword, pos = cell(response.get("lemma")), cell(response.get("lpos"))
        for relation, words in _collocates(response):
            for word in words:
                get = word.get
                name, frequency = get("gramrel") or relation, get("count") or get("freq", "")
                cells = [headword, pos, name, get("word", ""), get("score", ""), frequency, get("cm", "")]
                yield number, cells if _TEXT.issuperset(map(type, cells)) else list(map(cell, cells))


def _collocates(response: dict[str, Any]) -> Iterator[tuple[Any, list[dict[str, Any]]]]:
    """Yield each relation's name, and its words."""
    yield "", objects(response.get("Words"))
    for relation in objects(response.get("Gramrels")):
        words, is_group = objects(relation.get("Words")), relation.get("score") == ""
        own = [word for word in words if "Words" not in word and not (is_group and "name" in word)]
        yield relation.get("name"), own
        # A group lists relations, which have collocates only if it was expanded.
        yield from ((word.get("name"), objects(word["Words"])) for word in words if "Words" in word)


def _names_a_headword(record: dict[str, Any]) -> bool:
    keys = [key for key, value in record.items() if isinstance(value, str) and not is_number(value)]
    return bool(NAMES.columns(keys, "headword"))


def _list_key(record: dict[str, Any]) -> str:
    """Return the key of the items in a record such as {"word": "phone", "neighbours": [...]}, or ""."""
    keys = [key for key, value in record.items() if isinstance(value, list | dict)]
    found = next((keys[column] for column in NAMES.columns(keys, "item")), "")
    return "" if found.lower() in ("words", "token", "type", "lemma") else found


def _is_nested(record: dict[str, Any]) -> bool:
    values = [value for value in record.values() if value is not None]
    scores = all(isinstance(value, str) and is_number(value) for value in values)
    if scores and NAMES.find(list(record)[:20], "item") is not None and len(record) < 6:
        return not all(key in NAMES for key in record)
    return bool(values) and (scores or all(isinstance(value, list | dict) for value in values))


class _Nested:
    """{headword: items} or {headword: {relation: items}}. Items are words, pairs, records or an object."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.unordered = False
        self._keys: dict[tuple[str, ...], list[str | None]] = {}

    def rows(self, records: Iterable[Record]) -> Iterator[Row]:
        for number, record in self._objects(records):
            for headword, relation, items in self._lists(record):
                for cells in self._entries(headword, items):
                    yield number, [headword, "", relation, *cells]

    def table(self, records: Iterable[Record], first: dict[str, Any], items: str, unit: str) -> Grid:
        """Make a table of records such as {"word": "phone", "neighbours": [...]}, with a row for each item."""
        keys = [key for key in first if key != items]

        def rows() -> Iterator[Row]:
            for number, record in self._objects(records):
                own = [value if isinstance(value, str) else "" for value in map(record.get, keys)]
                yield from ((number, own + cells) for cells in self._entries(items, record.get(items)))

        return Grid(self.name, rows(), [*keys, "item", "score", "frequency"], unit=unit)

    def _objects(self, records: Iterable[Record]) -> Iterator[Record]:
        for number, record in records:
            if not isinstance(record, dict):
                raise self.unlike(f"record {number}")
            yield number, record

    def _lists(self, record: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
        for word, value in (record if _holds_containers(record) else {"": record}).items():
            if not isinstance(value, dict) or not _holds_containers(value):
                yield word, "", value
            elif _is_parallel(value):
                raise not_read(self.name, f"“{word[:40]}” holds lists that run side by side")
            else:
                yield from ((word, relation, listed) for relation, listed in value.items())

    def _entries(self, headword: str, items: Any) -> Iterator[list[str]]:
        if isinstance(items, dict):
            self.unordered = True
            items = [[word, score] for word, score in items.items()]
        if not isinstance(items, list | None):
            raise self.unlike(f"“{headword[:40]}”")
        for entry in _item_first(items or []):
            if type(entry) is list and len(entry) == 2 and type(entry[0]) is type(entry[1]) is str:
                yield entry
                continue
            listed = self._fields(entry) if isinstance(entry, dict) else entry
            values = listed if isinstance(listed, list) else [listed]
            if any(isinstance(value, list | dict) for value in values[:2]):
                raise self.unlike(f"“{headword[:40]}”")
            yield list(map(cell, values[:3]))

    def _fields(self, entry: dict[str, Any]) -> list[Any]:
        keys = tuple(entry)
        if keys not in self._keys:
            columns = [NAMES.find(keys, role) for role in ("item", "score", "frequency")]
            self._keys[keys] = [None if column is None else keys[column] for column in columns]
            others = [key for key in keys if key not in self._keys[keys]]
            if columns[0] is None or others:
                raise not_read(self.name, f"its entries have the keys {', '.join(keys)[:80]}")
        return [None if key is None else entry[key] for key in self._keys[keys]]

    def unlike(self, what: str) -> InputError:
        return InputError(
            f"{self.name}: {what} is not a list of items. "
            'Write each headword as in {"phone": [["radio", 0.4], ["laptop", 0.3]]}.'
        )


def _item_first(entries: list[Any]) -> list[Any]:
    """Turn round the pairs of a list that has its scores first."""
    if not entries or type(entries[0]) is not list or not is_number(cell(entries[0][:1])):
        return entries
    if not all(type(entry) is list and len(entry) == 2 for entry in entries):
        return entries
    firsts, seconds = (list(map(cell, column)) for column in zip(*entries, strict=True))
    has_words = not all(is_number(text) or is_missing(text) for text in seconds)
    return [entry[::-1] for entry in entries] if has_words and all(map(is_number, firsts)) else entries


def _holds_containers(value: dict[str, Any]) -> bool:
    return any(isinstance(member, list | dict) for member in value.values())


def _is_parallel(lists: dict[str, Any]) -> bool:
    """Tell whether a list of bare numbers is as long as another, as in {"words": [...], "scores": [...]}."""
    members = [member for member in lists.values() if isinstance(member, list) and member]
    lengths = Counter(map(len, members))
    return any(
        lengths[len(member)] > 1
        and len(member) > 1
        and all(type(each) is str and is_number(each) for each in member)
        for member in members
    )
