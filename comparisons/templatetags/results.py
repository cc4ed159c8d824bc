"""Numbers as the results pages set them."""

from django import template

from evalsite.core.wording import counted, number, p_value, span, whole_range

register = template.Library()
register.filter("number", number)
register.filter("counted", counted)
register.filter("span", span)
register.filter("rank_range", whole_range)
register.filter("p_value", p_value)


@register.filter
def signed(value: float | None, places: int = 0) -> str:
    return number(value, places, signed=True)
