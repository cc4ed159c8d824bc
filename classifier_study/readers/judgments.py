"""Assessors' judgments, from tables, qrels and the exports of labelling tools."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from classifier_study.method.design.judgments import Judgment
from classifier_study.readers.columns import JUDGMENT_ROLES, REPEATABLE_ROLES
from classifier_study.readers.grids import study_grids
from classifier_study.readers.judgment_set import JudgmentSet
from classifier_study.readers.qrels import ROLES as QRELS_ROLES
from classifier_study.readers.qrels import add_qrels, is_qrels
from classifier_study.readers.rechecks import is_recheck_list, other_files, read_rechecks
from classifier_study.readers.tables import JudgmentTable
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet, open_file_set
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.options import Progress, ReadOptions, ReadReport, no_progress


def read_judgments(
    paths: Sequence[Path], options: ReadOptions | None = None, progress: Progress = no_progress
) -> tuple[list[Judgment], ReadReport]:
    """Read one judgment for each topic, document and assessor. Labels that conflict are reported and left out."""
    with open_file_set(paths, options, progress) as file_set:
        # A list to recheck must not turn a lone file into one of several, which are read as an assessor each.
        file_set.several = file_set.several and len(list(islice(other_files(file_set), 2))) > 1
        judgments = JudgmentSet(file_set)
        for file in file_set.files():
            if file.syntax == "markup":
                raise InputError(
                    f"{file.name} is XML or HTML, not judgments. Give a table, qrels or a labelling tool's export."
                )
            _add_file(file_set, file, judgments)
        return judgments.judgments(), file_set.report


def _add_file(file_set: FileSet, file: File, judgments: JudgmentSet) -> None:
    tables: list[JudgmentTable] = []
    qrels: list[Grid] = []
    for grid, format in study_grids(file_set, file, labels=True):
        if is_recheck_list(grid):
            judgments.rechecks += read_rechecks(file_set, grid)
        elif file_set.passes_over(grid):
            continue
        elif _is_read_as_qrels(file_set, grid):
            qrels.append(grid)
        else:
            tables.append(JudgmentTable(file_set, file, grid, format))
    labelled = [table for table in tables if table.labels]
    for table in (table for table in tables if not table.labels):
        is_beside = labelled or qrels or (file_set.several and (table.grid.header or table.grid.sheet))
        if table.may_hold_labels() or not is_beside:
            raise table.lacking()
        file_set.skip_file(table.grid.name, "it has no column of labels")
    if len(grids := [*qrels, *(table.grid for table in labelled)]) == 1:
        grids[0].sheet = ""  # Beside notes alone, a sheet's name is neither a topic nor an assessor.
    for grid in qrels:
        add_qrels(file_set, grid, grid.sheet or judgments.origins.assessor(file), judgments)
    for table in labelled:
        table.add_to(judgments)


def _is_read_as_qrels(file_set: FileSet, grid: Grid) -> bool:
    given = file_set.given_columns(grid, JUDGMENT_ROLES, REPEATABLE_ROLES)
    return given in ({}, {role: [column] for role, column in QRELS_ROLES.items()}) and is_qrels(grid)
