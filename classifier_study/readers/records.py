"""A study's JSON as a table: records, Label Studio's tasks, doccano's lines, and objects keyed by id."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from classifier_study.readers.columns import NAMES
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.json_values import Record, by_rows, cell, objects

_LABEL_LISTS = ("label", "labels", "cats")


def json_grid(file_set: FileSet, file: File, *, labels: bool) -> tuple[Grid, str]:
    """The table and the name of its format. With `labels`, it has a row for each label, not each document."""
    records = (
        file.json_lines()
        if file.syntax == "json lines"
        else enumerate(_listed(by_rows(file.json(), NAMES), labels=labels), 1)
    )
    first = next(records, (1, None))
    records, value, format = chain([first], records), first[1], "JSON records"
    if isinstance(value, dict) and isinstance(value.get("data"), dict):
        format = "Label Studio"
        tasks = ((number, task) for number, task in records if isinstance(task, dict))
        records = (
            _annotations(file_set, file, list(tasks)) if labels else ((n, _data(task)) for n, task in tasks)
        )
    elif isinstance(value, dict) and any(isinstance(value.get(key), list) for key in _LABEL_LISTS):
        format, records = "doccano", _doccano(records, labels=labels)
    return file_set.records_grid(file, records, whole=labels), format


def _listed(value: Any, *, labels: bool) -> Iterable[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if NAMES.find(list(value)[:50], "doc_id") is not None or "text" in value:
        return [value]
    lists = [member for member in value.values() if isinstance(member, list)]
    if len(lists) == 1 and all(isinstance(member, dict) for member in lists[0]):
        return lists[0]
    if labels:  # {topic: {document: grade}}, as pytrec_eval and ranx keep qrels.
        graded = ((topic, grades) for topic, grades in value.items() if isinstance(grades, dict))
        return [
            {"topic": topic, "doc_id": doc_id, "label": label}
            for topic, grades in graded
            for doc_id, label in grades.items()
        ]
    return [
        {**(text if isinstance(text, dict) else {"text": text}), "doc_id": doc_id}
        for doc_id, text in value.items()
    ]


def _doccano(records: Iterator[Record], *, labels: bool) -> Iterator[Record]:
    for number, record in records:
        if not isinstance(record, dict):
            yield number, record
            continue
        meta = record.get("meta") or record.get("metadata")
        flat = {**record, **meta} if isinstance(meta, dict) else record
        given = next((record[key] for key in _LABEL_LISTS if key in record), None)
        for label in (given or [""]) if labels and isinstance(given, list) else [given]:
            yield number, {**flat, "label": label if isinstance(label, str | bool) else ""}


def _data(task: dict[str, Any]) -> dict[str, Any]:
    data = task.get("data")
    fields = data if isinstance(data, dict) else {}
    return {"id": task.get("id"), **fields}


def _annotations(file_set: FileSet, file: File, tasks: list[Record]) -> Iterator[Record]:
    """If the form asked several questions, each is a topic."""
    rows = []
    for number, task in tasks:
        fields = {key: value for key, value in _data(task).items() if not _is_ours(key)}
        annotations = objects(task.get("annotations") or task.get("completions"))
        for annotation in annotations:
            answers = [] if annotation.get("was_cancelled") else list(_answers(annotation))
            if not answers:
                file_set.skip_line(
                    file.name, number, f"task {cell(task.get('id'))} was skipped by an annotator"
                )
            assessor = _annotator(annotation.get("completed_by")) or "/".join(file.path)
            rows += [
                (number, question, {**fields, "assessor": assessor, "label": label})
                for question, label in answers
            ]
        if not annotations:
            file_set.skip_line(file.name, number, f"task {cell(task.get('id'))} has no annotation")
    several = len({question for _, question, _ in rows}) > 1
    for number, question, row in rows:
        if several:
            keys = list(row)
            column = NAMES.find(keys, "topic")
            row["topic"] = question if column is None else f"{cell(row[keys[column]])} {question}"
        yield number, row


def _is_ours(key: str) -> bool:
    """Imported data may have a label or an assessor of its own, which is not the annotation's."""
    return any(NAMES.find([key], role) is not None for role in ("label", "assessor"))


def _answers(annotation: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for result in objects(annotation.get("result")):
        value = result.get("value")
        # An answer about a span is not about the document.
        if isinstance(value, dict) and "start" not in value:
            given = value.get("choices") or value.get("rating") or value.get("number")
            for label in given if isinstance(given, list) else [given]:
                if cell(label):
                    yield cell(result.get("from_name")), cell(label)


def _annotator(user: Any) -> str:
    return cell(user.get("email") or user.get("id")) if isinstance(user, dict) else cell(user)
