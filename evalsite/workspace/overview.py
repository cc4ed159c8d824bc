"""The dashboard's rows: what each app tells about a piece of work, and searching by name."""

import unicodedata
from dataclasses import dataclass

from evalsite.workspace.models import W, WorkQuerySet


@dataclass(frozen=True)
class Overview:
    kind: str
    state: str
    progress: str
    """In words: "12 of 64 topics"."""
    share: float | None
    """From 0 to 1, or None where a bar would mean nothing."""
    headline: str
    active: bool = False
    """Whether it is under way, so that the figures may change."""


def named(works: WorkQuerySet[W], text: str) -> WorkQuerySet[W]:
    """Keep the works that have `text` in their name, in any letter case.

    The names are compared here, because SQLite knows the case of ASCII letters only.
    """
    if not text:
        return works
    wanted = _folded(text)
    return works.filter(
        id__in=[id for id, name in works.values_list("id", "name") if wanted in _folded(name)]
    )


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
