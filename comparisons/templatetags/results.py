"""Numbers as the results pages set them."""

from django import template

from evalsite.core.wording import counted, number

register = template.Library()
register.filter("number", number)
register.filter("counted", counted)


@register.filter
def signed(value: float | None, places: int = 0) -> str:
    return number(value, places, signed=True)
