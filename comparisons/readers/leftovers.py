"""Signs that items still hold a file's structure, so that its layout was not understood."""

import re

from comparisons.readers.layout import Layout
from evalsite.core.errors import InputError

# What the items hold, its pattern, and the share of items past which it is structure and not chance.
_SIGNS = [
    ("a rule", re.compile(r"\S\s*(=>|->|→)\s*\S"), 0.0),
    ("a comment or a heading", re.compile(r"""^#+\s|(^|\s)['"‘“].+['"’”].*:$|^(={3,}|-{3,})\s*\w"""), 0.0),
    ("part of a list", re.compile(r"""[\[({]['"].*['"][,:]|^[\[({]+['"]|^-?\d*\.\d+[\])}]+,?$"""), 0.0),
    ("a heading", re.compile(r"\w:$"), 0.01),
    ("a quoted word in a sentence", re.compile(r"""\w\s(['"‘“])\w[^'"’”]*['"’”](\W|$)"""), 0.01),
    ("a whole list", re.compile(r"(\D[,;|]|[,;|]\D).*(\D[,;|]|[,;|]\D)"), 0.3),
    ("a score", re.compile(r"\S[ :(=]+-?\d*\.\d+\)?$"), 0.3),
    ("brackets", re.compile(r"^[\[({<].*[\s,].*[\])}>],?$"), 0.3),
]
_PUNCTUATION = re.compile(r"""[>→#'"‘“=:,;|.\[({<]|---""")


def leftover(items: list[str], *, tolerance: float = 0.0) -> str:
    """Describe the structure that the items hold, if any. A sign in the share `tolerance` of them is allowed."""
    items = [item[:500] for item in items]
    if not _PUNCTUATION.search("".join(items)):
        return ""
    for what, sign, share in _SIGNS:
        found = list(filter(sign.search, items))
        if len(found) > max(max(share, tolerance) * len(items), bool(share or tolerance), len(items) / 100):
            return f"{what}, as in “{found[0][:60]}”"
    return ""


def refuse_leftovers(layout: Layout) -> None:
    """Refuse a layout that was told by its shape alone, if its items or headwords hold structure."""
    for role in ("item", "headword"):
        if role in layout.roles and (found := leftover(layout.grid.sample(layout.roles[role]))):
            raise not_read(layout.grid.name, f"the {role}s would hold {found}")


def not_read(place: str, cause: str) -> InputError:
    """Make the error for a layout that no choice of columns would mend."""
    return InputError(
        f"{place}: this layout is not read ({cause}). Save it as a table with a row for each item, headed "
        "“headword,item,score” or, for a term list, “term,score”."
    )
