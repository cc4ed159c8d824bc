"""Is a difference more than chance? The closing rule and the watching rule.

The closing rule is Student's t, and holds for one look. The watching rule is the t test's mixture martingale (Lai
1976; Wang and Ramdas, "Anytime-valid t-tests and confidence sequences for Gaussian means with unknown variance"),
and holds however often anyone looks.
"""

from math import exp, inf, isnan, log, log1p, sqrt

from scipy.special import stdtr, stdtrit  # Far quicker to import than scipy.stats.

from comparisons.method.statistics.ratings import Spread
from comparisons.method.statistics.result import Chance, ChanceRule, NoInterval
from evalsite.core.wording import SIGNIFICANCE

LEAST_VARIANCE = 1e-12


def for_other_people(found: Spread, rule: ChanceRule, *, clicked: bool = True) -> Chance:
    """Answer "would other people, on other words, agree?"."""
    if min(found.evaluators, found.subjects) < 2:
        return Chance(no_interval="too few")
    df = max(1, min(found.effective_evaluators, found.subjects) - 1)
    return _test(found, found.variance, df, rule, clicked)


def for_these_people(found: Spread, rule: ChanceRule, *, clicked: bool = True) -> Chance:
    """Answer "would the same evaluators agree on other words?"."""
    if found.subjects < 2:
        return Chance(no_interval="too few")
    return _test(found, found.by_subject, found.subjects - 1, rule, clicked)


def reach(df: float, rule: ChanceRule, level: float = SIGNIFICANCE) -> float:
    """Give how many standard errors an interval reaches either way: infinitely many if it is too early for one."""
    if rule == "closing":
        return float(stdtrit(df, 1 - level / 2))
    r = 1 / (df + 2)
    c = (level**2 * r) ** (1 / (df + 1))
    return sqrt(df * (1 - c) / (c - r)) if c > r else inf


def two_sided_p(t: float, df: float, rule: ChanceRule) -> float:
    """Give the p-value of `t`. The watching rule's is 1 over its martingale, worked in logarithms against overflow."""
    if rule == "closing":
        return 2 * float(stdtr(df, -abs(t)))
    r = 1 / (df + 2)
    evidence = log(r) / 2 + (df + 1) / 2 * (log1p(t * t / df) - log1p(r * t * t / df))
    return exp(-max(0, evidence))


def _test(found: Spread, variance: float, df: float, rule: ChanceRule, clicked: bool) -> Chance:
    if isnan(variance + found.mean):
        return Chance(no_interval="unconnected")
    if variance < LEAST_VARIANCE:
        return Chance(no_interval=_why_no_spread(found, clicked))
    error = sqrt(variance)
    half = reach(df, rule) * error
    if half == inf:
        return Chance(standard_error=error, df=float(df), no_interval="too early")
    interval = found.mean - half, found.mean + half
    return Chance(interval, two_sided_p(found.mean / error, df, rule), error, float(df))


def _why_no_spread(found: Spread, clicked: bool) -> NoInterval:
    if not clicked:
        return "nobody clicked"
    return "every cell agrees" if found.by_cell < LEAST_VARIANCE else "every average agrees"
