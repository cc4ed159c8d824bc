"""A comparison's result, as plain data. Every margin is A's score less B's."""

from dataclasses import dataclass, field
from typing import Literal

from comparisons.method.statistics.judging_result import ModelResult

ChanceRule = Literal["watching", "closing"]
NoInterval = Literal[
    "too few", "too early", "unconnected", "nobody clicked", "every cell agrees", "every average agrees"
]
Contradiction = Literal["slight", "clear"]


@dataclass(frozen=True)
class System:
    name: str
    score: int
    item_buttons: int
    relation_buttons: int
    plus: int
    minus: int
    rating: float | None
    """Points a headword above the average system. None until votes link it to the others."""
    rank: tuple[int, int]
    """The best and the worst place that the tests leave open."""
    evaluators: int
    subjects: int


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
class PairResult:
    """Two systems: the difference of their ratings with its test, and the sums of their own pages."""

    a: str
    b: str
    margin: float | None
    interval: tuple[float, float] | None
    """This pair's own 95% interval, not adjusted."""
    p: float | None
    """Adjusted over all pairs by Holm's method."""
    beyond_chance: bool
    cells: int
    score_a: int
    score_b: int
    unadjusted_p: float | None
    standard_error: float | None
    df: float | None
    no_interval: NoInterval | None
    these_evaluators: Chance
    contradiction: Contradiction | None
    """Set if its own sums favour a system that the ratings do not: "clear" if either is more than chance."""
    needed: Needed | None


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
class Part:
    """The ratings within a part of the votes, in upload order. None for a system that the part cannot rate."""

    name: str
    ratings: list[float | None]


@dataclass(frozen=True)
class StratumSystem:
    name: str
    rating: float | None
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class StratumPair:
    a: str
    b: str
    margin: float | None
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class StratumResult:
    """The ratings within one stratum of the sample. Its intervals are description, not tests."""

    name: str
    subjects: int
    cells: int
    systems: list[StratumSystem]
    pairs: list[StratumPair]


@dataclass(frozen=True)
class Outcome:
    """The sums, the ratings and the tests.

    `margin` to `no_interval`, `these_evaluators` and `needed` are those of the only pair, and empty if there are more.
    Earlier rounds are stored in this shape, so a new field needs a default.
    """

    systems: list[System]
    margin: int | None
    mean_margin: float | None
    interval: tuple[float, float] | None
    p: float | None
    standard_error: float | None
    df: float | None
    no_interval: NoInterval | None
    beyond_chance: bool
    """Whether one system beats every other by more than chance."""
    winner: str | None
    """The system with the highest rating (of two, the higher sum), whether or not that is more than chance."""
    provisional: bool
    these_evaluators: Chance
    """The narrower answer: would the same people agree on other words?"""
    needed: Needed | None
    evaluators: int
    pages: int
    subjects: int
    """The headwords, or bands of terms, that have a cell."""
    cells: int
    clicks: int
    excluded: list[str]
    rule: ChanceRule
    round: int
    pairs: list[PairResult]

    @property
    def is_ranking(self) -> bool:
        return len(self.systems) > 2

    @property
    def order(self) -> list[int]:
        """The systems' positions from the highest rating down, with the unrated last and ties by name."""
        keys = [(each.rating is None, -(each.rating or 0), each.name) for each in self.systems]
        return sorted(range(len(keys)), key=keys.__getitem__)


@dataclass(frozen=True)
class KeptOutcome(Outcome):
    """An outcome as it stood at a first closing, or when its round ended."""

    verdict: str


@dataclass(frozen=True)
class Result(Outcome):
    """The outcome, with where it comes from and how solid it is.

    The splits, `robustness` and the lists named `by_` describe the margin of two systems. With more they are empty,
    and `ratings_by` has the ratings by "relation", "band" or "answer".
    """

    verdict: str
    sides: Sides
    agreement: Agreement
    strata: list[StratumResult]
    first_closings: list[KeptOutcome]
    """Of each round whose voting was reopened."""
    rounds: list[KeptOutcome]
    """The earlier rounds."""
    models: list[ModelResult]
    """Model-labelled votes, which enter no other figure."""
    evaluator_split: Split | None = None
    page_split: Split | None = None
    robustness: Robustness | None = None
    by_relation: list[Slice] = field(default_factory=list)
    by_band: list[Slice] = field(default_factory=list)
    by_answer: list[Group] = field(default_factory=list)
    ratings_by: dict[str, list[Part]] = field(default_factory=dict)
