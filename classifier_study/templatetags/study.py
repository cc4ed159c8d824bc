"""A study's numbers in templates, worded as in its sentences."""

from typing import Any

from django import template

from classifier_study.method.results import METRICS
from evalsite.core import wording

register = template.Library()
register.filter("share", wording.share)


@register.filter
def metric_name(metric: str) -> str:
    return METRICS[metric]


@register.filter
def score(value: float | None) -> str:
    return wording.number(value, 3)


@register.filter
def signed(value: float) -> str:
    return wording.number(value, 3, signed=True)


@register.filter
def figure(figures: dict[str, Any], key: str) -> Any:
    return figures.get(key)
