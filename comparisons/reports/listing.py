"""A table on a page of its own: which columns it shows, and searching, sorting and paging it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from django.core.paginator import Page, Paginator

from comparisons.method.output import Kind
from comparisons.method.pages.items import key
from comparisons.method.statistics.votes import Ints
from comparisons.models import Comparison
from comparisons.reports.tables import SUMMARIES, Columns
from evalsite.core.wording import number
from evalsite.core.writing.tables import Value

ROWS_A_PAGE = 50
TEXT = frozenset({"title", "relation", "item", "system_name", "label", "on_the_left", "comment"})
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


def titles(comparison: Comparison, *, anonymous: bool) -> dict[str, str]:
    """The tables that this reader can open."""
    found = {name: name.capitalize() for name in FIRST_SORT}
    found["pages"] = "Pages" if comparison.kind == Kind.TERMS else "Headwords"
    if comparison.kind != Kind.SKETCH:
        del found["relations"]
    if anonymous:
        del found["comments"]
    return found


def _headings(comparison: Comparison, name: str) -> dict[str, str]:
    a, b = comparison.system_names
    title = {"title": "Page" if comparison.kind == Kind.TERMS else "Headword"}
    relation = {"relation": "Relation"} if comparison.kind == Kind.SKETCH else {}
    scores = {"score_a": a, "score_b": b, "margin": "Margin"}
    return {
        "pages": title
        | {"evaluators": "Evaluators", "clicks": "Clicks"}
        | scores
        | {"mean_margin": "Average margin"},
        "relations": relation | scores,
        "items": {"item": "Item", "points": "Points"}
        | title
        | relation
        | {"system_name": "System", "rank": "Rank"}
        | {"liked_by": "Liked by", "disliked_by": "Disliked by", "evaluators": "Seen by"},
        "evaluators": {"evaluator": "Evaluator", "label": "Label", "cells": "Pages", "clicks": "Clicks"}
        | {"click_share": "Share of clicks"}
        | scores
        | {"mean_margin": "Average margin"},
        "comments": title | {"evaluator": "Evaluator", "on_the_left": "On their left", "comment": "Comment"},
    }[name]


def listing(
    comparison: Comparison, name: str, *, anonymous: bool, query: str, sort: str, page: str
) -> Listing:
    columns = SUMMARIES[name](comparison, anonymous)
    shown = {column: text for column, text in _headings(comparison, name).items() if column in columns}
    if "label" in shown and not any(columns["label"]):
        del shown["label"]
    sort = sort if sort.removeprefix("-") in shown else FIRST_SORT[name]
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
    """The rows that hold every word of the query, each in any column."""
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
    """Ties keep their order, and empty numbers come last either way."""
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
        return Shown(f"{value:.1%}", True, None)
    return Shown(number(value, 2 * (column == "mean_margin"), signed=column in SIGNED), True, None)
