"""The columns of a study's tables. Documents and judgments find ids in one way, so that they match."""

import hashlib
import statistics

from classifier_study.readers.labels import is_usual_label, normalise_label
from evalsite.core.reading.grid import Batch, Grid, Roles
from evalsite.core.reading.header import Names, header_keys, mostly_numbers

DOCUMENT_ROLES = {"doc_id": "Document id", "title": "Title", "text": "Text"}
JUDGMENT_ROLES = {
    "topic": "Topic",
    "doc_id": "Document id",
    "assessor": "Assessor",
    "label": "Label",
    "title": "Title, if there is no id",
    "text": "Text, if there is no id",
}

NAMES = Names(
    {
        # An id that was imported into a labelling tool comes before the tool's own.
        "doc_id": "docid docno documentid corpusid docnumber pid passageid recordid articleid itemid textid "
        "externalid id key pmid uid doc filename file document item",
        "text": "text contents content body abstract fulltext documenttext passage review sentence tweet "
        "message document data",
        "title": "title headline",
        "topic": "topic topicid queryid qid topicno query",
        "assessor": "assessor assessorid annotator annotatorid judge judgeid rater raterid reviewer coder "
        "worker workerid user userid username completedby labeler labeller",
        "label": "label labels relevance judgment judgement grade rel relevant decision rating score "
        "responsive included include cats",
    }
)


def named_roles(grid: Grid) -> Roles:
    roles: Roles = {}
    for role in ("topic", "assessor", "title", "doc_id", "text", "label"):
        column = NAMES.find(grid.header, role, roles.values())
        if column is not None and not (role == "doc_id" and _holds_the_text(grid, column)):
            roles[role] = column
    free = [column for column in range(len(grid.header)) if column not in roles.values()]
    prose = [column for column in free if is_prose(grid, column)]
    if not roles.keys() & {"text", "title"} and len(prose) == 1:
        roles["text"] = prose[0]
    if "doc_id" not in roles and free and free[0] not in prose and _could_be_ids(grid, free[0], roles):
        numbered = _numbers_the_rows(grid, free[0]) and len(free) > 1 and free[1] not in prose
        roles["doc_id"] = free[1] if numbered and _names_documents(grid, free[1], roles) else free[0]
    return roles


def _holds_the_text(grid: Grid, column: int) -> bool:
    """A column headed "document" holds ids, unless it has sentences and no other column is the text."""
    vague = header_keys(grid.header[column])[1] in ("doc", "document", "item")
    return (
        vague
        and is_prose(grid, column)
        and NAMES.find(grid.header, "text", [column]) is None
        and _is_long(grid, column)
    )


def _is_long(grid: Grid, column: int) -> bool:
    return any(len(cell) > 100 or cell.endswith((".", "!", "?")) for cell in grid.sample(column))


def is_prose(grid: Grid, column: int) -> bool:
    cells = grid.sample(column)[:50]
    return bool(cells) and statistics.median(len(cell[:200].split()) for cell in cells) >= 3


def _could_be_ids(grid: Grid, column: int, roles: Roles) -> bool:
    """The first unnamed column, if it stands first and tells the rows apart."""
    cells = grid.sample(column)
    if column > len(roles.keys() & {"topic", "assessor"}) or len(cells) < len(grid.top) - 1:
        return False
    return len(set(cells)) == len(cells) or bool(roles.keys() & {"topic", "assessor"})


def _numbers_the_rows(grid: Grid, column: int) -> bool:
    """As pandas and R do. Two files' numbers would join the wrong rows, and nothing would show it."""
    unnamed = header_keys(grid.header[column])[0] in ("", "unnamed0")
    return unnamed and mostly_numbers(grid.sample(column), 0.6)


def _names_documents(grid: Grid, column: int, roles: Roles) -> bool:
    cells = grid.sample(column)
    if len(cells) < len(grid.top) or all(is_usual_label(normalise_label(cell)) for cell in set(cells)):
        return False
    distinct = len(set(cells))
    return distinct == len(cells) or "assessor" in roles or ("topic" in roles and distinct > 10)


def document_ids(batch: Batch) -> list[str]:
    """Where a table has no ids, a digest of the text serves: it is the same in every assessor's file."""
    if "doc_id" in batch.columns:
        return batch.columns["doc_id"]
    blank = [""] * len(batch.lines)
    pairs = zip(batch.columns.get("text", blank), batch.columns.get("title", blank), strict=True)
    texts = [text or title for text, title in pairs]
    return [
        text and "text-" + hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12] for text in texts
    ]
