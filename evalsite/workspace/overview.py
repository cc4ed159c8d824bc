"""What each app tells the dashboard about a piece of work."""

from dataclasses import dataclass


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
