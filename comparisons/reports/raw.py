"""The raw table: a row for each click and each finished page. It alone reproduces the scores and the interval.

Pages, assignments and clicks are read as three streams in the same order, so memory stays flat.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from comparisons.method.pages.content import PageContent, targets
from comparisons.models import Assignment, Click, Comparison
from comparisons.reports.summary import relation_names
from evalsite.core.writing.tables import Table, Value
from evalsite.workspace.database.snapshot import blocks, snapshot

COLUMNS = (
    *("evaluator", "excluded", "page", "title", "check", "event", "system", "side"),
    *("relation", "item", "value", "weight", "points", "time"),
)
Row = tuple[Value, ...]
_SIDES = (("right", "left"), ("left", "right"))
"""By whether A is on the left, then by system."""
_SECONDS = [f"{number:02}." for number in range(60)]
_MILLISECONDS = [f"{number:03}Z" for number in range(1000)]


class _Page(NamedTuple):
    number: int
    title: str
    is_check: bool
    targets: list[tuple[int, str, str, int]]
    """The system, relation, item and weight of each."""


def clicks(comparison: Comparison) -> Table:
    return Table("clicks", COLUMNS, chain.from_iterable(_cells(comparison)))


def _cells(comparison: Comparison) -> Iterator[list[Row]]:
    relations = relation_names(comparison)
    with snapshot(), ExitStack() as cursors:
        pages, assignments, all_clicks = (
            chain.from_iterable(cursors.enter_context(closing(blocks(query, size))))
            for query, size in zip(_queries(comparison), (100, 2000, 2000), strict=True)
        )
        by_assignment = groupby(all_clicks, itemgetter(0))
        owner, owned = next(by_assignment, (None, iter(())))
        for number, on_page in groupby(assignments, itemgetter(0)):
            page = _page(next(row for row in pages if row[0] == number), relations)
            for _, pk, evaluator, reason, a_left, finished_at in on_page:
                start = (f"E{evaluator}", bool(reason), page.number, page.title, page.is_check)
                if owner == pk:
                    yield _click_rows(start, page, a_left, sorted(owned), comparison.click_cap)
                    owner, owned = next(by_assignment, (None, iter(())))
                if finished_at is not None:
                    side, time = _SIDES[a_left][0], _time(finished_at)
                    yield [(*start, "finished", "A", side, "", "", None, None, 0, time)]


def _queries(comparison: Comparison) -> list[QuerySet[Any, Any]]:
    touched = Assignment.IS_CELL | Q(saved_at__isnull=False)
    return [
        comparison.pages.order_by("number").values_list("number", "title", "is_check", "stored_content"),
        Assignment.objects.filter(touched, page__comparison=comparison)
        .order_by("page__number", "pk")
        .values_list(
            "page__number", "pk", "evaluator__number", "evaluator__exclusion", "a_left", "finished_at"
        ),
        Click.objects.filter(assignment__page__comparison=comparison)
        # The ORM would put the click's own column here, and SQLite would then sort what its indexes had in order.
        .order_by("assignment__page__number", RawSQL("comparisons_assignment.id", ()))
        .values_list("assignment_id", "clicked_at", "pk", "uid", "undo", "target", "value"),
    ]


def _page(row: tuple[Any, ...], relations: list[str]) -> _Page:
    number, title, is_check, stored = row
    found = [
        (each.system, relations[each.row.relation], each.item.text if each.item else "", each.points)
        for each in targets(msgspec.json.decode(stored, type=PageContent))
    ]
    return _Page(number, title, bool(is_check), found)


def _click_rows(start: Row, page: _Page, a_left: bool, found: list[tuple[Any, ...]], cap: int) -> list[Row]:
    """A click's points are what it changed the capped count by, so the column adds up to the score."""
    undone = {click[3] for click in found if click[4]}
    sides, rows = _SIDES[a_left], []
    nets: dict[int, int] = {}
    for _, clicked_at, _, uid, undo, target, value in found:
        if undo:
            continue
        system, relation, item, weight = page.targets[target]
        event, points = "undone", 0
        if uid not in undone:
            before = nets.get(target, 0)
            nets[target] = after = before + value
            event = "click"
            points = weight * value if -cap <= before <= cap and -cap <= after <= cap else 0
        side, time = sides[system], _time(clicked_at)
        rows.append((*start, event, "AB"[system], side, relation, item, value, weight, points, time))
    return rows


def _time(ms: int) -> str:
    """ISO 8601 in UTC. Formatting a whole date for each of a million rows would take a third of the export."""
    return f"{_minute(ms // 60_000)}{_SECONDS[ms // 1000 % 60]}{_MILLISECONDS[ms % 1000]}"


@lru_cache(maxsize=4096)
def _minute(minute: int) -> str:
    return datetime.fromtimestamp(60 * minute, UTC).strftime("%Y-%m-%dT%H:%M:")
