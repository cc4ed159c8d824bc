"""Rayyan's export, which keeps every reviewer's decision in one cell."""

import re

from classifier_study.readers.columns import document_ids
from classifier_study.readers.judgment_set import JudgmentSet
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Roles
from evalsite.core.reading.header import header_keys

_MARK = "RAYYAN-INCLUSION:"
_DECISION = re.compile(r'"([^"]{1,200})"\s*=>\s*"([^"]{1,100})"')


def decisions_column(grid: Grid) -> int | None:
    """Find the column that holds the decisions, if this is Rayyan's export."""
    for _, cells in grid.top:
        for column, cell in enumerate(cells):
            if _MARK in cell:
                return column
    keys = [header_keys(cell)[0] for cell in grid.header]
    unscreened_top = "notes" in keys and any(cell.startswith("rayyan-") for cell in grid.top[0][1])
    return keys.index("notes") if unscreened_top else None


def add_rayyan(file_set: FileSet, grid: Grid, roles: Roles, topic: str, judgments: JudgmentSet) -> None:
    file_set.found("Rayyan")
    for batch in grid.batches(roles):
        for line, doc_id, notes in zip(batch.lines, document_ids(batch), batch.columns["label"], strict=True):
            decisions = _DECISION.findall(notes.partition(_MARK)[2].partition("}")[0])
            if not decisions:
                file_set.skip(grid, line, "nobody has screened it")
            for reviewer, decision in decisions:
                judgments.add(grid, line, topic, doc_id, reviewer.strip(), decision.strip())
