"""The result as a LaTeX table."""

from comparisons.method.statistics.result import Chance, Result
from comparisons.reports.wording import NO_INTERVAL
from evalsite.core.wording import counted, decimals, p_value
from evalsite.core.writing import latex
from evalsite.core.writing.latex import escape, math


def _interval(label: str, chance: Chance | Result) -> str:
    if chance.interval is None or chance.p is None:
        return f"{label}: no interval ({NO_INTERVAL[chance.no_interval]})."
    low, high = (math(end, decimals(end)) for end in chance.interval)
    return rf"{label}: 95\% interval {low} to {high}, ${p_value(chance.p)}$."


def table(result: Result, label: str) -> str:
    a, b = (escape(system.name) for system in result.systems)
    caption = [
        f"Blind comparison by {counted(result.evaluators, 'evaluator')} on {counted(result.pages, 'page')}"
        + (f", after excluding {counted(len(result.excluded), 'evaluator')}." if result.excluded else "."),
        f"The margin is the score of {a} less that of {b}: {math(result.margin)}.",
    ]
    if result.mean_margin is not None:
        caption += [
            f"Its mean for one evaluator on one page is {math(result.mean_margin, 2)}.",
            _interval("Over evaluators and pages", result),
            _interval("For these evaluators only", result.these_evaluators),
        ]
    if result.provisional:
        caption.append("Provisional: voting had not closed.")
    rows = [
        [name, *map(math, (each.item_buttons + each.relation_buttons, each.plus, each.minus, each.score))]
        for name, each in zip((a, b), result.systems, strict=True)
    ]
    header = ("System", "Buttons", "$+$ clicks", "$-$ clicks", "Score")
    return latex.table(header, rows, title="Blind comparison", caption="\n".join(caption), label=label)
