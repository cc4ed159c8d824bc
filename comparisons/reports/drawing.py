"""Drawing a chart. A margin to the right of zero favours A, and the axis says so in words."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from unicodedata import east_asian_width

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from comparisons.reports.charts import NARROW_WIDTH, OVER, WIDTH, Chart
from evalsite.core.wording import number, span, whole_range
from evalsite.core.writing.figures import ACCENT, CONTRAST, FAINT, INK, MUTED, new_figure, render, shorten

INCHES_A_LETTER = 0.078
EDGE = 0.12
RANKS_SHARE = 0.36
"""Of the width, in the figure of the ratings."""
BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}


@lru_cache(maxsize=64)
def draw(chart: Chart, format: str, *, narrow: bool = False) -> bytes:
    width = NARROW_WIDTH if narrow else WIDTH
    labels = [_label(label, 17 if narrow else 26) for label, margin in chart.bars if margin is not None]
    is_wide = chart.intervals or chart.ranks
    left = EDGE if is_wide else 2 * EDGE + INCHES_A_LETTER * max(3, *map(_letters, labels))
    right = EDGE + RANKS_SHARE * width * bool(chart.ranks)
    with new_figure(width, chart.height, margins=(left, 0.55, right, 0.5 if chart.systems else 0.2)) as (
        figure,
        axes,
    ):
        axes.axvline(0, color=MUTED, linewidth=0.9, zorder=1)
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
        axes.set_ylim(len(chart.bars) - 0.4, -0.6)
        axes.set_xlabel(chart.unit, loc="right" if narrow and not is_wide else "center")
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], integer=not chart.places))
        if chart.intervals:
            _intervals(axes, chart, width)
        elif chart.ranks:
            _ratings(axes, chart, width)
            _ranks(figure, axes, chart, width)
        else:
            _bars(axes, chart, labels, width, width - left - EDGE)
        if chart.systems:
            _directions(figure, chart, width)
    return render(figure, format)


def _letters(text: str) -> int:
    """Measure a text in letters. A Chinese or Japanese character takes the room of two letters."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def _label(text: str, length: int) -> str:
    """Shorten a label in the middle: "verbs with X as object" and "verbs with X as subject" differ at the end."""
    text = " ".join(text.split())
    length = length * len(text) // _letters(text) if text else length
    return text if len(text) <= length else shorten(text, length // 2) + text[length // 2 - length :]


def _told_apart(names: Sequence[str], length: int) -> list[str]:
    """Shorten names. One that would then look like another starts just before it differs from that one."""
    labels = [_label(name, length) for name in names]

    def distinct(name: str, label: str) -> str:
        alike = [other for other, its in zip(names, labels, strict=True) if its == label and other != name]
        if not alike:
            return label
        shared = takewhile(lambda letters: len(set(letters)) == 1, zip(name, *alike, strict=False))
        start = max(0, len(list(shared)) - length // 3)
        return shorten(f"…{name[start:]}", length)

    return list(map(distinct, names, labels, strict=True))


def _colour(margin: float) -> str:
    return ACCENT if margin > 0 else CONTRAST if margin < 0 else MUTED


def _directions(figure: Figure, chart: Chart, width: float) -> None:
    a, b = _told_apart(chart.systems, int(width / 2 / INCHES_A_LETTER) - 3)
    for inches, left, right in [(0.08, b, a), (0.26, "← better", "better →")]:
        height = 1 - inches / chart.height
        figure.text(EDGE / width, height, left, color=CONTRAST, va="top")
        figure.text(1 - EDGE / width, height, right, color=ACCENT, va="top", ha="right")


def _intervals(axes: Axes, chart: Chart, width: float) -> None:
    means = [mean or 0 for _, mean in chart.bars]
    ends = [*means, *(end for interval in chart.intervals for end in interval or ())]
    reach = max(map(abs, ends)) or 1
    axes.set_xlim(-1.08 * reach if chart.systems else min(0, *ends) - 0.08 * reach, 1.08 * reach)
    axes.set_yticks([])
    for row, ((label, _), mean, interval) in enumerate(zip(chart.bars, means, chart.intervals, strict=True)):
        if OVER in label:
            label = OVER.join(_told_apart(label.split(OVER), int(width / 2 / INCHES_A_LETTER) - 5))
        figures = f"{number(mean, 2, signed=True)} ({span(interval) if interval else 'no interval'})"
        for height, text, colour in [(row - 0.32, label, INK), (row - 0.08, figures, MUTED)]:
            axes.text(0, height, text, color=colour, transform=axes.get_yaxis_transform(), bbox=BACKING)
        if interval:
            axes.plot(interval, [row + 0.18] * 2, color=_colour(mean), marker="|", markersize=9, linewidth=2)
        axes.plot([mean], [row + 0.18], color=_colour(mean), marker="o", markersize=8)


def _ratings(axes: Axes, chart: Chart, width: float) -> None:
    values = [rating or 0 for _, rating in chart.bars]
    reach = max(map(abs, values)) or 1
    axes.set_xlim(-1.75 * reach, 1.75 * reach)  # With room for the figures at the ends of the bars.
    axes.set_yticks([])
    rows = [row + 0.2 for row in range(len(values))]
    bars = axes.barh(rows, values, height=0.3, color=[_colour(value) for value in values])
    texts = ["no votes" if rating is None else number(rating, 2, signed=True) for _, rating in chart.bars]
    axes.bar_label(bars, texts, padding=3, fontsize=8.5)
    length = int((1 - RANKS_SHARE) * width / INCHES_A_LETTER) - 3
    for row, name in enumerate(_told_apart([name for name, _ in chart.bars], length)):
        axes.text(0, row - 0.1, name, transform=axes.get_yaxis_transform(), bbox=BACKING)


def _ranks(figure: Figure, beside: Axes, chart: Chart, width: float) -> None:
    """Draw each system's range of rank, in a panel on the right."""
    box, count = beside.get_position(), len(chart.ranks)
    left = box.x1 + 2 * EDGE / width
    axes = figure.add_axes((left, box.y0, 1 - left - EDGE / width, box.height), sharey=beside)
    axes.spines["left"].set_visible(False)
    axes.set_xlim(0.5, count + 0.5)
    axes.set_xticks(range(1, count + 1, 1 + count // 7))
    axes.set_xlabel("Rank")
    for row, (best, worst) in enumerate(chart.ranks):
        axes.plot([1, count], [row + 0.2] * 2, color=FAINT, linewidth=1)
        axes.plot([best, worst], [row + 0.2] * 2, color=INK, linewidth=2.5, marker="o", markersize=5)
        axes.text((best + worst) / 2, row - 0.05, whole_range((best, worst)), ha="center", fontsize=8.5)


def _bars(axes: Axes, chart: Chart, labels: list[str], width: float, room: float) -> None:
    """`width` is the figure's and `room` is the axes', in inches."""
    margins = {row: margin for row, (_, margin) in enumerate(chart.bars) if margin is not None}
    values = list(margins.values())
    texts = [number(margin, chart.places, signed=True) for margin in values]
    bars = axes.barh(list(margins), values, height=0.62, color=[_colour(margin) for margin in values])
    axes.bar_label(bars, texts, padding=3, fontsize=8.5)
    axes.set_yticks(list(margins), labels)
    low, high = min(0, *values), max(0, *values)
    high = high if high > low else 1
    # Leave room at both ends for the longest figure.
    share = min(0.35, (0.1 + INCHES_A_LETTER * max(map(len, texts))) / room)
    pad = (high - low) * share / (1 - 2 * share)
    axes.set_xlim(low - (pad if low else pad / 5), high + pad)
    start = (EDGE + room + EDGE - width) / room
    for row, (label, margin) in enumerate(chart.bars):
        if margin is None:
            text, where = shorten(label, int(width / INCHES_A_LETTER) - 3), axes.get_yaxis_transform()
            axes.text(
                start, row, text, color=MUTED, style="italic", va="center", transform=where, bbox=BACKING
            )
