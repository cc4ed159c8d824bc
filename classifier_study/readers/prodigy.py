"""Prodigy's tasks, as `db-out` writes them. Each has an `answer`: accept, reject or ignore."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from classifier_study.readers.columns import DOCUMENT_ROLES, NAMES
from classifier_study.readers.labels import joined_classes
from classifier_study.readers.origins import ONLY_TOPIC
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.json_values import cell
from evalsite.core.reading.records import Record

_UNNAMED_SESSION = re.compile(r"(.*-)?\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")


def is_task(value: Any) -> bool:
    return (
        isinstance(value, dict) and "answer" in value and bool({"_input_hash", "_task_hash"} & value.keys())
    )


def task_records(file_set: FileSet, file: File, tasks: Iterable[Record], *, labels: bool) -> Iterator[Record]:
    """Yield each task's text, any id beside it or under `meta` and, with `labels`, its judgment."""
    for number, task in tasks:
        meta = task["meta"] if isinstance(task.get("meta"), dict) else {}
        given = meta | {key: value for key, value in task.items() if not key.startswith("_")}
        fields = {key: given[key] for key in given if any(NAMES.has(role, key) for role in DOCUMENT_ROLES)}
        for judgment in _judgments(file_set, file, number, task) if labels else [{}]:
            yield number, fields | judgment


def _judgments(file_set: FileSet, file: File, number: int, task: dict[str, Any]) -> Iterator[dict[str, str]]:
    """Yield a task's judgment. A yes-or-no task asks about its `label`, which is therefore the topic."""
    answer, is_choice = cell(task.get("answer")), "options" in task or "accept" in task
    session = cell(task.get("_annotator_id") or task.get("_session_id"))
    assessor = "/".join(file.path) if not session or _UNNAMED_SESSION.fullmatch(session) else session
    if answer not in ("accept", "reject") or (is_choice and answer == "reject"):
        file_set.skip(file.name, f"the task was not judged (its answer is “{answer[:20]}”)", number)
    elif "spans" in task and not is_choice and "label" not in task:
        file_set.skip(file.name, "the answer is about spans, not the whole document", number)
    else:
        label = (joined_classes(task.get("accept")) or "none") if is_choice else answer
        yield {"topic": cell(task.get("label")) or ONLY_TOPIC, "assessor": assessor, "label": label}
