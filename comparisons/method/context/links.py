"""The template of the link that takes an evaluator from an item to a concordancer."""

import re
from urllib.parse import unquote

from evalsite.core.errors import InputError

EXAMPLE = "https://corpus.example.org/search?q={item}"
MAX_LENGTH = 1000
_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+[/?#][^\s\0-\x1f]*", re.IGNORECASE)
_PLACE = re.compile(r"(?:\{|%7B)(?:item|headword)(?:\}|%7D)", re.IGNORECASE)


def checked_template(template: str) -> str:
    """Give the template with its places written plainly. An address bar turns braces into %7B and %7D."""
    template = _PLACE.sub(lambda place: unquote(place[0]).lower(), template.strip())
    if template and not (_ADDRESS.fullmatch(template) and len(template) <= MAX_LENGTH):
        raise InputError(
            f"A link must start with https:// or http:// and a fixed host, hold no spaces, and have at most "
            f"{MAX_LENGTH:,} characters, like {EXAMPLE}"
        )
    if template and "{item}" not in template:
        raise InputError(f"Put {{item}} in the link where the word goes, like {EXAMPLE}")
    return template
