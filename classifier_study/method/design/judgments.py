"""Assessors' labels, as the readers give them and the method takes them."""

from typing import NamedTuple

MOST_LABELS = 200
MOST_CROWD = 20_000
"""The most assessors before any are merged."""
HOW_TO_FILL_IN = (
    "In each row that the authority has checked, put their name under “assessor” "
    "and their label under “label”."
)
CLASS_MARK = " | "
"""Stands between the classes of a label that gives a document several."""


class Judgment(NamedTuple):
    topic: str
    doc_id: str
    assessor: str
    label: str
    """A grade in its shortest form ("2", "-1", "0.5"), or a word in lower case ("include")."""


class Recheck(Judgment):
    """A row of a list to recheck. It counts only if it bears the authority's name."""

    __slots__ = ()
