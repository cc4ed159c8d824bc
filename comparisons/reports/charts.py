"""What each figure shows, apart from how it is drawn. A page needs only this, so it never waits for matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby

import numpy as np

from comparisons.method.output import Kind
from comparisons.method.statistics.result import Result, Split
from comparisons.method.statistics.votes import Totals
from comparisons.services.counting import Reading
from evalsite.core.wording import counted, number, span

MOST_BARS = 14
MOST_ANSWERS = 6
WIDTH, NARROW_WIDTH = 4.9, 3.5
PIXELS_AN_INCH = 96

Bar = tuple[str, float | None]
"""A label and its margin. Without a margin it is a heading, or stands for bars that were left out."""


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    caption: str
    systems: tuple[str, ...]
    unit: str
    bars: tuple[Bar, ...]
    places: int = 0
    intervals: tuple[tuple[float, float] | None, ...] = ()
    """If there are any, each margin is a point with its interval, not a bar."""

    @property
    def key(self) -> str:
        """Changes whenever the picture would."""
        return sha256(repr(self).encode()).hexdigest()[:20]

    @property
    def height(self) -> float:
        return 1.1 + len(self.bars) * (0.75 if self.intervals else 0.25)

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
        return f"{self.unit}; above zero favours {self.systems[0]}. {'; '.join(parts)}."


def charts(reading: Reading, result: Result) -> dict[str, Chart]:
    """The figures that this comparison has, by name. There are none before the first vote."""
    if not result.cells:
        return {}
    systems, votes = reading.comparison.system_names, reading.votes
    noun = "page" if reading.comparison.kind == Kind.TERMS else "headword"

    def points(name: str, title: str, caption: str, bars: Sequence[Bar]) -> Chart:
        return Chart(name, title, caption, systems, "Margin in points", tuple(bars))

    found = [
        _margin(result, systems),
        points(
            "pages",
            f"By {noun}",
            _split(result.page_split, systems, "ahead", "on", noun),
            _of_totals(votes.by_page, reading.pages.titles),
        ),
        points(
            "evaluators",
            "By evaluator",
            _split(result.evaluator_split, systems, "preferred", "by", "evaluator"),
            _of_totals(votes.by_evaluator, reading.names),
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
    return {chart.name: chart for chart in found if chart.bars}


def _margin(result: Result, systems: tuple[str, ...]) -> Chart:
    return Chart(
        "margin",
        "The average margin",
        "The dot is the average margin of one evaluator on one page, and the line is its 95% interval. "
        "A line that stays clear of zero means more than chance.",
        systems,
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
    """From the best for A to the best for B. Of a long list, only its two ends."""
    order = sorted(range(len(names)), key=lambda place: -margins[place])
    bars: list[Bar] = [(names[place], margins[place]) for place in order]
    if len(bars) > MOST_BARS + 1:
        half = MOST_BARS // 2
        bars[half:-half] = [(f"… {len(bars) - MOST_BARS:,} more in between", None)]
    return bars
