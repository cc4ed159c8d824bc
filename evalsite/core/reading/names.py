"""The usual headers of columns, matched whatever their case, accents and punctuation."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache


@lru_cache(maxsize=65_536)
def _keys(cell: str) -> list[str]:
    """Return the keys of a header: whole, and without what follows a bracket, as in "Score (MI)"."""
    parts = (cell, re.split(r"[(\[（]", cell)[0])
    return [re.sub(r"[^\w#]|_", "", unicodedata.normalize("NFKD", part).casefold()) for part in parts]


def header_key(cell: str) -> str:
    """Return a header in lower case, without accents, spaces or punctuation."""
    return _keys(cell[:80])[0]


class Names:
    """The keys of each role's usual headers. A bar parts likelier names from less likely ones."""

    def __init__(self, roles: dict[str, str], *, also_data: bool = False) -> None:
        self.roles = roles
        self.also_data = also_data
        """Whether a cell of data could hold one of these names, as in a list of words."""
        self._groups = {role: [set(each.split()) for each in own.split("|")] for role, own in roles.items()}
        self._known = set(" ".join(roles.values()).split())

    def __contains__(self, cell: str) -> bool:
        return not self._known.isdisjoint(_keys(cell[:80]))

    def including(self, headers: Iterable[str]) -> Names:
        given = " ".join(header_key(header) for header in headers if not header.isdecimal())
        return Names({**self.roles, "given": given}, also_data=self.also_data) if given else self

    def columns(self, role: str, headers: Mapping[int, str]) -> list[int]:
        """Return the columns that have the likeliest of the role's names that any has."""
        keys = {column: _keys(header[:80]) for column, header in headers.items()}
        found = ([c for c in keys if group.intersection(keys[c])] for group in self._groups[role])
        return next(filter(None, found), [])

    def has(self, role: str, *cells: str) -> bool:
        """Tell whether any of the cells is one of the role's names."""
        return bool(self.columns(role, dict(enumerate(cells))))
