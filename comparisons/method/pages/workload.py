"""How long evaluating takes, roughly, and how much of it fits the time that people will give."""

from dataclasses import dataclass
from math import floor

SECONDS_A_PAGE = 5
SECONDS_AN_ITEM = 1.5
EVALUATORS_A_HEADWORD = 2


@dataclass(frozen=True)
class Workload:
    """What one evaluator is given, with the attention checks."""

    pages: int
    minutes: int


def seconds_a_page(pages: int, differences: int) -> float:
    """Guess the mean time for a page, from some pages and the items on them."""
    return SECONDS_A_PAGE + SECONDS_AN_ITEM * differences / max(1, pages)


def propose(evaluators: int, minutes: int, seconds: float, checks: int, with_page: float) -> tuple[int, int]:
    """Give the sample and the quota at which about two people see each headword, so agreement can be measured.

    `seconds` is the time for a page, and `with_page` the share of headwords on which any pair differs.
    """
    quota = max(1, floor(minutes * 60 / seconds) - checks)
    return round(max(quota, evaluators * quota / EVALUATORS_A_HEADWORD) / with_page), quota
