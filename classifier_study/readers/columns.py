"""The roles of a table's columns, by their names. Documents and judgments find ids alike, so that they match."""

import hashlib
import statistics
from collections import Counter
from collections.abc import Collection

from classifier_study.readers.labels import are_usual
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Batch, Grid, Roles
from evalsite.core.reading.header import Names, header_keys, mostly_numbers
from evalsite.core.wording import listed

DOCUMENT_ROLES = {"doc_id": "Document id", "title": "Title", "text": "Text"}
JUDGMENT_ROLES = {"topic": "Topic", "assessor": "Assessor", "label": "Label", **DOCUMENT_ROLES}
REPEATABLE_ROLES = ("label",)

# A role goes to its first group of names that a header has. So an id that was imported into a labelling tool
# comes before the tool's own.
_GROUPS = {
    "topic": ["topic topicid queryid qid topicno query"],
    "assessor": [
        "assessor assessorid annotator annotatorid judge judgeid rater raterid reviewer coder worker workerid "
        "completedby labeler labeller",
        "user userid username",
    ],
    "title": ["title", "headline"],
    "doc_id": [
        "docid docno documentid corpusid docnumber",
        "pid passageid recordid articleid itemid textid externalid",
        "id key pmid uid",
        "doc filename file document item",
    ],
    "text": [
        "text",
        "contents content body abstract fulltext documenttext passage review sentence tweet message",
        "document data",
    ],
    "label": [
        "label labels relevance judgment judgement grade rel relevant decision rating score responsive "
        "included include cats choice response answer"
    ],
}
NAMES = Names({role: " ".join(groups) for role, groups in _GROUPS.items()})
_RANKED = {role: [Names({role: group}) for group in groups] for role, groups in _GROUPS.items()}
DIGEST = "text-"
"""Starts an id that was made from a text."""


def named_roles(
    file_set: FileSet, grid: Grid, header: list[str], wanted: Collection[str], given: Roles, taken: set[int]
) -> Roles:
    """Give each `wanted` role that is not `given` to the column of its name. Ask if two columns could have it."""
    roles = dict(given)
    for role in (role for role in _GROUPS if role in wanted and role not in given):
        free = (names.columns(header, role, {*taken, *roles.values()}) for names in _RANKED[role])
        columns = [column for column in next(filter(None, free), []) if not _is_the_text(grid, role, column)]
        if len(columns) > 1 and not (role in ("topic", "assessor") and _group_rows_alike(grid, columns)):
            problem = (
                f"{headers(grid, columns)} could each be the {JUDGMENT_ROLES[role].lower()}. Choose one."
            )
            raise file_set.unsure(grid, {**roles, role: columns[0]}, problem, ignorable=columns[1:])
        if columns:
            roles[role] = columns[0]
    if "doc_id" not in roles and 0 not in {*taken, *roles.values()} and _starts_with_ids(grid, roles):
        roles["doc_id"] = 0
    return roles


def _starts_with_ids(grid: Grid, roles: Roles) -> bool:
    """Tell whether the unheaded first column that pandas and R write is all that could identify a document.

    Two files' row numbers may join the wrong rows, and nothing would show it, so they are the last resort.
    """
    if len(grid.header) < 2 or not is_unheaded(grid.header[0]):
        return False
    if not mostly_numbers(grid.sample(0), 0.6):
        return bool(grid.sample(0))
    rest = [column for column in range(1, len(grid.header)) if column not in roles.values()]
    if roles.keys() & {"text", "title"}:
        return not rest and "assessor" not in roles
    return "assessor" not in roles and all(holds_labels(grid, column) for column in rest[:1])


def is_unheaded(header: str) -> bool:
    return header_keys(header)[0] in ("", "unnamed0")


def holds_labels(grid: Grid, column: int) -> bool:
    """Tell whether the top of a column has grades or words such as yes, rather than names."""
    return are_usual(Counter(cell[:40].lower() for cell in grid.sample(column)))


def _is_the_text(grid: Grid, role: str, column: int) -> bool:
    """Tell whether a column headed "document" holds sentences, where no other column is the text."""
    return (
        role == "doc_id"
        and NAMES.columns(grid.header, "text") == [column]
        and is_prose(grid, column)
        and any(len(cell) > 100 or cell.endswith((".", "!", "?")) for cell in grid.sample(column))
    )


def _group_rows_alike(grid: Grid, columns: list[int]) -> bool:
    """Tell whether the columns name the same things, as a topic's id and its words do."""
    samples = [grid.sample(column) for column in columns]
    together = set(zip(*samples, strict=False))
    return all(len(set(sample)) == len(together) for sample in samples)


def headers(grid: Grid, columns: Collection[int]) -> str:
    """Name some columns for a message."""
    return listed(
        [f"“{grid.header[n][:40]}”" if any(grid.header[n:][:1]) else f"column {n + 1}" for n in columns]
    )


def has_names(grid: Grid, *names: str) -> bool:
    """Tell whether the header has all of these keys, as a named format's does."""
    return {header_keys(cell)[0] for cell in grid.header}.issuperset(names)


def is_prose(grid: Grid, column: int) -> bool:
    cells = grid.sample(column)[:50]
    return bool(cells) and statistics.median(len(cell[:200].split()) for cell in cells) >= 3


def document_ids(batch: Batch) -> list[str]:
    """Return the ids. Where a table has none, a digest of the text serves: it is alike in every assessor's file."""
    if "doc_id" in batch.columns:
        return batch.columns["doc_id"]
    blank = [""] * len(batch.lines)
    pairs = zip(batch.columns.get("text", blank), batch.columns.get("title", blank), strict=True)
    texts = [text or title for text, title in pairs]
    return [
        text and DIGEST + hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12] for text in texts
    ]
