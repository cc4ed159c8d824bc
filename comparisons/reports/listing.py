"""A table on a page of its own: which columns it shows, and searching, sorting and paging it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from django.core.paginator import Page, Paginator

from comparisons.method.output import Kind
from comparisons.method.pages.items import key
from comparisons.method.statistics.arrays import Ints
from comparisons.reports.tables import SUMMARIES, Columns
from comparisons.services.scope import Scope
from evalsite.core.wording import number, share
from evalsite.core.writing.tables import Value

ROWS_A_PAGE = 50
TEXT = frozenset(
    {"title", "relation", "item", "stratum", "label", "on_the_left", "comment"}
    | {"system_name", "against", "system_a", "system_b"}
)
SIGNED = frozenset({"margin", "mean_margin", "points"})
FIRST_SORT = {
    "pages": "-margin",
    "relations": "-margin",
    "items": "-points",
    "evaluators": "evaluator",
    "comments": "title",
}


class Heading(NamedTuple):
    text: str
    is_number: bool
    order: str
    """"ascending" or "descending" if the table is sorted by it."""
    next_sort: str


class Shown(NamedTuple):
    text: str
    is_number: bool
    page: int | None
    """The page that it links to."""


@dataclass(frozen=True)
class Listing:
    headings: list[Heading]
    rows: list[list[Shown]]
    page: Page[Any]
    total: int


def titles(scope: Scope) -> dict[str, str]:
    """List the tables that this reader can open, with their titles."""
    found = {name: name.capitalize() for name in FIRST_SORT}
    found["pages"] = "Pages" if scope.comparison.kind == Kind.TERMS or scope.is_ranking else "Headwords"
    if scope.comparison.kind != Kind.SKETCH:
        del found["relations"]
    if scope.anonymous or scope.pair:
        del found["comments"]
    if scope.pair:
        del found["evaluators"]
    return found


def _headings(scope: Scope, name: str) -> dict[str, str]:
    """Give the heading of each column that a table may show."""
    kind = scope.comparison.kind
    title = {"title": "Page" if kind == Kind.TERMS else "Headword"}
    relation = {"relation": "Relation"} if kind == Kind.SKETCH else {}
    a, b = ("Score of A", "Score of B") if scope.is_ranking else scope.systems
    scores = {"score_a": a, "score_b": b, "margin": "Margin"}
    each_system = {f"{what}: {system}": system for what in ("rating", "score") for system in scope.systems}
    person = {"evaluator": "Evaluator", "label": "Label"}
    return {
        "pages": title
        | {
            "stratum": "Stratum",
            "system_a": "A",
            "system_b": "B",
            "evaluators": "Evaluators",
            "clicks": "Clicks",
        }
        | scores
        | {"mean_margin": "Average margin"},
        "relations": relation | scores | each_system,
        "items": {"item": "Item", "points": "Points"}
        | title
        | relation
        | {"system_name": "System", "against": "Against", "rank": "Rank"}
        | {"liked_by": "Liked by", "disliked_by": "Disliked by", "evaluators": "Seen by"},
        "evaluators": person
        | {"cells": "Pages", "clicks": "Clicks", "click_share": "Share of clicks"}
        | scores
        | {"mean_margin": "Average margin"}
        | each_system,
        "comments": title | person | {"on_the_left": "On their left", "comment": "Comment"},
    }[name]


def listing(scope: Scope, name: str, *, query: str, sort: str, page: str) -> Listing:
    """Give one page of a table's rows, searched and sorted."""
    columns = SUMMARIES[name](scope)
    shown = {column: text for column, text in _headings(scope, name).items() if column in columns}
    if "label" in shown and not any(columns["label"]):
        del shown["label"]
    sort = next(each for each in (sort, FIRST_SORT[name], *shown) if each.removeprefix("-") in shown)
    total = len(next(iter(columns.values())))
    rows = _matching(columns, [column for column in shown if _is_text(column)], query, total)
    current = Paginator(range(len(rows)), ROWS_A_PAGE).get_page(page)
    order = _sorted(columns, rows, sort)[list(current.object_list)]
    return Listing(
        [_heading(column, text, sort) for column, text in shown.items()],
        [[_shown(columns, column, row) for column in shown] for row in order],
        current,
        total,
    )


def _is_text(column: str) -> bool:
    return column in TEXT or column == "evaluator"


def _matching(columns: Columns, searched: list[str], query: str, total: int) -> Ints:
    """Find the rows that hold every word of the query, each in any column."""
    keep = np.ones(total, bool)
    for word in key(query).split()[:10]:
        found = np.zeros(total, bool)
        for column in searched:
            texts = columns[column].tolist()
            matches = {text for text in set(texts) if word in key(text)}
            found |= np.fromiter(map(matches.__contains__, texts), bool, total)
        keep &= found
    return np.flatnonzero(keep)


def _sorted(columns: Columns, rows: Ints, sort: str) -> Ints:
    """Sort the rows. Ties keep their order, and empty numbers come last either way."""
    column = sort.removeprefix("-")
    values = columns[column][rows]
    if column == "evaluator":
        values = np.array([int(name[1:]) for name in values])
    elif column == "title":
        values = columns["page"][rows]
    elif column in TEXT:
        places = {text: place for place, text in enumerate(sorted(set(values), key=str.casefold))}
        values = np.array([places[text] for text in values])
    values = values.astype(float)
    return rows[np.argsort(-values if sort.startswith("-") else values, kind="stable")]


def _heading(column: str, text: str, sort: str) -> Heading:
    order = {column: "ascending", f"-{column}": "descending"}.get(sort, "")
    descend = order == "ascending" if order else not _is_text(column) and column != "rank"
    return Heading(text, not _is_text(column), order, f"-{column}" if descend else column)


def _shown(columns: Columns, column: str, row: int) -> Shown:
    value: Value = columns[column][row]
    if column == "title":
        is_check = "check" in columns and columns["check"][row]
        return Shown(
            f"{value} (attention check)" if is_check else str(value),
            False,
            None if is_check else columns["page"][row],
        )
    if isinstance(value, str):
        note = " (excluded)" if column == "evaluator" and columns["excluded"][row] else ""
        return Shown((value or "(the whole relation)" * (column == "item")) + note, False, None)
    if column == "click_share" and value is not None:
        return Shown(share(value), True, None)
    is_mean = column == "mean_margin" or column.startswith("rating: ")
    return Shown(number(value, 2 * is_mean, signed=is_mean or column in SIGNED), True, None)
