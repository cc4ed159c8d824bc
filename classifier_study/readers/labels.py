"""One spelling for each label."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

from classifier_study.method.design.judgments import CLASS_MARK
from evalsite.core.numerals import is_missing, parse_number, shortest
from evalsite.core.reading.json_values import cell

LABEL_CHARACTERS = 300

_USUAL = """
    yes no y n x true false t f maybe unsure unclear uncertain ? ✓ ✔ ✗ ✘ + r nr rel nonrel relevant irrelevant
    nonrelevant responsive nonresponsive unresponsive include included exclude excluded in out accept reject
    positive negative pos neg ja nein oui non sí si ano ne
"""
_WORDS = frozenset(_USUAL.split())


def normalise_label(text: str) -> str:
    """Return a grade in its shortest form, a word in lower case, or "" for no label."""
    if is_missing(text) and text.lower() != "none":
        return ""
    grade = parse_number(text)
    if grade is not None:
        return str(shortest(grade))
    return " ".join(unicodedata.normalize("NFKC", text).lower().split()).rstrip(".") or text


def joined_classes(chosen: Any) -> str:
    """Write the one or more classes that a tool lists for a document as one label."""
    classes = set(map(cell, chosen if isinstance(chosen, list) else [chosen]))
    return CLASS_MARK.join(sorted(classes - {""}))


def are_usual(labels: Iterable[str]) -> bool:
    """Tell whether most of some labels, or of a count of them, are grades from -2 to 10 or words such as "yes"."""
    counts = Counter(labels)
    return 2 * sum(count for label, count in counts.items() if _is_usual(label[:40].lower())) > counts.total()


def _is_usual(label: str) -> bool:
    grade = parse_number(label)
    if grade is not None:
        return -2 <= grade <= 10 and 2 * grade % 1 == 0
    words = label.replace("-", " ").replace("_", " ").split()
    return 0 < len(words) < 3 and words[-1] in _WORDS
