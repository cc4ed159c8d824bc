"""Everyone's votes as arrays, and their sums by cell, page, evaluator and target.

Pages, evaluators and targets are numbered from 0 within the comparison.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from comparisons.method.pages.content import ROW, A, B
from comparisons.method.statistics.arrays import Floats, Ints, Mask, sums
from comparisons.method.statistics.ratings import Cells, pairs_of


@dataclass(frozen=True)
class Matchups:
    """What each page compares. Each array has an entry for each page."""

    systems: int
    pair: Ints
    """A place in `pairs_of(systems)`."""
    subject: Ints
    share: Floats
    """Of the subjects, those on which its pair has a page. The rest are known ties."""
    strata: list[str]
    stratum: Ints
    """A place in `strata`, if there are any."""
    share_in_stratum: Floats


def _unpack(packed: Sequence[bytes]) -> tuple[Ints, Ints]:
    """Give the columns of all the packed rows, and how many rows each string held."""
    sizes = np.fromiter(map(len, packed), np.int64, len(packed)) // ROW.size
    return np.frombuffer(b"".join(packed), "<i4").reshape(-1, 4).T, sizes


class Targets:
    """The targets, page after page. `system` is A or B on its page, and `owner` that system's position."""

    def __init__(self, packed_pages: Sequence[bytes], matchups: Matchups) -> None:
        columns, sizes = _unpack(packed_pages)
        self.system, self.weight, self.relation, self.rank = np.ascontiguousarray(columns)
        self.pages, self.count = len(sizes), len(self.system)
        self.page = np.repeat(np.arange(self.pages), sizes)
        self.first = np.cumsum(sizes) - sizes
        self.whole = self.rank == 0
        self.matchups = matchups
        self.owner = np.array(pairs_of(matchups.systems))[matchups.pair[self.page], self.system]


class Totals:
    """The sums of each page, evaluator or pair."""

    def __init__(self, votes: Votes, groups: Ints, count: int) -> None:
        self.cells = np.bincount(groups, minlength=count)
        self.clicks = sums(groups, votes.clicks, count)
        self.score_a, self.score_b = (sums(groups, votes.scores[:, system], count) for system in (A, B))
        self.margin = self.score_a - self.score_b
        self.seen = self.cells > 0


class Votes:
    """Everyone's cells. `evaluator`, `page`, `a_left`, `scores`, `margins` and `clicks` have an entry for each."""

    def __init__(
        self,
        targets: Targets,
        evaluators: int,
        *,
        evaluator: Ints,
        page: Ints,
        a_left: Mask,
        counts: Sequence[bytes],
    ) -> None:
        self.targets, self.evaluators = targets, evaluators
        self.evaluator, self.page, self.a_left = evaluator, page, a_left
        (place, self._plus, self._minus, points), sizes = _unpack(counts)
        self._points = points.astype(float)
        self._cell = np.repeat(np.arange(len(sizes)), sizes)
        self._target = np.repeat(targets.first[page], sizes) + place
        cell_and_system = 2 * self._cell + targets.system[self._target]
        self.scores = sums(cell_and_system, self._points, 2 * len(sizes)).reshape(-1, 2)
        self.margins = self.scores[:, A] - self.scores[:, B]
        self.clicks = sums(self._cell, self._plus + self._minus, len(sizes))

    @cached_property
    def cells(self) -> Cells:
        """What the ratings are fitted to: each margin, times its pair's share."""
        matchups, page = self.targets.matchups, self.page
        values = self.margins * matchups.share[page]
        return Cells(matchups.systems, self.evaluator, matchups.subject[page], matchups.pair[page], values)

    @cached_property
    def by_pair(self) -> Totals:
        return Totals(self, self.cells.pair, len(pairs_of(self.cells.systems)))

    @cached_property
    def by_page(self) -> Totals:
        return Totals(self, self.page, self.targets.pages)

    @cached_property
    def by_evaluator(self) -> Totals:
        return Totals(self, self.evaluator, self.evaluators)

    @cached_property
    def points_given(self) -> Ints:
        """Each evaluator's points, whichever way they went."""
        by_cell = sums(self._cell, np.abs(self._points), len(self.page))
        return sums(self.evaluator, by_cell, self.evaluators)

    # The rest have an entry for each target.

    @cached_property
    def points(self) -> Ints:
        return sums(self._target, self._points, self.targets.count)

    @cached_property
    def plus(self) -> Ints:
        return sums(self._target, self._plus, self.targets.count)

    @cached_property
    def minus(self) -> Ints:
        return sums(self._target, self._minus, self.targets.count)

    @cached_property
    def liked_by(self) -> Ints:
        """How many evaluators clicked + more often than -."""
        return sums(self._target, self._points > 0, self.targets.count)

    @cached_property
    def disliked_by(self) -> Ints:
        return sums(self._target, self._points < 0, self.targets.count)

    @cached_property
    def seen_by(self) -> Ints:
        return self.by_page.cells[self.targets.page]
