"""Signs that a guessed column of items holds more than items, so that the layout was misunderstood."""

import re
from collections.abc import Callable

from evalsite.core.reading.printed import is_printed


def is_a_list(cell: str) -> bool:
    return is_printed(cell) or len(re.findall(r"\D[,;|]|[,;|]\D", cell[:500])) > 1


_SIGNS: dict[str, Callable[[str], object]] = {
    "a whole list": is_a_list,
    "a score after it": re.compile(r"[ :(]-?\d*\.\d+\)?$").search,
    "part of a list": re.compile(r"""^[\[({]+['"]|^'.*'(: |[\])}]*$)|^-?\d*\.\d+[\])}]+$""").search,
}


def leftovers(cells: list[str]) -> str:
    """What most of the cells hold, with an example, or "" if they look like items."""
    cells = [cell[:500] for cell in cells[:50]]
    for what, shows in _SIGNS.items():
        found = list(filter(shows, cells))
        if len(found) > max(1, 0.6 * len(cells)):
            return f"{what}, as in “{found[0][:60]}”"
    return ""
