"""What a concordance line is, and when a corpus's words are an item's."""

import unicodedata
from typing import NamedTuple

from comparisons.method.pages.items import readable

Key = tuple[str, str]
"""A headword and an item, both folded. Lines under the headword "" need hold only the item."""

LINES_EACH = 3
_ALIKE = {"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "_": " "}
_UNSPACED = (
    "CJK",
    "IDEOGRAPHIC",
    "HIRAGANA",
    "KATAKANA",
    "HALFWIDTH KATAKANA",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
)


class Line(NamedTuple):
    """An item as the corpus writes it, with the text on each side."""

    before: str
    match: str
    after: str


def fold_character(character: str) -> str:
    """Give the one character that stands for this one in any case, so that folding moves no position."""
    folded = character.casefold()
    return _ALIKE.get(character) or (folded if len(folded) == 1 else character.lower()[0])


def fold(words: str) -> str:
    """Give the form in which an item or a headword is searched for."""
    return "".join(map(fold_character, readable(words))).strip()


def joins(character: str) -> bool:
    """Say whether the character makes one word with the next. In scripts without spaces none does."""
    is_letter = unicodedata.category(character)[0] in "LMN"
    return is_letter and not unicodedata.name(character, "").startswith(_UNSPACED)
