"""One system's output. A thesaurus is a sketch with one relation; a term list is one with no headword."""

from dataclasses import dataclass, field
from enum import StrEnum


class Kind(StrEnum):
    SKETCH = "sketch"
    THESAURUS = "thesaurus"
    TERMS = "terms"

    @property
    def label(self) -> str:
        return {"sketch": "Word sketches", "thesaurus": "Thesaurus", "terms": "Term list"}[self]


@dataclass(slots=True)
class RankedList:
    """The items of one headword and relation, best first, repeats included.

    The lists after `items` run parallel to it, or are empty where the format has no such column.
    """

    headword: str
    pos: str
    relation: str
    items: list[str]
    scores: list[float | None] = field(default_factory=list)
    frequencies: list[float | None] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    """Canonical forms: matched on, never shown."""
    examples: list[str] = field(default_factory=list)


@dataclass(slots=True)
class OutputContent:
    """`lists` is in file order, with one non-empty list for each headword, part of speech and relation."""

    kind: Kind
    lists: list[RankedList]
    corpora: list[str] = field(default_factory=list)
    """The corpora that the files name. Evaluators never see them."""
    from_vectors: bool = False
    """The lists were computed from word vectors, so other headwords or a greater depth need a new read."""
