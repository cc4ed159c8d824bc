"""A study's files, given where a system's output was meant."""

import re
from typing import Literal

from comparisons.readers.columns import NAMES
from evalsite.core.errors import InputError
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import File
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.signatures import looks_like_qrels, looks_like_trec

_LABELLING_TOOLS = re.compile(
    r'RAYYAN-INCLUSION:|^TY  - |"_task_hash"|"completed_by"|HITId.*WorkerId', re.MULTILINE
)
_ASSESSOR = re.compile(r"(assessor|annotator|judge|rater|reviewer|coder)\w*")
_IDS = {"docid", "docno", "corpusid", "documentid"}
_TEXTS = {"text", "contents", "body", "abstract"}
_LABELS = {"assessor", "annotator", "annotations", "label", "relevance", "queryid", "judge"}


class StudyFileError(InputError):
    def __init__(self, name: str, kind: Literal["documents", "judgments"]) -> None:
        super().__init__(f"{name} looks like a study's {kind}, not a system's output. Choose another file.")
        self.kind = kind


def refuse_study_text(file: File) -> None:
    """Raise a `StudyFileError` if the start of a file shows one of a study's formats."""
    if file.syntax in ("text", "markup") and looks_like_trec(file.head):
        raise StudyFileError(file.name, "documents")
    is_qrels = file.suffix in (".qrel", ".qrels") or (file.syntax == "text" and looks_like_qrels(file.head))
    if is_qrels or _LABELLING_TOOLS.search(file.head, 0, 50_000):
        raise StudyFileError(file.name, "judgments")


def refuse_study_table(grid: Grid) -> None:
    """Raise a `StudyFileError` if a table holds documents or labels."""
    keys = set(grid.keys)
    names_items = NAMES.has("item", *grid.header)
    has_ids = bool(keys & _IDS) or (bool(keys & {"id", "key"}) and not names_items)
    has_assessors = any(_ASSESSOR.fullmatch(key) for key in keys)
    if (has_ids and keys & _LABELS) or (keys & _TEXTS and has_assessors and not names_items):
        raise StudyFileError(grid.name, "judgments")
    has_texts = keys & _TEXTS and not keys & {"score", "freq", "frequency", "rank"}
    if (has_ids and has_texts) or (not grid.header and _is_prose(grid)):
        raise StudyFileError(grid.name, "documents")
    if keys & _IDS and not names_items:
        raise StudyFileError(grid.name, "judgments")


def _is_prose(grid: Grid) -> bool:
    """Tell whether the rows are sentences. An output's examples stand beside numbers or under a header."""
    rows = [cells for _, cells in grid.top[:30] if not any(map(is_number, cells[1:50]))]
    lines = [" ".join(cells[:50]).strip() for cells in rows]
    sentences = sum(line.rstrip('"”’').endswith((".", "!", "?")) and line.count(" ") >= 6 for line in lines)
    return 2 * sentences > len(grid.top[:30])
