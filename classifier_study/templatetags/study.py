"""A study's numbers in templates, worded as in its sentences."""

from django import template

from classifier_study.method.results import METRICS
from evalsite.core import wording

register = template.Library()
register.filter("p_value", wording.p_value)
register.filter("share", wording.share)


@register.filter
def metric_name(metric: str) -> str:
    return METRICS[metric]


@register.filter
def score(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}".replace("-", "−")


@register.filter
def signed(value: float) -> str:
    return f"{value:+.3f}".replace("-", "−")
