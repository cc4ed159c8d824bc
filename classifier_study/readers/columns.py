"""The roles of a table's columns, by their names. Documents and judgments find ids alike, so that they match."""

import hashlib
from collections.abc import Collection

from classifier_study.readers.labels import are_usual
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Batch, Grid, Roles
from evalsite.core.reading.header import Names, header_keys
from evalsite.core.wording import listed

DOCUMENT_ROLES = {"doc_id": "Document id", "title": "Title", "text": "Text"}
JUDGMENT_ROLES = {"topic": "Topic", "assessor": "Assessor", "label": "Label", **DOCUMENT_ROLES}
REPEATABLE_ROLES = ("label",)

# A role goes to its first group of names that a header has. So an id that was imported into a labelling tool
# comes before the tool's own.
_GROUPS = {
    "topic": ["topic topicid queryid qid topicno", "query"],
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
        columns: list[int] = next(filter(None, free), [])
        if len(columns) > 1:
            problem = f"{headers(grid, columns)} could each be the {JUDGMENT_ROLES[role].lower()}."
            raise file_set.unsure(grid, {**roles, role: columns[0]}, problem, ignorable=columns[1:])
        if columns:
            roles[role] = columns[0]
    is_free = len(header) > 1 and is_unheaded(grid.header[0]) and 0 not in {*taken, *roles.values()}
    if "doc_id" not in roles and is_free and _first_is_ids(grid, roles):
        roles["doc_id"] = 0
    return roles


def _first_is_ids(grid: Grid, roles: Roles) -> bool:
    """Tell whether the unheaded first column of pandas or R is the ids.

    Row numbers are not if the next column could be, or if a judgment has its text to go by: two files' numbers
    may join the wrong rows, and nothing would show it. Nor are they where a row is one assessor's.
    """
    if not all(map(is_number, grid.sample(0))):
        return True
    texts = {roles[role] for role in roles.keys() & {"text", "title"}}
    others = {column: grid.sample(column) for column in range(1, len(grid.header)) if column not in texts}
    labels = [c for c in others if are_usual(others[c]) or NAMES.columns([grid.header[c]], "label")]
    could_be_ids = 1 in others and 1 not in labels and len(set(others[1])) == len(grid.top)
    return not (could_be_ids or (texts and labels) or NAMES.columns(grid.header, "assessor"))


def is_unheaded(header: str) -> bool:
    return header_keys(header)[0] in ("", "unnamed0")


def headers(grid: Grid, columns: Collection[int]) -> str:
    """Name some columns for a message."""
    return listed([grid.title(column) for column in columns])


def has_names(grid: Grid, *names: str) -> bool:
    """Tell whether the header has all of these keys, as a named format's does."""
    return {header_keys(cell)[0] for cell in grid.header}.issuperset(names)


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
