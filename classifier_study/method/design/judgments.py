"""Assessors' labels, as the readers give them and the method takes them."""

from typing import NamedTuple


class Judgment(NamedTuple):
    topic: str
    doc_id: str
    assessor: str
    label: str
    """A grade in its shortest form ("2", "-1", "0.5"), or a word in lower case ("include")."""
