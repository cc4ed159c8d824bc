"""LaTeX tables that need no package, compile whatever users' text they hold, and fit the page."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from evalsite.core.wording import number

LONGEST_WORD = 14
"""The most letters in a word that is never broken at the end of a line."""
NARROWEST_PAGE = 33
"""The width that a table must fit, in ems: a little under the text of the standard article class."""
EMS_A_LETTER = 0.58
EMS_BETWEEN_COLUMNS = 1.2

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
    """Write users' text as LaTeX.

    Scripts that pdfLaTeX has no font for become code points there, and stay themselves in XeLaTeX and LuaLaTeX.
    """
    printable = "".join(each if each.isprintable() else " " for each in unicodedata.normalize("NFC", text))
    # The braces keep a leading [ or * from being read as part of the line break before it.
    return "{" + " ".join(map(_word, printable.split(" "))) + "}"


def _word(word: str) -> str:
    if len(word) <= LONGEST_WORD:
        return _letters(word)
    starts = [at for at in range(0, len(word), 4) if not at or unicodedata.category(word[at])[0] != "M"]
    pieces = (word[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))
    return r"\hfil\penalty50\hfilneg{}".join(map(_letters, pieces))


def _letters(text: str) -> str:
    parts = []
    for known, group in groupby(text, lambda each: bool(_letter(each))):
        run = "".join(group)
        codes = " ".join(f"U+{ord(each):04X}" for each in run)
        parts.append(
            "".join(map(_letter, run)) if known else rf"\ifdefined\Umathcode {run}\else[{codes}]\fi{{}}"
        )
    return "".join(parts)


def _letter(letter: str) -> str:
    """Write a letter as LaTeX, or give "" if plain LaTeX cannot set it."""
    if letter in _SPECIALS or letter.isascii():
        return _SPECIALS.get(letter, letter)
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return ""


def math(value: float | None, places: int = 0, *, signed: bool = False) -> str:
    """Write a number in math mode, or a dash for none."""
    if value is None:
        return "--"
    return f"${number(value, places, signed=signed)}$".replace("−", "-").replace(",", "{,}")


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    *,
    title: str,
    caption: str,
    label: str,
    names: int = 1,
) -> str:
    """Write a floating table. Every cell and the caption are LaTeX already: pass users' text through `escape`.

    The first `names` columns hold text, and wrap if the table would otherwise run off the page. The rest hold
    numbers. `title` is the entry in the list of tables.
    """
    widths = [max(map(_ems, column)) for column in zip(header, *rows, strict=True)]
    spec, start = "l", ""
    if names and sum(widths) + EMS_BETWEEN_COLUMNS * len(widths) > NARROWEST_PAGE:
        room = rf"\linewidth-{sum(widths[names:]):.1f}em-{2 * len(widths)}\tabcolsep"
        spec, start = rf"p{{\dimexpr({room})/{names}\relax}}", r"\raggedright "

    def line(cells: Sequence[str]) -> str:
        return " & ".join([*(start + cell for cell in cells[:names]), *cells[names:]]) + r" \\"

    lines = [
        *(r"\begin{table}", r"\centering"),
        rf"\begin{{tabular}}{{{spec * names}{'r' * (len(widths) - names)}}}",
        *(r"\hline", line(header), r"\hline", *map(line, rows), r"\hline", r"\end{tabular}"),
        *(rf"\caption[{title}]{{{caption}}}", rf"\label{{tab:{label}}}", r"\end{table}"),
    ]
    return "\n".join(lines) + "\n"


def _ems(cell: str) -> float:
    """Estimate a cell's width, on the generous side. A capital takes more room than a small letter."""
    shown = re.sub(r"\\[A-Za-z]+|[${}\\]", "", cell)
    return EMS_A_LETTER * (len(shown) + 0.7 * sum(map(str.isupper, shown)))
