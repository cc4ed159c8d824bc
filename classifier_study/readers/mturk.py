"""Mechanical Turk's batch results: a row an assignment, the task under "Input." and the reply under "Answer."."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from classifier_study.method.design.judgments import CLASS_MARK
from classifier_study.readers.columns import NAMES, has_names
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Row
from evalsite.core.reading.header import header_keys
from evalsite.core.reading.json_values import cell

FORMAT = "MTurk batch results"
_INPUT_ROLES = ("topic", "doc_id", "title", "text")


def is_batch_results(grid: Grid) -> bool:
    return has_names(grid, "hitid", "workerid") and bool(_under(grid, "answer"))


def _under(grid: Grid, prefix: str) -> list[int]:
    return [
        n for n, header in enumerate(grid.header) if header.lower().startswith((f"{prefix}.", f"{prefix}_"))
    ]


def plain_header(grid: Grid) -> list[str]:
    """Return the header under the plain names, with a blank for every column that can have no role."""
    inputs, keys = _under(grid, "input"), [header_keys(header)[0] for header in grid.header]
    names = [header[len("Input.") :] if n in inputs else "" for n, header in enumerate(grid.header)]
    names = [name if any(NAMES.find([name], role) == 0 for role in _INPUT_ROLES) else "" for name in names]
    if len(inputs) == 1 and not any(names):
        names[inputs[0]] = "text"
    if not any(NAMES.find(names, role) is not None for role in ("doc_id", "text")):
        names[keys.index("hitid")] = "doc_id"
    names[keys.index("workerid")] = "assessor"
    return names


def answer_columns(grid: Grid) -> list[int]:
    return _under(grid, "answer")


def tidy_answers(file_set: FileSet, grid: Grid) -> None:
    """Drop the assignments that were rejected, and write each answer as a label."""
    keys = [header_keys(header)[0] for header in grid.header]
    answers = _under(grid, "answer")

    def tidy(row: Row) -> Row | None:
        line, cells = row
        own = dict(zip(keys, cells, strict=False))
        if own.get("assignmentstatus", "").strip().lower() == "rejected" or own.get("reject", "").strip():
            file_set.skip(grid, line, "the assignment was rejected")
            return None
        return line, [_label(text) if n in answers else text for n, text in enumerate(cells)]

    grid.edit(lambda row: row if row[1] == grid.header else tidy(row))


def _label(answer: str) -> str:
    """Write an answer as one label. Choices come parted by bars or, from a form of crowd elements, as JSON."""
    if answer.startswith("[{"):
        with suppress(ValueError, RecursionError, AttributeError):
            [form] = json.loads(answer, parse_int=str, parse_float=str)
            [reply] = form.values()
            return CLASS_MARK.join(sorted(_chosen(reply)))
        return answer
    return CLASS_MARK.join(sorted(part.strip() for part in answer.split("|")))


def _chosen(reply: Any) -> Iterator[str]:
    if isinstance(reply, dict):
        for key, value in reply.items():
            yield from [key] * value if isinstance(value, bool) else _chosen(value)
    else:
        yield from cell(reply).splitlines()
