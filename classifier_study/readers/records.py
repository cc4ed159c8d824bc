"""A study's JSON as a table: records, objects keyed by id, and the exports of labelling tools."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from classifier_study.readers.columns import DOCUMENT_ROLES, NAMES
from classifier_study.readers.labels import joined_classes
from classifier_study.readers.prodigy import is_task, task_data, task_judgments
from evalsite.core.errors import InputError
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.json_values import Record, by_rows, cell, objects

TOOLS = ("doccano", "Label Studio", "Prodigy")
_HELD = 2_000
_LABEL_LISTS = ("label", "labels", "cats")


def json_grid(file_set: FileSet, file: File, *, labels: bool) -> tuple[Grid, str]:
    """Return the table and the name of its format. With `labels`, it has a row for each label."""
    records = (
        file.json_lines()
        if file.syntax == "json lines"
        else enumerate(_listed(file, by_rows(file.json(), NAMES), labels=labels), 1)
    )
    first = next(records, (1, None))
    records, value, format = chain([first], records), first[1], "JSON records"
    tasks = ((number, task) for number, task in records if isinstance(task, dict))
    rows: Iterator[Record] = records
    if is_task(value):
        format, rows = "Prodigy", _prodigy(file_set, file, tasks, labels=labels)
    elif isinstance(value, dict) and isinstance(value.get("data"), dict):
        format = "Label Studio"
        rows = (
            _annotations(file_set, file, list(tasks)) if labels else ((n, _data(task)) for n, task in tasks)
        )
    elif isinstance(value, dict) and any(isinstance(value.get(key), list) for key in _LABEL_LISTS):
        format, rows = "doccano", _doccano(file, records, labels=labels)
    elif labels and isinstance(value, dict) and _has_labels_in_lists(value):
        raise _not_read(file)
    if labels and not (file_set.options.columns or file_set.options.ignore):
        rows = ((number, _without_long_texts(record)) for number, record in rows)
    return file_set.records_grid(file, rows, whole=labels), format


def _without_long_texts(record: Any) -> Any:
    """Cut the texts of a record that has an id. Every record of labels is held, since any may add a column."""
    if not isinstance(record, dict):
        return record
    long = {key: it[:_HELD] for key, it in record.items() if type(it) is str and len(it) > _HELD}
    has_id = long and NAMES.find([key for key in record if key not in long], "doc_id") is not None
    return record | long if has_id else record


def _has_labels_in_lists(record: dict[str, Any]) -> bool:
    lists = [key for key, member in record.items() if isinstance(member, list)]
    has_own = NAMES.find([key for key in record if key not in lists], "label") is not None
    return not has_own and (len(lists) > 1 or NAMES.find(lists, "label") is not None)


def _not_read(file: File) -> InputError:
    return InputError(
        f"{file.name} keeps its labels in nested lists or objects, and that layout is not read. Save a table or "
        "JSON Lines with a row for each judgment: topic, doc_id, assessor and label."
    )


def _prodigy(file_set: FileSet, file: File, tasks: Iterable[Record], *, labels: bool) -> Iterator[Record]:
    for number, task in tasks:
        fields = {key: value for key, value in task_data(task).items() if _is_about_the_document(key)}
        for judgment in task_judgments(file_set, file, number, task) if labels else [{}]:
            yield number, fields | judgment


def _is_about_the_document(key: str) -> bool:
    return any(NAMES.find([key], role) is not None for role in DOCUMENT_ROLES)


def _listed(file: File, value: Any, *, labels: bool) -> Iterable[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if NAMES.find(list(value)[:50], "doc_id") is not None or "text" in value:
        return [value]
    lists = [member for member in value.values() if isinstance(member, list)]
    if len(lists) == 1 and all(isinstance(member, dict) for member in lists[0]):
        return lists[0]
    if labels:  # {topic: {document: grade}}, as pytrec_eval and ranx keep qrels.
        graded = [(topic, grades) for topic, grades in value.items() if isinstance(grades, dict)]
        if lists or any(isinstance(label, list | dict) for _, grades in graded for label in grades.values()):
            raise _not_read(file)
        return [
            {"topic": topic, "doc_id": doc_id, "label": label}
            for topic, grades in graded
            for doc_id, label in grades.items()
        ]
    return [
        {**(text if isinstance(text, dict) else {"text": text}), "doc_id": doc_id}
        for doc_id, text in value.items()
    ]


def _doccano(file: File, records: Iterator[Record], *, labels: bool) -> Iterator[Record]:
    for number, record in records:
        if not isinstance(record, dict):
            yield number, record
            continue
        meta = record.get("meta") or record.get("metadata")
        flat = {**record, **meta} if isinstance(meta, dict) else record
        given = next((record[key] for key in _LABEL_LISTS if key in record), None)
        # Grades side by side are several assessors' or documents', not the classes of one.
        if (
            labels
            and isinstance(given, list)
            and len(given) > 1
            and all(is_number(cell(each)) for each in given)
        ):
            raise _not_read(file)
        spans = isinstance(given, list) and any(isinstance(each, list | dict) for each in given)
        fields = {key: value for key, value in flat.items() if key not in _LABEL_LISTS}
        yield number, {**fields, "label": "" if spans else joined_classes(given)}


def _data(task: dict[str, Any]) -> dict[str, Any]:
    data = task.get("data")
    fields = data if isinstance(data, dict) else {}
    return {"id": task.get("id"), **fields}


def _annotations(file_set: FileSet, file: File, tasks: list[Record]) -> Iterator[Record]:
    """Yield a record for each answer in Label Studio's tasks. If the form asked several questions, each is a topic."""
    rows = []
    for number, task in tasks:
        fields = {key: value for key, value in _data(task).items() if not _clashes(key)}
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


def _clashes(key: str) -> bool:
    """Tell whether an imported field would pass for the annotation's own label or assessor."""
    return any(NAMES.find([key], role) is not None for role in ("label", "assessor"))


def _answers(annotation: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for result in objects(annotation.get("result")):
        value = result.get("value")
        # An answer about a span is not about the document.
        if isinstance(value, dict) and "start" not in value:
            given = value.get("choices") or value.get("rating") or value.get("number")
            if label := joined_classes(given):
                yield cell(result.get("from_name")), label


def _annotator(user: Any) -> str:
    return cell(user.get("email") or user.get("id")) if isinstance(user, dict) else cell(user)
