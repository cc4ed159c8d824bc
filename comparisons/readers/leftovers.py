"""Signs that items still hold a file's structure, so that its layout was not understood."""

import re
from collections.abc import Sequence

from evalsite.core.errors import InputError
from evalsite.core.reading.grid import Grid

Sign = tuple[str, re.Pattern[str], float]
"""What the items hold, its pattern, and the share of items past which it is structure and not chance."""

RULE: Sign = ("a rule", re.compile(r"\S *(=>|->|→) *\S"), 0.0)
HEADING: Sign = ("a heading", re.compile(r"\w:$"), 0.01)
BULLET: Sign = ("a bullet", re.compile(r"^[-*•]\s"), 0.3)
_SIGNS: list[Sign] = [
    RULE,
    ("a comment or a heading", re.compile(r"""^#+\s|(^|\s)['"‘“].+['"’”].*:$|^(={3,}|-{3,})\s*\w"""), 0.0),
    ("part of a list", re.compile(r"""[\[({]['"].*['"][,:]|^[\[({]+['"]|^-?\d*\.\d+[\])}]+,?$"""), 0.0),
    HEADING,
    BULLET,
    ("numbering", re.compile(r"^\d+[.)]\s"), 0.9),
    ("a quoted word in a sentence", re.compile(r"""\w\s(['"‘“])\w[^'"’”]*['"’”](\W|$)"""), 0.01),
    ("a whole list", re.compile(r"(\D[,;|]|[,;|]\D).*(\D[,;|]|[,;|]\D)"), 0.3),
    ("a whole list", re.compile(r"\D[,;|]\D"), 0.9),
    ("a score", re.compile(r"\S[ :(=]+-?\d*\.\d+\)?$"), 0.3),
    ("brackets", re.compile(r"^[\[({<].*[\s,].*[\])}>],?$|\w\($|^[\[({]\w[^\])}]*$|^[^\[({]+[\])}],?$"), 0.3),
]
_PUNCTUATION = re.compile(r"""[])}>→#'"‘“=:,;|.\[({<*•]|- |---""")


def leftover(items: list[str], *, tolerance: float = 0.0, signs: Sequence[Sign] = _SIGNS) -> str:
    """Describe the structure that the items hold, if any. A sign in the share `tolerance` of them is allowed."""
    items = [item[:500] for item in items]
    for what, sign, share in signs if _PUNCTUATION.search("".join(items)) else ():
        found = list(filter(sign.search, items))
        if len(found) > max(max(share, tolerance, 0.01) * len(items), bool(share or tolerance)):
            return f"{what}, as in “{found[0][:60]}”"
    return ""


def refuse_structure(name: str, role: str, cells: list[str], signs: Sequence[Sign] = _SIGNS) -> None:
    """Refuse a layout if the cells that would have a role hold structure."""
    if found := leftover(cells, signs=signs):
        raise not_read(name, f"the {role}s would hold {found}")


def refuse_leftovers(grid: Grid, *, items: bool = True) -> None:
    """Check the words of a table whose layout was told by its shape alone."""
    for role in ("item", "headword") if items else ("headword",):
        refuse_structure(grid.name, role, grid.sample(role))


def not_read(place: str, cause: str) -> InputError:
    """Make the error for a layout that no choice of columns would mend."""
    return InputError(
        f"{place}: this layout is not read ({cause}). Save it as a table with a row for each item, headed "
        "“headword,item,score” or, for a term list, “term,score”."
    )
