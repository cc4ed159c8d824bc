"""The result as a LaTeX table that needs no package and compiles whatever the systems are called."""

import unicodedata
from itertools import groupby

from comparisons.method.statistics.result import Chance, Result
from comparisons.reports.wording import NO_INTERVAL
from evalsite.core.wording import counted, decimals, p_value

_SPECIALS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "-": "-{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "œ": r"\oe{}",
    "Œ": r"\OE{}",
    "ı": r"\i{}",
    "–": "--{}",
    "—": "---{}",
    "‘": "{}`",
    "’": "'",
    "“": "{}``",
    "”": "''",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escape(text: str) -> str:
    """Scripts that pdfLaTeX has no font for become code points there, and stay themselves in XeLaTeX and LuaLaTeX."""
    printable = "".join(each if each.isprintable() else " " for each in unicodedata.normalize("NFC", text))
    parts = []
    for known, group in groupby(printable, lambda each: bool(_letter(each))):
        run = "".join(group)
        codes = " ".join(f"U+{ord(each):04X}" for each in run)
        parts.append(
            "".join(map(_letter, run)) if known else rf"\ifdefined\Umathcode {run}\else[{codes}]\fi{{}}"
        )
    # The braces keep a leading [ or * from being read as part of the line break before it.
    return f"{{{''.join(parts)}}}"


def _letter(letter: str) -> str:
    """Empty if plain LaTeX cannot set it."""
    if letter in _SPECIALS or letter.isascii():
        return _SPECIALS.get(letter, letter)
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return ""


def _math(value: float, places: int = 0) -> str:
    return f"${value:,.{places}f}$".replace(",", "{,}")


def _interval(label: str, chance: Chance | Result) -> str:
    if chance.interval is None or chance.p is None:
        return f"{label}: no interval ({NO_INTERVAL[chance.no_interval]})."
    low, high = (_math(end, decimals(end)) for end in chance.interval)
    return rf"{label}: 95\% interval {low} to {high}, ${p_value(chance.p)}$."


def table(result: Result, label: str) -> str:
    a, b = (escape(system.name) for system in result.systems)
    caption = [
        f"Blind comparison by {counted(result.evaluators, 'evaluator')} on {counted(result.pages, 'page')}"
        + (f", after excluding {counted(len(result.excluded), 'evaluator')}." if result.excluded else "."),
        f"The margin is the score of {a} less that of {b}: {_math(result.margin)}.",
    ]
    if result.mean_margin is not None:
        caption += [
            f"Its mean for one evaluator on one page is {_math(result.mean_margin, 2)}.",
            _interval("Over evaluators and pages", result),
            _interval("For these evaluators only", result.these_evaluators),
        ]
    if result.provisional:
        caption.append("Provisional: voting had not closed.")
    rows = [
        " & ".join(
            [
                name,
                *map(_math, (each.item_buttons + each.relation_buttons, each.plus, each.minus, each.score)),
            ]
        )
        + r" \\"
        for name, each in zip((a, b), result.systems, strict=True)
    ]
    lines = [
        *(r"\begin{table}", r"\centering", r"\begin{tabular}{lrrrr}", r"\hline"),
        *(
            r"System & Buttons & $+$ clicks & $-$ clicks & Score \\",
            r"\hline",
            *rows,
            r"\hline",
            r"\end{tabular}",
        ),
        r"\caption[Blind comparison]{" + "\n".join(caption) + "}",
        *(rf"\label{{tab:{label}}}", r"\end{table}"),
    ]
    return "\n".join(lines) + "\n"
