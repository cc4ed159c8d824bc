"""Which of a comparison's votes are read, and for whom."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from comparisons.method.output import Kind
from comparisons.method.pages.rules import LETTERS
from comparisons.models import Comparison, Page


@dataclass(frozen=True)
class Scope:
    comparison: Comparison
    anonymous: bool = False
    """For the public: nothing that was typed by or about a person, or that singles one out."""
    pair: tuple[int, int] | None = None
    """The positions of two systems, to read only their own pages, as if there were no other system."""

    @cached_property
    def positions(self) -> tuple[int, ...]:
        # A system may have been added since the comparison was loaded.
        comparison = self.comparison
        return self.pair or tuple(
            each.position for each in comparison.systems.all() if each.round <= comparison.round
        )

    @cached_property
    def systems(self) -> tuple[str, ...]:
        """The names of the systems."""
        names = self.comparison.system_names
        return tuple(names[position] for position in self.positions)

    @property
    def pages(self) -> QuerySet[Page]:
        """The real pages of these systems, in order of number."""
        among = {"system_a__in": self.positions, "system_b__in": self.positions}
        return self.comparison.real_pages.filter(round__lte=self.comparison.round, **among).order_by("number")

    @property
    def is_ranking(self) -> bool:
        return len(self.positions) > 2

    @property
    def subject_noun(self) -> str:
        """What readers call a subject. A band of terms has one page if there are two systems."""
        if self.comparison.kind != Kind.TERMS:
            return "headword"
        return "band" if self.is_ranking else "page"


def pair_key(a: int, b: int) -> str:
    """Name a pair of positions in an address, as "A-C"."""
    return f"{LETTERS[min(a, b)]}-{LETTERS[max(a, b)]}"
