"""The result as LaTeX tables."""

from collections.abc import Iterator

from comparisons.method.statistics.result import Chance, Outcome
from comparisons.reports.explanations import NO_INTERVAL
from comparisons.reports.rankings import PairRow, pair_rows
from evalsite.core.wording import counted, decimals, p_value, whole_range
from evalsite.core.writing.latex import escape, math, table

PAIRS_A_TABLE = 33


def tables(outcome: Outcome, label: str, noun: str) -> str:
    """Write the table of two systems, or a ranking's table of systems and then of pairs."""
    if outcome.is_ranking:
        return "\n".join([_ranking(outcome, label, noun), *_pairs(outcome, label)])
    return _two_systems(outcome, label)


def _caption(outcome: Outcome, *sentences: str) -> str:
    people = f"{counted(outcome.evaluators, 'evaluator')} on {counted(outcome.pages, 'page')}"
    excluded = f", after excluding {counted(len(outcome.excluded), 'evaluator')}" * bool(outcome.excluded)
    provisional = ["Provisional: voting had not closed."] * outcome.provisional
    return "\n".join([f"Blind comparison by {people}{excluded}.", *sentences, *provisional])


def _span(interval: tuple[float, float]) -> str:
    return " to ".join(math(end, decimals(end)) for end in interval)


def _test(label: str, chance: Chance | Outcome) -> str:
    if chance.interval is None or chance.p is None:
        return f"{label}: no interval ({NO_INTERVAL[chance.no_interval]})."
    return rf"{label}: 95\% interval {_span(chance.interval)}, ${p_value(chance.p)}$."


def _two_systems(outcome: Outcome, label: str) -> str:
    a, b = (escape(system.name) for system in outcome.systems)
    sentences = [f"The margin is the score of {a} less that of {b}: {math(outcome.margin)}."]
    if outcome.mean_margin is not None:
        sentences += [
            f"Its mean for one evaluator on one page is {math(outcome.mean_margin, 2)}.",
            _test("Over evaluators and pages", outcome),
            _test("For these evaluators only", outcome.these_evaluators),
            f"Both are by the {outcome.rule} rule.",
        ]
    rows = [
        [name, *map(math, (each.item_buttons + each.relation_buttons, each.plus, each.minus, each.score))]
        for name, each in zip((a, b), outcome.systems, strict=True)
    ]
    header = ("System", "Buttons", "$+$ clicks", "$-$ clicks", "Score")
    return table(header, rows, title="Blind comparison", caption=_caption(outcome, *sentences), label=label)


def _ranking(outcome: Outcome, label: str, noun: str) -> str:
    ranked = [outcome.systems[position] for position in outcome.order]
    rows = [
        [
            f"({place})~{escape(each.name)}",
            *(math(each.rating, 2, signed=True), whole_range(each.rank).replace("–", "--"), math(each.score)),
        ]
        for place, each in enumerate(ranked, 1)
    ]
    caption = _caption(
        outcome,
        f"A rating is the points a {noun} above the average system, fitted by least squares.",
        rf"A rank spans the places left open at the 5\% level, by the {outcome.rule} rule with Holm's method.",
    )
    return table(
        ("System", "Rating", "Rank", "Score"), rows, title="Blind ranking", caption=caption, label=label
    )


def _pairs(outcome: Outcome, label: str) -> Iterator[str]:
    rows = list(map(_pair_row, pair_rows(outcome)))
    caption = (
        rf"The pairs of Table~\ref{{tab:{label}}}. The margin is the difference of the ratings, with its own "
        rf"95\% interval by the {outcome.rule} rule. $p$ is adjusted by Holm's method, and $*$ marks $p < 0.05$. "
        r"The sums are of the pair's own pages, and $\dagger$ marks those that contradict the ratings."
    )
    for part, start in enumerate(range(0, len(rows), PAIRS_A_TABLE), 1):
        yield table(
            ("Pair", "Margin", "Interval", "$p$", "Sums"),
            rows[start : start + PAIRS_A_TABLE],
            title="Pairs of the ranking",
            caption=caption,
            label=f"{label}-pairs-{part}",
            names=0,
        )


def _pair_row(row: PairRow) -> list[str]:
    pair = row.pair
    p = "--" if pair.p is None else f"${p_value(pair.p).lstrip('p =')}{'^*' * pair.beyond_chance}$"
    return [
        "({})--({})".format(*row.places),
        *(math(row.margin, 2), _span(row.interval) if row.interval else "--", p),
        " to ".join(map(math, row.scores)) + r"$^\dagger$" * bool(pair.contradiction) if pair.cells else "--",
    ]
