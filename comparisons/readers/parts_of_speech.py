"""One spelling for each part of speech, and Sketch Engine's way of joining it to a lemma: phone-n."""

import re

_SPELLINGS = {
    "noun": "n nn nns nom subst",
    "verb": "v vb vv verbe",
    "adjective": "j jj adj adjectif",
    "adverb": "a r rb adv adverbe",
}
_NAMES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in [name, *spellings.split()]}
_LETTERS = {"noun": "n", "verb": "v", "adjective": "j", "adverb": "a"}
_LEMPOS = re.compile(r"(.+)-([nvjar])")


def normalise_pos(pos: str) -> str:
    bare = pos.strip("-_ ").lower()
    return _NAMES.get(bare, bare)


def is_tag(text: str) -> bool:
    return normalise_pos(text) in _NAMES


def join_lempos(headword: str, pos: str) -> str:
    return f"{headword}-{_LETTERS.get(pos, pos)}" if pos else headword


def split_lemposes(headwords: set[str]) -> dict[str, tuple[str, str]]:
    """Return lemma and part of speech by headword, if most are written so. Vitamin-a alone is a word."""
    found = [match for headword in headwords if (match := _LEMPOS.fullmatch(headword))]
    if 2 * len(found) <= len(headwords) or all(match[2] in "ar" for match in found):
        return {}
    return {match[0]: (match[1], _NAMES[match[2]]) for match in found}
