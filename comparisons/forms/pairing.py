"""The table in which the researcher checks the pairing of relations, and the changes that it posts."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote

import msgspec
from django.http import QueryDict

from comparisons.method.pages.pairing import Relation, with_partner
from evalsite.core.errors import InputError

UNCHANGED = "="
"""The value of the option that a menu shows, so that only real changes count."""
MAX_MENUS = 200


@dataclass(frozen=True)
class PairingCell:
    name: str | None
    field: str = ""
    """The name of its menu, if it has one. It spells out the row, so posting a change twice does no harm."""
    label: str = ""
    choices: Sequence[str] = ()
    unchanged: str = UNCHANGED


def pairing_table(
    pairing: Sequence[Relation], systems: Sequence[str], changeable: range
) -> list[tuple[Relation, list[PairingCell]]]:
    """Give each relation a cell for each system. Those of `changeable` systems after its first name have menus."""
    choices = [[name for each in pairing if (name := each.names[at])] for at in range(len(systems))]
    # With very many relations, the menus go to those that the names did not settle.
    doubtful_first = sorted(pairing, key=lambda each: each.by == "name" and all(each.names))
    with_menus = {id(each) for each in doubtful_first[: MAX_MENUS // max(1, len(changeable))]}

    def cell(relation: Relation, at: int) -> PairingCell:
        name, before = relation.names[at], next(filter(None, relation.names[:at]), None)
        if not (before and at in changeable and id(relation) in with_menus):
            return PairingCell(name)
        # Browsers alter quotation marks in the name of a field.
        field = "pair:" + quote(json.dumps([at, [each or "" for each in relation.names]]))
        label = f"Partner of {before}" + f" in {systems[at]}" * (len(systems) > 2)
        return PairingCell(name, field, label, [each for each in choices[at] if each != name])

    return [(relation, [cell(relation, at) for at in range(len(systems))]) for relation in pairing]


def posted_rows(posted: QueryDict, rows: list[list[str]]) -> list[list[str]]:
    """Apply the menus that were changed to the researcher's earlier rows."""
    for field, partner in posted.dict().items():
        if field.startswith("pair:") and partner != UNCHANGED:
            try:
                system, row = msgspec.json.decode(
                    unquote(field.removeprefix("pair:")), type=tuple[int, list[str]]
                )
                rows = with_partner(rows, row, system, str(partner))
            except (msgspec.DecodeError, IndexError) as error:
                raise InputError(
                    "This page is out of date. Reload it, and change the pairing again."
                ) from error
    return rows
