"""Relations' names: one form for matching them, and one for evaluators."""

import re
from functools import lru_cache

from comparisons.method.pages.items import readable

QUOTES = "\"'“”„‘’‚«»"
PLACEHOLDER = re.compile(rf"[{QUOTES}]*(?:%w|\bX\b)[{QUOTES}]*")
GAP = re.compile(r"(?:\.\.\. ?)?%(?:\([\w.]+\)|s\b)(?: ?\.\.\.)?")
"""A slot in a sketch grammar's name for a relation, such as %(3.lemma)."""


@lru_cache(maxsize=4096)
def with_placeholder(name: str) -> str:
    """Write any placeholder for the headword as X."""
    return PLACEHOLDER.sub("X", readable(name)).replace("…", "...")


def without_headword(name: str, headword: str) -> str:
    """Put X in place of a headword that the name spells out."""
    if PLACEHOLDER.search(name) or not headword:
        return name
    if name.lower() == headword.lower() or headword.lower() not in name.lower():
        return name
    word = re.escape(headword)
    quoted, count = re.subn(rf"[{QUOTES}]{word}[{QUOTES}]", "X", name, flags=re.IGNORECASE)
    return quoted if count else re.sub(rf"(?<!\w){word}(?!\w)", "X", name)


def readable_name(name: str) -> str:
    """Write a relation's name with gaps in place of a sketch grammar's slots."""
    return GAP.sub("…", name).replace("…/…", "… / …")


@lru_cache(maxsize=256)
def for_headword(name: str, headword: str) -> str:
    """Write a relation's name as an evaluator reads it."""
    return PLACEHOLDER.sub(lambda _: f"“{headword}”", readable_name(name))
