"""The settings that shape a comparison's pages. Opening voting freezes them."""

from dataclasses import dataclass, field

from comparisons.method.output import Kind
from evalsite.core import limits
from evalsite.core.errors import InputError

DEFAULT_DEPTH = {Kind.SKETCH: 10, Kind.THESAURUS: 20, Kind.TERMS: 1000}
TERMS_PER_PAGE = 20

RANGES = {
    "depth": (1, limits.OUTPUT_ENTRIES),
    "threshold": (0, limits.OUTPUT_ENTRIES),
    "sample_size": (1, limits.OUTPUT_ENTRIES),
    "seed": (0, 2**31 - 1),
    "checks": (0, 20),
    "click_cap": (1, limits.NET_CLICKS),
}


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

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise InputError(f"The {name.replace('_', ' ')} must be from {low} to {high:,}, not {value}.")
        partners = [name for name in self.pairs.values() if name]
        if repeated := {name for name in partners if partners.count(name) > 1}:
            raise InputError(f"“{min(repeated)}” is paired with two relations. Give it one partner.")
