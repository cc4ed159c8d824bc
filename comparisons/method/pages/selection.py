"""The record of what went into a comparison's pages, and what did not."""

from dataclasses import dataclass, field

from comparisons.method.pages.pairing import Relation
from comparisons.method.pages.rules import Rules
from comparisons.method.pages.sampling import Stratum


@dataclass
class Selection:
    """The depth and the sample are those of the first round. A system that joins later keeps to them."""

    depth: int
    depth_dropped: bool
    pairing: list[Relation]
    shared: int
    """Headwords that all the systems of the first round have."""
    only: list[int]
    """For each system, its headwords that are not among those."""
    not_sampled: int
    not_found: list[str]
    identical: int = 0
    """Sampled headwords on which no pair of the first round differs."""
    hidden: int = 0
    near_misses: list[int] = field(default_factory=list)
    strata: list[Stratum] = field(default_factory=list)
    unstratified: int = 0
    """Headwords that were left out because the table of strata lacks them."""
    proposed_sample: int | None = None
    proposed_quota: int | None = None
    """Pages for each evaluator. It and the sample are proposed from the time that people will give."""

    @property
    def sampled(self) -> int:
        return self.shared - self.not_sampled

    def was_drawn(self, rules: Rules) -> bool:
        """Tell whether the sample is a random draw, rather than every headword that is shared or listed."""
        return self.not_sampled > 0 and self.sampled == (rules.sample_size or self.proposed_sample)
