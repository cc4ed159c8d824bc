"""The tables in a study's file, each with its header, and with the roles that its format gives."""

import re
from collections.abc import Iterator

from classifier_study.readers.columns import NAMES
from classifier_study.readers.mturk import map_batch_results
from classifier_study.readers.qrels import map_qrels, split_as_qrels
from classifier_study.readers.rayyan import map_rayyan
from classifier_study.readers.records import json_grid
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Grid

_REFERENCES = re.compile(
    r"(?:.*\n){0,5}?\s*(?:(?P<RIS>TY  - )|(?P<MEDLINE>PMID- )|(?P<BibTeX>@\w+\{.*,\s*\n))"
)


def study_grids(file_set: FileSet, file: File, *, labels: bool) -> Iterator[Grid]:
    """Yield the file's tables. With `labels`, a tool's export has a row for each label, not each document."""
    is_json = file.syntax == "json"
    for grid in [json_grid(file_set, file, labels=labels)] if is_json else file_set.grids(file, NAMES):
        grid = split_as_qrels(grid) if labels else grid
        file_set.take_header(grid, NAMES)
        map_batch_results(file_set, grid, labels=labels)
        if labels:
            map_rayyan(file_set, grid)
            map_qrels(file_set, grid)
        yield grid


def refuse_references(file: File) -> None:
    """Refuse a reference manager's file, naming what to save instead."""
    if file.suffix != ".csv" and (found := _REFERENCES.match(file.head, 0, 2000)):
        raise InputError(
            f"{file.name} is in the {found.lastgroup} layout, which is not read. Export it as CSV."
        )
