"""The tables in a study's file, each with its header and the name of its format."""

import re
from collections.abc import Iterator

from classifier_study.readers.columns import NAMES
from classifier_study.readers.mturk import FORMAT as MTURK
from classifier_study.readers.mturk import is_batch_results, plain_header, tidy_answers
from classifier_study.readers.qrels import split_as_qrels
from classifier_study.readers.records import json_grid
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Grid

_REFERENCES = {"RIS": r"TY  - ", "MEDLINE": r"PMID- ", "BibTeX": r"@\w+\{.*,\s*$"}


def refuse_references(file: File) -> None:
    """Refuse a reference manager's file, naming what to save instead."""
    for format, start in _REFERENCES.items():
        if file.suffix != ".csv" and re.search(
            rf"\A(?:.*\n){{0,5}}?\s*{start}", file.head[:2000], re.MULTILINE
        ):
            raise InputError(
                f"{file.name} is in the {format} layout, which is not read. Export the references as CSV instead."
            )


def study_grids(file_set: FileSet, file: File, *, labels: bool) -> Iterator[tuple[Grid, str]]:
    """Yield the file's tables. With `labels`, a tool's export has a row for each label, not each document."""
    if file.syntax in ("json", "json lines"):
        grid, format = json_grid(file_set, file, labels=labels)
        file_set.take_header(grid, NAMES)
        yield grid, format
        return
    refuse_references(file)
    for grid in file_set.grids(file, NAMES):
        grid = split_as_qrels(grid) if labels else grid
        file_set.take_header(grid, NAMES)
        if labels and is_batch_results(grid):
            tidy_answers(file_set, grid)
        yield grid, MTURK if is_batch_results(grid) else "Table"


def role_names(grid: Grid, format: str) -> list[str]:
    """Return the names by which a table's columns take their roles."""
    return plain_header(grid) if format == MTURK else grid.header
