"""The settings that shape a comparison's pages. Opening voting freezes them."""

from collections import Counter
from dataclasses import dataclass, field

from comparisons.method.output import Kind
from evalsite.core import limits
from evalsite.core.errors import InputError

DEFAULT_DEPTH = {Kind.SKETCH: 10, Kind.THESAURUS: 20, Kind.TERMS: 1000}
TERMS_PER_PAGE = 20
LETTERS = "ABCDEFGHIJKL"
"""Stand for the systems in addresses, options and tables, by position."""
MAX_SYSTEMS = len(LETTERS)
MAX_PAGES = 200_000

RANGES = {
    "depth": (1, limits.OUTPUT_ENTRIES),
    "threshold": (0, limits.OUTPUT_ENTRIES),
    "sample_size": (1, limits.OUTPUT_ENTRIES),
    "evaluators": (1, 10_000),
    "minutes": (1, 10_000),
    "seed": (0, 2**31 - 1),
    "checks": (0, 20),
    "click_cap": (1, limits.NET_CLICKS),
}


class RulesError(InputError):
    """These rules give no pages to vote on, but others could with the same outputs."""


@dataclass(frozen=True)
class Rules:
    depth: int | None = None
    """How many items of each list are compared. None is the kind's default, or a shorter system's length."""
    threshold: int = 2
    """A relation that differs by more than this gets buttons as a whole."""
    match_case: bool = False
    headwords: list[str] = field(default_factory=list)
    """Compare only these. Empty means all that are shared."""
    sample_size: int | None = None
    seed: int = 0
    pairs: dict[str, str] = field(default_factory=dict)
    """A relation of A to its partner in B, or to "" for none. The rest are paired by name or content."""
    leave_out: list[str] = field(default_factory=list)
    show_common: bool = False
    show_scores: bool = False
    show_examples: bool = True
    checks: int = 0
    click_cap: int = limits.NET_CLICKS
    pairing: list[list[str]] = field(default_factory=list)
    """Like `pairs`, for any number of systems: each row has a relation of each system, or "" for none."""
    evaluators: int | None = None
    minutes: int | None = None
    """What each of the `evaluators` will give. The two propose a sample and a quota."""

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise InputError(f"The {name.replace('_', ' ')} must be from {low} to {high:,}, not {value}.")
        cells = Counter(cell for row in self.chosen_rows for cell in enumerate(row) if cell[1])
        if repeated := [name for (_, name), count in cells.items() if count > 1]:
            raise InputError(f"“{min(repeated)}” is paired with two relations. Give it one partner.")

    @property
    def chosen_rows(self) -> list[list[str]]:
        """The rows of the pairing that the researcher has fixed. Systems past a row's end are paired for them."""
        return [*map(list, self.pairs.items()), *self.pairing]
