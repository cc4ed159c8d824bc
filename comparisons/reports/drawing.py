"""Drawing a chart. A margin to the right of zero favours A, and the axis says so in words."""

from functools import lru_cache
from unicodedata import east_asian_width

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from comparisons.reports.charts import NARROW_WIDTH, WIDTH, Chart
from evalsite.core.wording import number, span
from evalsite.core.writing.figures import ACCENT, CONTRAST, INK, MUTED, new_figure, render, shorten

INCHES_A_LETTER = 0.078
EDGE = 0.12
BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}


@lru_cache(maxsize=64)
def draw(chart: Chart, format: str, *, narrow: bool = False) -> bytes:
    width = NARROW_WIDTH if narrow else WIDTH
    labels = [_label(label, 17 if narrow else 26) for label, margin in chart.bars if margin is not None]
    left = EDGE if chart.intervals else 2 * EDGE + INCHES_A_LETTER * max(3, *map(_letters, labels))
    with new_figure(width, chart.height, margins=(left, 0.55, EDGE, 0.5)) as (figure, axes):
        axes.axvline(0, color=MUTED, linewidth=0.9, zorder=1)
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
        axes.set_ylim(len(chart.bars) - 0.4, -0.6)
        axes.set_xlabel(chart.unit, loc="right" if narrow and not chart.intervals else "center")
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], integer=not chart.places))
        if chart.intervals:
            _intervals(axes, chart)
        else:
            _bars(axes, chart, labels, width, width - left - EDGE)
        _directions(figure, chart, width)
    return render(figure, format)


def _letters(text: str) -> int:
    """Its width. A Chinese or Japanese character takes the room of two letters."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def _label(text: str, length: int) -> str:
    """Shortened in the middle: "verbs with X as object" and "verbs with X as subject" differ at the end."""
    text = " ".join(text.split())
    length = length * len(text) // _letters(text) if text else length
    return text if len(text) <= length else shorten(text, length // 2) + text[length // 2 - length :]


def _told_apart(systems: tuple[str, ...], length: int) -> list[str]:
    labels = [_label(name, length) for name in systems]
    if labels[0] != labels[1]:
        return labels
    first_difference = next(
        (at for at, (a, b) in enumerate(zip(*systems, strict=False)) if a != b), min(map(len, systems))
    )
    start = max(0, first_difference - length // 3)
    return [shorten(f"…{name[start:]}", length) for name in systems]


def _colour(margin: float) -> str:
    return ACCENT if margin > 0 else CONTRAST if margin < 0 else MUTED


def _directions(figure: Figure, chart: Chart, width: float) -> None:
    a, b = _told_apart(chart.systems, int(width / 2 / INCHES_A_LETTER) - 3)
    for inches, left, right in [(0.08, b, a), (0.26, "← better", "better →")]:
        height = 1 - inches / chart.height
        figure.text(EDGE / width, height, left, color=CONTRAST, va="top")
        figure.text(1 - EDGE / width, height, right, color=ACCENT, va="top", ha="right")


def _intervals(axes: Axes, chart: Chart) -> None:
    mean = chart.bars[0][1] or 0
    reach = max([abs(mean), *(abs(end) for interval in chart.intervals for end in interval or ())]) or 1
    axes.set_xlim(-1.08 * reach, 1.08 * reach)
    axes.set_yticks([])
    for row, ((label, _), interval) in enumerate(zip(chart.bars, chart.intervals, strict=True)):
        figures = f"{number(mean, 2, signed=True)} ({span(interval) if interval else 'no interval'})"
        for height, text, colour in [(row - 0.32, label, INK), (row - 0.08, figures, MUTED)]:
            axes.text(0, height, text, color=colour, transform=axes.get_yaxis_transform(), bbox=BACKING)
        if interval:
            axes.plot(interval, [row + 0.18] * 2, color=_colour(mean), marker="|", markersize=9, linewidth=2)
        axes.plot([mean], [row + 0.18], color=_colour(mean), marker="o", markersize=8)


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
