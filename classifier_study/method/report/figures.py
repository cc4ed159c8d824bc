"""The paper's six figures, the learning curves, and rechecking."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.ticker import NullLocator, PercentFormatter

from classifier_study.method.results import METRICS, Report, TopicResult
from evalsite.core.wording import share
from evalsite.core.writing.figures import ACCENT, CONTRAST, FAINT, MUTED, new_figure, render, shorten

_TRAINED_ON = {
    "self": "the authority",
    "cross": "a stand-in",
    "conservative": "the conservative stand-in",
    "liberal": "the liberal stand-in",
    "union": "the union",
    "intersection": "the intersection",
}
_MOST_NAMED_TOPICS = 12


def _limits(scores: Sequence[float]) -> tuple[float, float]:
    """Give an axis that fits the scores with some room, within 0 and 1."""
    room = max(0.08 * (max(scores) - min(scores)), 0.02)
    return max(min(scores) - room, 0), min(max(scores) + room, 1)


def _scatter(x: str, y: str, metric: str, axes: Axes, report: Report, results: list[TopicResult]) -> None:
    """Draw a point for each topic and stand-in, or for each topic in section 4.2."""
    if x == "self":
        points = [(pair.authority_scores[metric], pair.scores[metric]) for r in results for pair in r.pairs]
    else:
        points = [(r.conditions[x][metric], r.conditions[y][metric]) for r in results if x in r.conditions]
    xs, ys = np.array(points).T
    bottom, top = _limits([*xs, *ys])
    bottom = 0 if metric == "depth" else bottom
    axes.plot([0, top], [0, top], color=MUTED, linewidth=0.9, label="Equal")
    name = METRICS[metric]
    if metric == "depth":
        name = f"Depth for {share(report.settings.recall)} recall"
        axes.plot([0, top / 2], [0, top], "--", color=CONTRAST, label="Twice as deep")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0 if top > 0.04 else 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0 if top > 0.04 else 1))
    elif xs.any():
        slope = float(xs @ ys / (xs @ xs))
        axes.plot(
            [0, 1], [0, slope], "--", color=CONTRAST, label=f"Fit through the origin: slope {slope:.2f}"
        )
    size, alpha = (4.5, 0.55) if len(xs) > 30 else (6.5, 0.8)
    axes.plot(xs, ys, "o", color=ACCENT, markersize=size, alpha=alpha, markeredgewidth=0, clip_on=False)
    axes.locator_params(nbins=6, steps=[1, 2, 5, 10])
    axes.set(xlim=(bottom, top), ylim=(bottom, top))
    axes.set(xlabel=f"{name}, trained on {_TRAINED_ON[x]}", ylabel=f"{name}, trained on {_TRAINED_ON[y]}")


def _random_errors(axes: Axes, report: Report, results: list[TopicResult]) -> None:
    topics = sorted(((r.simulated, r.topic) for r in results if r.simulated), key=lambda each: each[0].mean)
    mean, low, high, actual = np.array([(s.mean, s.low, s.high, s.actual) for s, _ in topics]).T
    places = np.arange(1, len(topics) + 1)
    width = float(np.clip(160 / len(topics), 0.3, 9))
    size = float(np.clip(width * 1.5, 2, 6))
    axes.vlines(places, low, high, color="#b9c6d2", linewidth=width, label="95% simulated")
    axes.plot(places, mean, "_", color=ACCENT, markersize=size + 2, markeredgewidth=1.4, label="Their mean")
    axes.plot(places, actual, "o", color=CONTRAST, markersize=size, markeredgewidth=0, label="Actual")
    axes.set(xlim=(0.3, len(topics) + 0.7), ylabel="Max F1")
    axes.set_ylim(min(low.min(), actual.min()) - 0.03, max(high.max(), actual.max()) + 0.03)
    axes.locator_params(axis="y", steps=[1, 2, 5, 10])
    if len(topics) <= _MOST_NAMED_TOPICS and all(name for _, name in topics):
        names = [shorten(name, 13) for _, name in topics]
        axes.set_xticks(places, names, rotation=25, ha="right", rotation_mode="anchor", fontsize=7.5)
    else:
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        axes.set_xlabel("Topics, in order of the simulations' mean")


def _learning_curve(axes: Axes, report: Report, results: list[TopicResult]) -> None:
    curve = report.curve
    axes.plot(curve.labels, curve.authority, "o-", color=ACCENT, markersize=5, label="The authority's labels")
    axes.plot(curve.labels, curve.stand_in, "s--", color=CONTRAST, markersize=5, label="A stand-in's labels")
    axes.set_ylim(_limits([*curve.authority, *curve.stand_in]))
    axes.set(xscale="log", xlabel="Training labels a topic", ylabel="Max F1")
    axes.set_xticks(curve.labels, [f"{labels:,.0f}" for labels in curve.labels])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y", color=FAINT)


def _recheck(axes: Axes, report: Report, results: list[TopicResult]) -> None:
    assert report.recheck is not None
    own, cross = (report.means[condition]["max_f1"] for condition in ("self", "cross"))
    shares, doubt, random = [0, *report.recheck.shares], report.recheck.doubt, report.recheck.random
    axes.plot(shares, [cross, *doubt], "o-", color=ACCENT, markersize=5, label="Most doubted")
    axes.plot(shares, [cross, *random], "s--", color=CONTRAST, markersize=5, label="At random")
    axes.axhline(own, color=MUTED, linewidth=0.9, label="Authority")
    axes.set(xlabel="A stand-in's labels rechecked by the authority", ylabel="Max F1")
    axes.set_xticks(shares, [share(each) for each in shares])
    axes.set_ylim(_limits([own, cross, *doubt, *random]))
    axes.locator_params(axis="y", steps=[1, 2, 5, 10])
    axes.grid(axis="y", color=FAINT)


_DRAWINGS: dict[str, Callable[[Axes, Report, list[TopicResult]], None]] = {
    "ranking": partial(_scatter, "self", "cross", "max_f1"),
    "decisions": partial(_scatter, "self", "cross", "f1"),
    "strictness": partial(_scatter, "conservative", "liberal", "max_f1"),
    "combination": partial(_scatter, "intersection", "union", "max_f1"),
    "random-errors": _random_errors,
    "effort": partial(_scatter, "self", "cross", "depth"),
    "learning-curve": _learning_curve,
    "recheck": _recheck,
}


def pictures(key: str, report: Report, results: list[TopicResult], formats: Sequence[str]) -> list[bytes]:
    """Draw one of the report's figures once, and write it in each of the formats."""
    with new_figure(4.6, 4.6, margins=(0.72, 0.62, 0.22, 0.36)) as (figure, axes):
        _DRAWINGS[key](axes, report, results)
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1.015), ncols=3, borderaxespad=0, columnspacing=1.2)
        # Fixed places, and one font for plain text, spare matplotlib most of its layout work.
        axes.xaxis.set_label_coords(0.5, -0.085)
        axes.yaxis.set_label_coords(-0.135, 0.5)
        for text in figure.findobj(Text):
            if text.get_text().isascii():
                text.set_fontfamily("DejaVu Sans")
    return [render(figure, format) for format in formats]
