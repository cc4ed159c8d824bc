"""A comparison's result, as plain data. Every margin is A's score less B's."""

from dataclasses import dataclass
from typing import Literal

NoInterval = Literal["too few", "nobody clicked", "every cell agrees"]


@dataclass(frozen=True)
class System:
    name: str
    score: int
    item_buttons: int
    relation_buttons: int
    plus: int
    minus: int


@dataclass(frozen=True)
class Chance:
    """A 95% interval for a mean and its two-sided test against zero, or the reason that there is none."""

    interval: tuple[float, float] | None = None
    p: float | None = None
    standard_error: float | None = None
    df: float | None = None
    no_interval: NoInterval | None = None

    @property
    def beyond_chance(self) -> bool:
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)


@dataclass(frozen=True)
class Needed:
    """How many more would settle a margin of this size. A count is None if more of that alone would not.

    If `short` is "both", the two counts are needed together. If it is None, nothing within reach would do.
    """

    short: Literal["evaluators", "pages", "both"] | None
    evaluators: int | None
    pages: int | None


@dataclass(frozen=True)
class Robustness:
    without_one: tuple[int, int] | None
    """The lowest and the highest margin with one evaluator left out. None with fewer than two."""
    decisive: list[str]
    """The evaluators without whom the outcome is different."""
    equal_weight: float | None
    """From -1, if everyone's every point favours B, to 1."""
    counted_once: int
    """The margin if repeated clicks count once."""
    largest_share: float | None
    """The busiest evaluator's share of the clicks."""


@dataclass(frozen=True)
class Sides:
    left: int
    """Cells in which the left side got the higher score."""
    right: int
    beyond_chance: bool


@dataclass(frozen=True)
class Agreement:
    """Krippendorff's nominal alpha. None where nothing was judged twice, or all judgments are the same."""

    pages: float | None
    buttons: float | None


@dataclass(frozen=True)
class Split:
    """How many evaluators, or pages, come out for each system."""

    a: int
    b: int
    level: int


@dataclass(frozen=True)
class Slice:
    name: str
    score_a: int
    score_b: int
    margin: int


@dataclass(frozen=True)
class Group:
    """The evaluators who gave one answer to a background question."""

    question: str
    answer: str
    evaluators: int
    cells: int
    margin: int
    mean_margin: float


@dataclass(frozen=True)
class Result:
    systems: tuple[System, System]
    margin: int
    mean_margin: float | None
    interval: tuple[float, float] | None
    p: float | None
    standard_error: float | None
    df: float | None
    no_interval: NoInterval | None
    beyond_chance: bool
    winner: str | None
    """The system with the higher sum, whether or not that is more than chance."""
    provisional: bool
    verdict: str
    these_evaluators: Chance
    """The narrower answer: would the same people agree on other words?"""
    needed: Needed | None
    evaluators: int
    pages: int
    cells: int
    clicks: int
    excluded: list[str]
    evaluator_split: Split
    page_split: Split
    robustness: Robustness
    sides: Sides
    agreement: Agreement
    by_relation: list[Slice]
    by_band: list[Slice]
    by_answer: list[Group]
