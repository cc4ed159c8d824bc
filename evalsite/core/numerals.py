"""Numbers as spreadsheets write them: 0.5, 0,5, 1,234.5, 1.234,5 and 1 234,5."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

MISSING = frozenset(
    {"", "-", "–", "na", "n/a", "nan", "null", "none", "inf", "-inf", "infinity", "-infinity"}
    | {"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?"}
)
"""What stands for no value in a column of numbers or labels. In a column of words these are words."""

_NUMBER = re.compile(
    r"[-+−]? ?(?=[.,]?\d)(\d{1,3}([,.'’ \xa0\u202f]\d{3})+|\d*)([.,]\d*)?([eE][-+]?\d+)? ?%?"
)
_TIDY = str.maketrans({"−": "-"} | dict.fromkeys(" '’%"))
_GROUPING = {".": ",", ",": r"\.", "": "[.,]"}
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL = {
    mark: re.compile(rf"(?m){mark}(\d{{1,2}}|\d{{4,}})$|(^-?0|\d{{4}}){mark}\d") for mark in (r"\.", ",")
}


def is_number(text: str) -> bool:
    return len(text) < 40 and _NUMBER.fullmatch(text.replace("．", ".")) is not None


def is_missing(text: str) -> bool:
    return text.lower() in MISSING


def mostly_numbers(cells: Iterable[str], share: float = 0.8) -> bool:
    numbers = [is_number(cell) for cell in cells if not is_missing(cell)]
    return any(numbers) and sum(numbers) >= share * len(numbers)


def decimal_mark(sample: Sequence[str], *, counts: bool) -> str:
    """Return the mark that a column's 1,234 or 1.234 is read by, going by its other values.

    Where no value settles it, a mark starts the decimals in scores. In `counts` both group thousands: that is "".
    """
    joined = "\n".join(sample)
    for mark, pattern in _DECIMAL.items():
        if mark[-1] in joined and pattern.search(joined):
            return mark[-1]
    if counts:
        return "" if any(value.isdigit() for value in sample) else "."
    return "," if all("," in value for value in sample if value) and "," in joined else "."


def parse_number(text: str, mark: str = ".") -> float | None:
    text = unicodedata.normalize("NFKC", text)
    if not is_number(text):
        return None
    text = text.translate(_TIDY)
    if not _EITHER.fullmatch(text):
        last = max(".,", key=text.rfind)
        mark = last if text.count(last) == 1 else ".,".replace(last, "")
    try:
        value = float(re.sub(_GROUPING[mark], "", text).replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def parse_numbers(column: Sequence[str], mark: str) -> Sequence[float | None]:
    if not any(column):
        return [None] * len(column)
    joined = "".join(column)
    if mark == "." or "." not in joined:
        plain = column if mark != "," else [text.replace(",", ".") for text in column]
        try:
            values = list(map(float, plain))
            if math.isfinite(sum(values)):
                return values
        except ValueError:
            pass
    return [parse_number(text, mark) for text in column]


def shortest(value: float) -> int | float:
    """Return 12 for 12.0, so that it prints as it was written."""
    return int(value) if value == int(value) and abs(value) < 1e16 else value
