"""A study's own list to recheck, once it has been filled in."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from classifier_study.method.design.judgments import HOW_TO_FILL_IN, Recheck
from classifier_study.readers.grids import study_grids
from classifier_study.readers.labels import normalise_label
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import FileSet, open_file_set
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.options import ReadOptions, ReadReport, no_progress
from evalsite.core.writing.tables import FORMULA_STARTS

_COLUMNS = ("topic", "docid", "assessor", "label")


def is_recheck_list(grid: Grid) -> bool:
    return {*_COLUMNS, "doubt"}.issubset(grid.keys)


def other_files(file_set: FileSet) -> Iterator[str]:
    """Yield the names of the files that are not lists to recheck, leaving the set unread and its report as it is."""
    for source in file_set.sources:
        alone, is_list = FileSet([source], file_set.options, ReadReport(), no_progress), False
        with suppress(InputError):
            grids = (grid for file in alone.files() for grid in study_grids(alone, file, labels=False))
            is_list = set(map(is_recheck_list, grids)) == {True}
        if not is_list:
            yield source.name


def holds_only_rechecks(path: Path, options: ReadOptions) -> bool:
    """Tell whether a file, a folder or a zip is nothing but lists to recheck."""
    with suppress(InputError), open_file_set([path], options, no_progress) as file_set:
        return not any(other_files(file_set))
    return False


def read_rechecks(file_set: FileSet, grid: Grid) -> list[Recheck]:
    """Read the rows as they stand. Which of them are the authority's is settled when a study is set up."""
    file_set.found("List to recheck")
    rows = []
    for line, *cells in grid.select(*map(grid.keys.index, _COLUMNS)):
        topic, doc_id, assessor, written = map(_unguarded, cells)
        if not (label := normalise_label(written)):
            file_set.skip(grid.name, "there is no label", line)
        elif not assessor:
            raise grid.error(line, f"there is a label but no assessor. {HOW_TO_FILL_IN}")
        else:
            rows.append(Recheck(topic, doc_id, assessor, label))
    return rows


def _unguarded(text: str) -> str:
    """Drop the apostrophe that kept a spreadsheet from running the text as a formula."""
    return text[1:] if text[:1] == "'" and text[1:2] in FORMULA_STARTS else text
