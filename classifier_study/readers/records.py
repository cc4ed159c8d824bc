"""A study's JSON as a table: records, objects keyed by id, and the exports of labelling tools."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from classifier_study.readers.columns import NAMES
from classifier_study.readers.labels import joined_classes
from classifier_study.readers.prodigy import is_task, task_records
from evalsite.core.errors import InputError
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.json_values import cell, objects
from evalsite.core.reading.records import Record, records_grid

_LABEL_LISTS = ("label", "labels", "cats")


def json_grid(file_set: FileSet, file: File, *, labels: bool) -> Grid:
    """Return the table of a file's records. With `labels`, it has a row for each label."""
    records = file.records(NAMES, lambda value: _members(file, value, labels=labels))
    first = next(records, (1, None))
    records = chain([first], records)
    fields, tool = first[1] if isinstance(first[1], dict) else {}, ""
    tasks = ((number, task) for number, task in records if isinstance(task, dict))
    lists = [key for key, member in fields.items() if isinstance(member, list)]
    has_label = NAMES.has("label", *fields.keys() - lists)
    if is_task(fields):
        tool, rows = "Prodigy", task_records(file_set, file, tasks, labels=labels)
    elif isinstance(fields.get("data"), dict):
        tool = "Label Studio"
        rows = _annotations(file_set, file, tasks) if labels else ((n, _data(task)) for n, task in tasks)
    elif set(lists).intersection(_LABEL_LISTS):
        tool, rows = "doccano", ((number, _doccano(file, task, labels=labels)) for number, task in tasks)
    elif labels and not has_label and (lists[1:] or NAMES.has("label", *lists)):
        raise _not_read(file)
    # In a wide table any record may add an assessor, and a list of documents is held whole anyway.
    whole = not (tool or has_label) if labels else file.unit == "record"
    grid = records_grid(file_set, file.name, file.unit, rows if tool else records, whole=whole)
    if tool:
        grid.format, grid.preset = tool, {"label": [c for c, key in enumerate(grid.header) if key == "label"]}
    return grid


def _not_read(file: File) -> InputError:
    return InputError(
        f"{file.name} keeps its labels in nested lists or objects, and that layout is not read. Save a table or "
        "JSON Lines with a row for each judgment: topic, doc_id, assessor and label."
    )


def _members(file: File, value: dict[str, Any], *, labels: bool) -> list[Any]:
    """Return the records in a file's one object: itself, the list that it wraps, or one for each id."""
    if NAMES.has("doc_id", *list(value)[:50]) or "text" in value:
        return [value]
    lists = [member for member in value.values() if isinstance(member, list)]
    if len(lists) == 1 and objects(lists[0]) == lists[0]:
        return lists[0]
    fields = (key for member in objects(list(value.values())[:1]) for key in list(member)[:50])
    if not labels or any(NAMES.has("text", key) or NAMES.has("label", key) for key in fields):
        return [(it if isinstance(it, dict) else {"text": it}) | {"doc_id": key} for key, it in value.items()]
    # {topic: {document: grade}}, as pytrec_eval and ranx keep qrels.
    graded = [(topic, *pair) for topic, own in value.items() if isinstance(own, dict) for pair in own.items()]
    if lists or any(isinstance(label, list | dict) for *_, label in graded):
        raise _not_read(file)
    return [{"topic": topic, "doc_id": doc_id, "label": label} for topic, doc_id, label in graded]


def _doccano(file: File, record: dict[str, Any], *, labels: bool) -> dict[str, Any]:
    given = next((record[key] for key in _LABEL_LISTS if key in record), None)
    # Lists within it are spans. Grades side by side are several assessors' or documents', not classes.
    classes = [it for it in (given if isinstance(given, list) else [given]) if not isinstance(it, list)]
    if labels and len(classes) > 1 and all(is_number(cell(it)) for it in classes):
        raise _not_read(file)
    for meta in objects([record.get("meta") or record.get("metadata")]):
        record = record | meta
    fields = {key: value for key, value in record.items() if key not in _LABEL_LISTS}
    return fields | {"label": joined_classes(classes)}


def _data(task: dict[str, Any]) -> dict[str, Any]:
    return {"id": task.get("id"), **(task["data"] if isinstance(task.get("data"), dict) else {})}


def _annotations(file_set: FileSet, file: File, tasks: Iterable[Record]) -> Iterator[Record]:
    """Yield a record for each answer in Label Studio's tasks. If the form asked several questions, each is a topic."""
    rows = []
    for number, task in tasks:
        data = _data(task)  # An imported field must not pass for the annotation's own label or assessor.
        data = {key: data[key] for key in data if not (NAMES.has("label", key) or NAMES.has("assessor", key))}
        for annotation in objects(task.get("annotations") or task.get("completions")) or [{}]:
            if not (answers := [] if annotation.get("was_cancelled") else list(_answers(annotation))):
                file_set.skip(file.name, "the task was skipped, or has no annotation", number)
            user = annotation.get("completed_by")
            name = cell(user.get("email") or user.get("id") if isinstance(user, dict) else user)
            fields = data | {"assessor": name or "/".join(file.path)}
            rows += [(number, question, fields | {"label": label}) for question, label in answers]
    several = len({question for _, question, _ in rows}) > 1
    for number, question, row in rows:
        if several:
            topics = [cell(row.pop(key)) for key in list(row) if NAMES.has("topic", key)]
            row["topic"] = " ".join([*topics[:1], question])
        yield number, row


def _answers(annotation: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for result in objects(annotation.get("result")):
        value = result.get("value")
        # An answer about a span is not about the document.
        if isinstance(value, dict) and "start" not in value:
            given = value.get("choices") or value.get("rating") or value.get("number")
            if label := joined_classes(given):
                yield cell(result.get("from_name")), label
