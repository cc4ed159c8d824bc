"""The roles of a table's columns, by their names. Documents and judgments find ids alike, so that they match."""

import hashlib
from collections.abc import Iterator
from typing import Any

from classifier_study.readers.labels import are_usual
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Column, Grid
from evalsite.core.reading.names import Names

DOCUMENT_ROLES = {"doc_id": "Document id", "title": "Title", "text": "Text"}
JUDGMENT_ROLES = {"topic": "Topic", "assessor": "Assessor", "label": "Label", **DOCUMENT_ROLES}
REPEATABLE_ROLES = ("label",)

NAMES = Names(
    {
        "topic": "topic topicid queryid qid topicno | query",
        "assessor": "assessor assessorid annotator annotatorid judge judgeid rater raterid reviewer coder worker "
        "workerid completedby labeler labeller | user userid username",
        "title": "title | headline",
        # An id that was imported into a labelling tool comes before the tool's own.
        "doc_id": "docid docno documentid corpusid docnumber | pid passageid recordid articleid itemid textid "
        "externalid | id key pmid uid | doc filename file document item",
        "text": "text | contents content body abstract abstractnote fulltext documenttext passage review sentence "
        "tweet message | document data",
        "label": "label labels relevance judgment judgement grade rel relevant decision rating score responsive "
        "included include cats choice response answer",
    }
)
UNHEADED = ("", "unnamed0")
"""The keys of the first column that pandas and R write."""
DIGEST = "text-"
"""Starts an id that was made from a text."""


def assign_named(file_set: FileSet, grid: Grid, *roles: str) -> None:
    """Give the roles by name and, if none is named so, take the unheaded first column of pandas or R as the ids.

    Row numbers are not the ids if the next column could be, or if a row is one assessor's.
    """
    file_set.assign_by_name(grid, NAMES, *roles)
    if len(grid.header) > 1 and grid.keys[0] in UNHEADED:
        is_label = are_usual(grid.sample(1)) or NAMES.has("label", grid.header[1])
        could_be_ids = 1 in grid.free and grid.is_unique(1) and not is_label
        if not grid.has_numbers(0) or not (could_be_ids or NAMES.has("assessor", *grid.header)):
            grid.assign("doc_id", 0)


def identified(grid: Grid, *columns: Column) -> Iterator[tuple[Any, ...]]:
    """Yield each row's line, its document's id, and its cell in each column.

    Where a table has no ids, a digest of the text serves: it is alike in every assessor's file.
    """
    if "doc_id" in grid.roles:
        return grid.select("doc_id", *columns)
    rows = grid.select("text", "title", *columns)
    return ((line, _digest(text or title), *cells) for line, text, title, *cells in rows)


def _digest(text: str) -> str:
    return text and DIGEST + hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]
