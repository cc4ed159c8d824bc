"""Assessors' judgments, from long and wide tables, qrels and the exports of labelling tools."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from classifier_study.method.design.judgments import Judgment
from classifier_study.readers.columns import JUDGMENT_ROLES, NAMES, document_ids, named_roles
from classifier_study.readers.judgment_set import JudgmentSet
from classifier_study.readers.qrels import ROLES as QRELS_ROLES
from classifier_study.readers.qrels import add_qrels, is_qrels, split_as_qrels
from classifier_study.readers.rayyan import add_rayyan, decisions_column
from classifier_study.readers.records import json_grid
from classifier_study.readers.wide import add_wide, assessor_columns, is_wide
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet, open_file_set
from evalsite.core.reading.grid import Grid, Roles
from evalsite.core.reading.options import Progress, Question, ReadOptions, ReadReport, no_progress

SHEETS = Question(
    "sheets",
    "The sheets name neither topics nor assessors. Is each sheet an assessor, or a topic?",
    {"assessors": "Each sheet is an assessor", "topics": "Each sheet is a topic"},
)
_IDENTIFYING = {"doc_id", "text", "title"}


def read_judgments(
    paths: Sequence[Path], options: ReadOptions | None = None, progress: Progress = no_progress
) -> tuple[list[Judgment], ReadReport]:
    """One judgment for each topic, document and assessor. Labels that conflict are reported and left out."""
    with open_file_set(paths, options, progress) as file_set:
        judgments = JudgmentSet(file_set)
        for file in file_set.files():
            for grid, format in _tables(file_set, file):
                _add_table(file_set, file, grid, format, judgments)
        return judgments.judgments(), file_set.report


def _tables(file_set: FileSet, file: File) -> list[tuple[Grid, str]]:
    tables = []
    for grid, format in _grids(file_set, file):
        file_set.take_header(grid, NAMES)
        if not file_set.passes_over(grid):
            tables.append((grid, format))
    labelled = [
        (grid, format) for grid, format in tables if not grid.sheet or _may_hold_labels(grid)
    ] or tables
    for grid, _ in tables:
        if all(grid is not other for other, _ in labelled):
            file_set.skip_file(grid.name, "it has no column of labels")
    if len(labelled) == 1:
        labelled[0][0].sheet = ""  # Beside notes alone, a sheet's name is neither a topic nor an assessor.
    return labelled


def _may_hold_labels(grid: Grid) -> bool:
    roles = named_roles(grid)
    return (
        "label" in roles
        or is_qrels(grid)
        or bool(assessor_columns(grid, roles.values()))
        or "assessor" in roles
    )


def _grids(file_set: FileSet, file: File) -> Iterator[tuple[Grid, str]]:
    if file.syntax == "markup":
        raise InputError(
            f"{file.name} is XML or HTML, not judgments. Give a table, qrels or a labelling tool's export."
        )
    if file.syntax in ("json", "json lines"):
        yield json_grid(file_set, file, labels=True)
    else:
        yield from ((split_as_qrels(grid), "Table") for grid in file_set.grids(file, NAMES))


def _add_table(file_set: FileSet, file: File, grid: Grid, format: str, judgments: JudgmentSet) -> None:
    given = file_set.given_roles(grid, JUDGMENT_ROLES)
    if given == QRELS_ROLES or (not given and is_qrels(grid)):
        return add_qrels(file_set, grid, grid.sheet or judgments.origins.assessor(file), judgments)
    roles = given or _guess_roles(grid, format, alone=not file_set.several)
    if roles.keys() & _IDENTIFYING:
        topic = grid.sheet or judgments.origins.topic(file, names_assessors=True)
        notes = decisions_column(grid)
        if notes is not None and given.get("label", notes) == notes:
            return add_rayyan(file_set, grid, {**_needed(roles), "label": notes}, topic, judgments)
        if "label" in roles:
            file_set.found(format)
            return _add_long(file_set, file, grid, _needed(roles, "topic", "assessor", "label"), judgments)
        if "assessor" not in roles and add_wide(file_set, grid, _needed(roles, "topic"), topic, judgments):
            return None
    if (
        not given
        and (grid.sheet or (file_set.several and grid.header))
        and not roles.keys() & {"label", "assessor"}
    ):
        return file_set.skip_file(grid.name, "it has no column of labels")
    missing = "labels" if roles.keys() & _IDENTIFYING else "document ids"
    looks = " It looks like documents." if "text" in roles and "assessor" not in roles else ""
    shown = {role: column for role, column in roles.items() if role in JUDGMENT_ROLES}
    raise file_set.unsure(
        grid, shown, f"it is not clear which column holds the {missing}.{looks} Say what each is."
    )


def _needed(roles: Roles, *wanted: str) -> Roles:
    """The `wanted` roles, and the id or the text that stands in for it."""
    ids = {"doc_id"} if "doc_id" in roles else _IDENTIFYING
    return {role: column for role, column in roles.items() if role in ids or role in wanted}


def _guess_roles(grid: Grid, format: str, *, alone: bool) -> Roles:
    roles = named_roles(grid)
    if format not in ("doccano", "Label Studio") and is_wide(grid, roles, alone=alone):
        return {role: column for role, column in roles.items() if role not in ("assessor", "label")}
    if (
        "assessor" in roles
        and "label" not in roles
        and len(others := assessor_columns(grid, roles.values())) == 1
    ):
        roles["label"] = others[0]
    return roles


def _add_long(file_set: FileSet, file: File, grid: Grid, roles: Roles, judgments: JudgmentSet) -> None:
    file_set.preview(grid, roles)
    named = "assessor" in roles
    defaults = {
        "topic": judgments.origins.topic(file, names_assessors=named),
        "assessor": "" if named else judgments.origins.assessor(file),
    }
    # Among several files, each is an assessor.
    unnamed = [
        role for role in defaults if role not in roles and not (role == "assessor" and file_set.several)
    ]
    if grid.sheet and unnamed:
        role = unnamed[0] if len(unnamed) == 1 else file_set.ask(grid.file, SHEETS).removesuffix("s")
        defaults[role] = grid.sheet
    for batch in grid.batches(roles):
        topics, assessors = (
            batch.columns.get(role) or [name] * len(batch.lines) for role, name in defaults.items()
        )
        for row in zip(
            batch.lines, topics, document_ids(batch), assessors, batch.columns["label"], strict=True
        ):
            judgments.add(grid, *row)
