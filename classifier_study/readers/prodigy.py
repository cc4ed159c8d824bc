"""Prodigy's tasks, as `db-out` writes them. Each has an `answer`: accept, reject or ignore."""

import re
from collections.abc import Iterator
from typing import Any

from classifier_study.readers.labels import joined_classes
from classifier_study.readers.origins import ONLY_TOPIC
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.json_values import cell

_UNNAMED_SESSION = re.compile(r"(.*-)?\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")


def is_task(value: Any) -> bool:
    return (
        isinstance(value, dict) and "answer" in value and bool({"_input_hash", "_task_hash"} & value.keys())
    )


def task_data(task: dict[str, Any]) -> dict[str, Any]:
    """Return what was imported: the text, and any id beside it or under `meta`."""
    meta = task.get("meta")
    own = {key: value for key, value in task.items() if not key.startswith("_") and key != "answer"}
    return {**(meta if isinstance(meta, dict) else {}), **own}


def task_judgments(
    file_set: FileSet, file: File, number: int, task: dict[str, Any]
) -> Iterator[dict[str, str]]:
    """Yield a task's judgment. A yes-or-no task asks about its `label`, which is therefore the topic."""
    answer, is_choice = cell(task.get("answer")), "options" in task or "accept" in task
    session = cell(task.get("_annotator_id") or task.get("_session_id"))
    assessor = "/".join(file.path) if not session or _UNNAMED_SESSION.fullmatch(session) else session
    if answer not in ("accept", "reject") or (is_choice and answer == "reject"):
        file_set.skip_line(file.name, number, f"the task was not judged (its answer is “{answer[:20]}”)")
    elif "spans" in task and not is_choice and "label" not in task:
        file_set.skip_line(file.name, number, "the answer is about spans, not the whole document")
    else:
        label = (joined_classes(task.get("accept")) or "none") if is_choice else answer
        yield {"topic": cell(task.get("label")) or ONLY_TOPIC, "assessor": assessor, "label": label}
