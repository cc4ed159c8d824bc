"""Numbers, p-values and lists of names, as every page, export and message words them."""

import re
from collections.abc import Iterable, Sequence

SIGNIFICANCE = 0.05


def by_name(names: Iterable[str]) -> list[str]:
    """Sort as people do: "ann" before "Bo", and "topic 2" before "topic 10"."""

    def key(name: str) -> tuple[str, str]:
        return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.casefold()), name

    return sorted(names, key=key)


def number(value: float | None, places: int = 0, *, signed: bool = False) -> str:
    """Write a number with thousands' commas and a real minus sign, or a dash for none. Zero has no sign."""
    if value is None:
        return "–"
    return f"{value or 0:{'+' if signed and value else ''},.{places}f}".replace("-", "−")


def decimals(value: float) -> int:
    """Give two places, or as many as it takes to show which side of zero the value is on."""
    return next((places for places in range(2, 7) if round(value, places)), 2)


def span(interval: tuple[float, float]) -> str:
    """Write an interval as "−0.25 to +1.50"."""
    return " to ".join(number(end, decimals(end), signed=True) for end in interval)


def whole_range(ends: tuple[int, int]) -> str:
    """Write (1, 3) as "1–3", and (2, 2) as "2"."""
    return "–".join(map(number, dict.fromkeys(ends)))


def counted(count: int, noun: str) -> str:
    """Write "1 page" or "2,000 pages"."""
    return f"{number(count)} {noun}{'' if abs(count) == 1 else 's'}"


def listed(names: Sequence[str], most: int = 8) -> str:
    """Write "a, b and c", cut short after `most`."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else list(names)
    return " and ".join([", ".join(shown[:-1]), shown[-1]]) if len(shown) > 1 else "".join(shown)


def p_value(p: float, *, floor: float = 0.0) -> str:
    """Write a p-value so that rounding never carries it across the line that a verdict rests on.

    `floor` is the least that a resampling test can give. A p-value there is only an upper bound.
    """
    if p < 0.001:
        return "p < 0.001"
    if SIGNIFICANCE - 0.0005 <= p < SIGNIFICANCE:
        return f"p < {SIGNIFICANCE}"
    return f"p {'≤' if p <= floor else '='} {p:.3f}"


def share(value: float) -> str:
    """Write 0.125 as "12.5%"."""
    return f"{round(value * 100, 1):g}%"


def change(ratio: float, lower: str, higher: str, same: str) -> str:
    """Write a ratio of 0.95 as "5% worse"."""
    percent = round(abs(ratio - 1) * 100)
    return f"{percent:,}% {lower if ratio < 1 else higher}" if percent else same
