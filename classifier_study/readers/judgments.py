"""Assessors' judgments, from tables, qrels and the exports of labelling tools."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from classifier_study.method.design.judgments import Judgment
from classifier_study.readers.columns import JUDGMENT_ROLES, REPEATABLE_ROLES
from classifier_study.readers.grids import refuse_references, study_grids
from classifier_study.readers.judgment_set import JudgmentSet
from classifier_study.readers.rechecks import is_recheck_list, other_files, read_rechecks
from classifier_study.readers.tables import JudgmentTable
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet, open_file_set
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
                raise InputError(f"{file.name} is XML or HTML, not judgments. Give a table or qrels.")
            refuse_references(file)
            _add_file(file_set, file, judgments)
        return judgments.judgments(), file_set.report


def _add_file(file_set: FileSet, file: File, judgments: JudgmentSet) -> None:
    tables: list[JudgmentTable] = []
    for grid in study_grids(file_set, file, labels=True):
        if is_recheck_list(grid):
            judgments.rechecks += read_rechecks(file_set, grid)
        elif file_set.apply_choices(grid, JUDGMENT_ROLES, REPEATABLE_ROLES):
            tables.append(JudgmentTable(file_set, file, grid))
    labelled = [table for table in tables if table.has_ids and "label" in table.grid.roles]
    if len(labelled) == 1:
        labelled[0].grid.sheet = ""  # Beside notes alone, a sheet's name is neither a topic nor an assessor.
    for table in tables:
        is_beside = labelled or (file_set.several and (table.grid.header or table.grid.sheet))
        if table in labelled:
            table.add_to(judgments)
        elif is_beside and not table.may_hold_labels():
            file_set.skip(table.grid.name, "it has no column of labels")
        else:
            raise table.lacking()
