"""Mechanical Turk's batch results: a row an assignment, the task under "Input." and the reply under "Answer."."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from classifier_study.method.design.judgments import CLASS_MARK
from classifier_study.readers.columns import NAMES
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.json_values import cell


def map_batch_results(file_set: FileSet, grid: Grid, *, labels: bool) -> None:
    """Give the roles if these are batch results. With `labels`, drop rejected work and write answers as labels."""
    keys, inputs, answers = grid.keys, _under(grid, "input"), _under(grid, "answer")
    if not answers or not {"hitid", "workerid"} <= set(keys):
        return
    named = {role: NAMES.columns(role, inputs) for role in ("topic", "title", "doc_id", "text")}
    if len(inputs) == 1 and not any(named.values()):
        named["text"] = list(inputs)
    preset = {role: columns for role, columns in (named | {"label": [*answers]}).items() if len(columns) == 1}
    if not preset.keys() & {"doc_id", "text"}:
        preset["doc_id"] = [keys.index("hitid")]
    others = [column for column in range(grid.breadth) if column not in answers]
    grid.format, grid.preset = (
        "MTurk batch results",
        preset | {"assessor": [keys.index("workerid")], "": others},
    )

    def tidy(line: int, cells: list[str]) -> Iterator[list[str]]:
        own = dict(zip(keys, map(str.strip, cells), strict=False))
        if cells == grid.header:
            return
        if own.get("assignmentstatus", "").lower() == "rejected" or own.get("reject"):
            file_set.skip(grid.name, "the assignment was rejected", line)
        else:
            yield [_label(text) if column in answers else text for column, text in enumerate(cells)]

    if labels:
        grid.edit(tidy)


def _under(grid: Grid, prefix: str) -> dict[int, str]:
    """Return the columns whose header has a prefix, with the rest of it."""
    headers = enumerate(grid.header)
    return {
        c: it[len(prefix) + 1 :] for c, it in headers if it.lower().startswith((f"{prefix}.", f"{prefix}_"))
    }


def _label(answer: str) -> str:
    """Write an answer as one label. Choices come parted by bars or, from a form of crowd elements, as JSON."""
    if answer.startswith("[{"):
        with suppress(ValueError, RecursionError, AttributeError):
            [form] = json.loads(answer, parse_int=str, parse_float=str)
            [reply] = form.values()
            return CLASS_MARK.join(sorted(_chosen(reply))) or "none" * isinstance(reply, dict)
        return answer
    if answer == "{}":  # A field that was left empty.
        return ""
    return CLASS_MARK.join(sorted(part.strip() for part in answer.split("|")))


def _chosen(reply: Any) -> Iterator[str]:
    if isinstance(reply, dict):
        for key, value in reply.items():
            yield from [key] * value if isinstance(value, bool) else _chosen(value)
    else:
        yield from cell(reply).splitlines()
