"""JSON outputs: Sketch Engine's API, lists of records such as JATE's, and lists nested under headwords."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from comparisons.method.output import Kind
from comparisons.readers.columns import NAMES
from comparisons.readers.layout import EXPORT_TOP_ROWS, Layout, failed_export, mapped
from comparisons.readers.leftovers import not_read, refuse_leftovers
from comparisons.readers.nested import is_score, list_entries
from comparisons.readers.tables import table_layout
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Row
from evalsite.core.reading.json_values import cell, objects
from evalsite.core.reading.records import Record, records_grid

_TERM_WRAPPERS = ("terms", "keywords", "Items")
_WRAPPERS = (*_TERM_WRAPPERS, "items", "data", "results", "rows", "records")


def json_layout(file_set: FileSet, file: File, kind: Kind | None) -> Layout | None:
    term_lists: list[dict[str, Any]] = []

    def unwrap(value: dict[str, Any]) -> list[Any]:
        if (key := _wrapper(value)) in _TERM_WRAPPERS:
            term_lists.append(value)
        return value[key] if key else [value]

    records = file.records(NAMES, unwrap)
    first = next(records, None)
    layout = first and _layout(file_set, file, first[1], chain([first], records), kind)
    if layout and term_lists and not layout.grid.sample("headword"):
        layout.kinds, layout.corpora = [Kind.TERMS], _corpora(term_lists[0])
    return layout


def _wrapper(value: dict[str, Any]) -> str | None:
    """Return the key of the list that the object only wraps. In a thesaurus, every key has a list."""
    lists = {key for key, member in value.items() if isinstance(member, list) and member}
    if NAMES.has("headword", *_texts(value)) or (len(lists) == len(value) and not lists.issubset(_WRAPPERS)):
        return None
    return next((key for key in _WRAPPERS if key in lists), None)


def _layout(
    file_set: FileSet, file: File, first: Any, records: Iterable[Record], kind: Kind | None
) -> Layout | None:
    """Lay out some records by the look of the `first`."""
    if isinstance(first, list) and any(map(_is_list, first)):
        raise not_read(file.name, "its lists have no headwords")
    fields = first if isinstance(first, dict) else {}
    failed = type(fields.get("error")) is str and "score" not in fields
    if failed or "Gramrels" in fields or ("Words" in fields and isinstance(fields.get("lemma"), str)):
        corpora: list[str] = []
        rows = _sketch_engine_rows(file_set, file, _objects(file, records), corpora)
        grid = mapped("Sketch Engine JSON", file, rows, EXPORT_TOP_ROWS)
        return Layout(grid, [Kind.SKETCH if grid.sample("relation") else Kind.THESAURUS], corpora=corpora)
    if _is_nested(fields) and not file_set.options.columns:
        grid = mapped("JSON lists by headword", file, _nested_rows(file, _objects(file, records)))
        refuse_leftovers(grid)
        return Layout(grid, unordered=any(isinstance(it, dict) for _, it in islice(_lists(fields), 20)))
    # A record such as {"word": "river", "neighbours": [...]} is a row whose list is printed in a cell.
    if NAMES.has("item", *(key for key in fields if _is_list(fields[key]))):
        records = ((number, {key: _printed(it[key]) for key in it}) for number, it in _objects(file, records))
    grid = records_grid(file_set, file.name, file.unit, records, whole=False)
    grid.format = "JATE" if "string" in grid.header else grid.format
    return table_layout(file_set, grid, kind)


def _is_list(value: Any) -> bool:
    return isinstance(value, list | dict)


def _printed(value: Any) -> str:
    return repr(value) if value and _is_list(value) else cell(value)


def _objects(file: File, records: Iterable[Record]) -> Iterator[Record]:
    for number, record in records:
        if not isinstance(record, dict):
            raise not_read(file.name, f"{file.unit} {number} is not like the other records")
        yield number, record


def _is_nested(record: dict[str, Any]) -> bool:
    """Tell whether a record holds nothing but lists, or nothing but numbers under keys that are not all headers."""
    values = [value for value in record.values() if value is not None]
    if all(value and is_score(value) for value in values):
        return not all(key in NAMES for key in record) and not NAMES.has("item", *_texts(record))
    # A few words may have a remark in place of their list. That is refused by name.
    return 2 * sum(map(_is_list, values)) > len(values) and not NAMES.has("headword", *_texts(record))


def _texts(record: dict[str, Any]) -> list[str]:
    """Return the keys whose values are strings."""
    return [key for key, value in record.items() if type(value) is str]


def _lists(value: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Yield each list in {headword: list} or {headword: {relation: list}}, after its headword and relation."""
    if isinstance(value, dict) and len(keys) < 2 and any(map(_is_list, value.values())):
        for key, member in value.items():
            yield from _lists(member or [], (*keys, key))
    else:
        yield (*keys, "", "")[:2], value


def _nested_rows(file: File, records: Iterable[Record]) -> Iterator[Row]:
    for number, record in records:
        for (headword, relation), listed in _lists(record):
            for entry in list_entries(file.name, listed):
                yield number, [headword, "", relation, *entry]


def _corpora(response: dict[str, Any]) -> list[str]:
    """Return the corpus that a response names. `request` can hold account details, and is never read."""
    return [name] if (name := cell(response.get("corp_full_name"))) else []


def _sketch_engine_rows(
    file_set: FileSet, file: File, responses: Iterable[Record], corpora: list[str]
) -> Iterator[Row]:
    for number, response in responses:
        if error := cell(response.get("error")):
            file_set.skip(file.name, failed_export(error), number if file.unit == "line" else None)
        corpora += _corpora(response)
        headword, pos = response.get("lemma"), response.get("lpos")
        for relation, words in _collocates(response):
            for get in (word.get for word in words):
                name, frequency = get("gramrel") or relation, get("count") or get("freq")
                yield (
                    number,
                    list(map(cell, [headword, pos, name, get("word"), get("score"), frequency, get("cm")])),
                )


def _collocates(response: dict[str, Any]) -> Iterator[tuple[Any, list[dict[str, Any]]]]:
    """Yield each relation's name, and its words."""
    yield "", objects(response.get("Words"))
    for relation in objects(response.get("Gramrels")):
        words, is_group = objects(relation.get("Words")), relation.get("score") == ""
        own = [word for word in words if "Words" not in word and not (is_group and "name" in word)]
        yield relation.get("name"), own
        # A group lists relations, which have collocates only if it was expanded.
        yield from ((word.get("name"), objects(word["Words"])) for word in words if "Words" in word)
