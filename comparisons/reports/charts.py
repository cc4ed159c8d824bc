"""What each figure shows, apart from how it is drawn. A page needs only this, so it never waits for matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby

import numpy as np

from comparisons.method.statistics.result import Outcome, Result, Split
from comparisons.method.statistics.votes import Totals
from comparisons.reports.rankings import pair_rows
from comparisons.services.counting import CountedVotes
from evalsite.core.wording import counted, number, span, whole_range

MOST_BARS = 14
MOST_ANSWERS = 6
WIDTH, NARROW_WIDTH = 4.9, 3.5
PIXELS_AN_INCH = 96
OVER = "\N{NO-BREAK SPACE}over "
"""Stands between two systems' names in a label."""

Bar = tuple[str, float | None]
"""A label and its margin. Without a margin it is a heading, or stands for bars that were left out."""


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    caption: str
    systems: tuple[str, ...]
    """The two that a margin above and below zero favours. Empty if the rows are about different systems."""
    unit: str
    bars: tuple[Bar, ...]
    places: int = 0
    intervals: tuple[tuple[float, float] | None, ...] = ()
    """If there are any, each margin is a point with its interval, not a bar."""
    ranks: tuple[tuple[int, int], ...] = ()
    """If there are any, each bar is a system's rating, beside its range of rank."""

    @property
    def key(self) -> str:
        """Changes whenever the picture would."""
        return sha256(repr(self).encode()).hexdigest()[:20]

    @property
    def height(self) -> float:
        return (
            1.1
            + len(self.bars) * (0.75 if self.intervals else 0.44 if self.ranks else 0.25)
            - 0.3 * (not self.systems)
        )

    @property
    def pixels(self) -> tuple[int, int, int]:
        """The width, the width on a phone, and the height."""
        wide, narrow, high = (round(inches * PIXELS_AN_INCH) for inches in (WIDTH, NARROW_WIDTH, self.height))
        return wide, narrow, high

    @property
    def description(self) -> str:
        """The picture in words, for those who cannot see it."""
        parts = [
            label if value is None else f"{label}: {number(value, self.places, signed=True)}"
            for label, value in self.bars
        ]
        for place, interval in enumerate(self.intervals):
            parts[place] += f", interval {span(interval)}" if interval else ", no interval"
        for place, rank in enumerate(self.ranks):
            parts[place] += f", rank {whole_range(rank)}"
        favours = f"; above zero favours {self.systems[0]}" if self.systems else ""
        return f"{self.unit}{favours}. {'; '.join(parts)}."


def charts(votes: CountedVotes, result: Result, *, labelled: bool = False) -> dict[str, Chart]:
    """List the figures of a result, by name. Evaluators have their labels only if `labelled`: figures go in papers."""
    found = outcome_charts(result, votes.scope.subject_noun)
    if found and not result.is_ranking:
        names = list(map(votes.labelled, votes.names)) if labelled else votes.names
        found |= {chart.name: chart for chart in _slices(votes, result, names) if chart.bars}
    return found


def outcome_charts(outcome: Outcome, noun: str) -> dict[str, Chart]:
    """List the figures that need only the outcome, as an earlier round has it. There are none before a vote."""
    found = [_steps(outcome, noun) if outcome.is_ranking else _margin(outcome), _ratings(outcome, noun)]
    return {chart.name: chart for chart in found if outcome.cells and chart.bars}


def _slices(counted_votes: CountedVotes, result: Result, names: list[str]) -> list[Chart]:
    scope, votes = counted_votes.scope, counted_votes.votes
    systems, noun = scope.systems, scope.subject_noun
    assert result.page_split, "Two systems have one."
    assert result.evaluator_split

    def points(name: str, title: str, caption: str, bars: Sequence[Bar]) -> Chart:
        return Chart(name, title, caption, systems, "Margin in points", tuple(bars))

    return [
        points(
            "pages",
            f"By {noun}",
            _split(result.page_split, systems, "ahead", "on", noun),
            _of_totals(votes.by_page, counted_votes.pages.titles),
        ),
        points(
            "evaluators",
            "By evaluator",
            _split(result.evaluator_split, systems, "preferred", "by", "evaluator"),
            _of_totals(votes.by_evaluator, names),
        ),
        points(
            "relations",
            "By relation",
            "Clicks on a relation's items and on the relation as a whole, over all headwords.",
            _ends([each.name for each in result.by_relation], [each.margin for each in result.by_relation]),
        ),
        points(
            "bands",
            "By rank",
            "Each term counts in the band of its rank in its own system's list.",
            [(f"Ranks {each.name}", each.margin) for each in result.by_band],
        ),
        _answers(result, systems),
    ]


def _ratings(outcome: Outcome, noun: str) -> Chart:
    ranked = [outcome.systems[position] for position in outcome.order]
    return Chart(
        "ratings",
        "Ratings and ranks",
        f"A rating is the points a {noun} by which a system is above the average system. "
        "Beside it are the places that it could hold, given which differences are more than chance.",
        (),
        f"Rating, in points a {noun}",
        tuple((each.name, each.rating) for each in ranked if ranked[0].rating is not None),
        places=2,
        ranks=tuple(each.rank for each in ranked),
    )


def _steps(outcome: Outcome, noun: str) -> Chart:
    rows = [
        row for row in pair_rows(outcome) if row.places[1] == row.places[0] + 1 and row.margin is not None
    ]
    return Chart(
        "margin",
        "Each system against the next",
        f"The dot is the difference of two ratings, and the line is its own 95% interval by the {outcome.rule} rule. "
        "The ranks are stricter, since they allow for the number of pairs.",
        (),
        f"Margin, in points a {noun}",
        tuple((f"{row.ahead}{OVER}{row.behind}", row.margin) for row in rows),
        places=2,
        intervals=tuple(row.interval for row in rows),
    )


def _margin(result: Outcome) -> Chart:
    return Chart(
        "margin",
        "The average margin",
        "The dot is the average margin of one evaluator on one page, and the line is its 95% interval by the "
        f"{result.rule} rule. A line that stays clear of zero means more than chance.",
        tuple(system.name for system in result.systems),
        "Average margin, in points a page",
        (("Other people, on other words", result.mean_margin), ("These evaluators only", result.mean_margin)),
        places=2,
        intervals=(result.interval, result.these_evaluators.interval),
    )


def _answers(result: Result, systems: tuple[str, ...]) -> Chart:
    bars: list[Bar] = []
    for question, found in groupby(result.by_answer, lambda group: group.question):
        groups = list(found)
        bars.append((question, None))
        bars += [(f"{each.answer} ({each.evaluators:,})", each.mean_margin) for each in groups[:MOST_ANSWERS]]
        if rest := groups[MOST_ANSWERS:]:
            mean = sum(each.margin for each in rest) / sum(each.cells for each in rest)
            bars.append((f"all others ({sum(each.evaluators for each in rest):,})", mean))
    caption = "The number of evaluators is in brackets. Small groups differ a good deal by chance."
    unit = "Average margin, in points a page"
    return Chart("answers", "By background", caption, systems, unit, tuple(bars), places=2)


def _split(split: Split, systems: tuple[str, ...], verb: str, by: str, noun: str) -> str:
    a, b = systems
    return (
        f"{a} is {verb} {by} {counted(split.a, noun)}, {b} {by} {split.b:,} and neither {by} {split.level:,}."
    )


def _of_totals(totals: Totals, names: Sequence[str]) -> list[Bar]:
    seen = np.flatnonzero(totals.seen)
    return _ends([names[place] for place in seen.tolist()], totals.margin[seen].tolist())


def _ends(names: Sequence[str], margins: Sequence[int]) -> list[Bar]:
    """Order bars from the best for A to the best for B. Of a long list, keep only the two ends."""
    order = sorted(range(len(names)), key=lambda place: -margins[place])
    bars: list[Bar] = [(names[place], margins[place]) for place in order]
    if len(bars) > MOST_BARS + 1:
        half = MOST_BARS // 2
        bars[half:-half] = [(f"… {len(bars) - MOST_BARS:,} more in between", None)]
    return bars
