"""A model's votes beside the people's, as plain data."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Placing:
    name: str
    score: int
    rating: float | None
    rank: tuple[int, int]
    """For a model, tested over headwords alone, since it is one voter."""


@dataclass(frozen=True)
class Likeness:
    """How often two voters make the same call, and Krippendorff's alpha. None where no two met."""

    same_side: float | None
    """The share of pairs of cells that prefer the same side of a page, or are both level."""
    pages: float | None
    buttons: float | None


@dataclass(frozen=True)
class Shared:
    """The pages that both the model and at least one person judged."""

    pages: int
    model: list[Placing]
    people: list[Placing]
    same_verdict: bool | None
    """Whether the same system is ahead, and the model orders each pair that the people settle as they do.

    None if the votes on these pages do not rate every system.
    """
    reversed_pairs: list[tuple[str, str]]
    """Those that the people settle, with their winner first, and the model orders otherwise."""
    with_people: Likeness
    among_people: Likeness


@dataclass(frozen=True)
class Disagreement:
    """A page's margin, or an item's points, from the model and from the average evaluator."""

    page: int
    title: str
    item: str
    systems: list[str]
    """A page's two, of which a margin above zero favours the first, or the one that gave the item."""
    model: int
    people: float

    @property
    def preferred(self) -> list[str]:
        """On a page, the system that the model prefers and the one that the people do."""
        return self.systems if self.model > 0 else self.systems[::-1]

    @property
    def margins(self) -> tuple[int, float]:
        """By how much each prefers its own."""
        return abs(self.model), abs(self.people)


@dataclass(frozen=True)
class ModelResult:
    name: str
    labelled: Literal["model-labelled"]
    model: str
    prompt: str
    systems: list[Placing]
    """From all of its votes."""
    pages: int
    missing: int
    verdict: str
    shared: Shared | None
    pages_apart: list[Disagreement]
    items_apart: list[Disagreement]

    @property
    def rows(self) -> list[tuple[Placing, Placing | None]]:
        """Each system by the model and by the people, from the people's highest rating down."""
        its = self.shared.model if self.shared else self.systems
        rows = [(each, self.shared.people[at] if self.shared else None) for at, each in enumerate(its)]
        return sorted(rows, key=lambda row: -((row[1] or row[0]).rating or 0))
