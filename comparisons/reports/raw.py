"""The raw table: a row for each click and each finished page. It alone reproduces the result.

Pages, assignments and clicks are read as three streams in the same order, so memory stays flat.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import datetime, timedelta
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from comparisons.method.pages.content import A, PageContent, targets
from comparisons.method.pages.rules import LETTERS
from comparisons.method.statistics.tally import Press, on_last_screen, undone_ids
from comparisons.models import Assignment, Click, Comparison
from evalsite.core.writing.tables import Table, Value
from evalsite.workspace.database.snapshot import blocks, snapshot

COLUMNS = (
    *("evaluator", "excluded", "page", "title", "check", "event", "system", "side"),
    *("relation", "item", "value", "weight", "points", "time"),
)
RANKING_COLUMNS = ("system_name", "system_a", "system_b", "subject", "stratum", "round", "share")
"""These follow if there are three systems or more."""
Values = tuple[Value, ...]
_SIDES = (("right", "left"), ("left", "right"))
"""By whether A is on the left, then by system."""
_EPOCH, _MILLISECOND = datetime(1970, 1, 1), timedelta(milliseconds=1)


class _Page(NamedTuple):
    start: Values
    """Its number, its title and whether it is a check."""
    targets: list[tuple[int, str, str, int]]
    """The side (A or B), relation, item and weight of each."""
    letters: list[str]
    ends: list[Values]
    """The values of `RANKING_COLUMNS`. This and `letters` are by side."""


class _Describer:
    """Turns a row of the pages' query into what the table says of that page."""

    def __init__(self, comparison: Comparison) -> None:
        self.relations, self.names = comparison.relation_names, comparison.system_names
        self.shares = preview.shares if (preview := comparison.preview) else {}

    def page(self, row: tuple[Any, ...]) -> _Page:
        number, title, is_check, stored, a, b, subject, stratum, round = row
        found = [
            (each.system, self.relations[each.row.relation], each.item_text, each.points)
            for each in targets(msgspec.json.decode(stored, type=PageContent))
        ]
        ends: list[Values] = [(), ()]
        if len(self.names) > 2 and is_check:
            ends = [("", "", "", None, "", round, None)] * 2
        elif len(self.names) > 2:
            pair = self.names[a], self.names[b]
            ends = [(name, *pair, subject, stratum, round, self.shares[a, b]) for name in pair]
        return _Page((number, title, bool(is_check)), found, [LETTERS[a], LETTERS[b]], ends)


def clicks(comparison: Comparison) -> Table:
    columns = COLUMNS + RANKING_COLUMNS if len(comparison.system_names) > 2 else COLUMNS
    return Table("clicks", columns, chain.from_iterable(_cells(comparison)))


def _cells(comparison: Comparison) -> Iterator[list[Values]]:
    describer = _Describer(comparison)
    with snapshot(), ExitStack() as cursors:
        pages, assignments, all_clicks = (
            chain.from_iterable(cursors.enter_context(closing(blocks(query, size))))
            for query, size in zip(_queries(comparison), (100, 2000, 2000), strict=True)
        )
        by_assignment = groupby(all_clicks, itemgetter(0))
        owner, owned = next(by_assignment, (None, iter(())))
        for number, on_page in groupby(assignments, itemgetter(0)):
            page = describer.page(next(row for row in pages if row[0] == number))
            for _, pk, evaluator, reason, a_left, finished_at in on_page:
                start = (f"E{evaluator}", bool(reason), *page.start)
                if owner == pk:
                    yield _click_rows(start, page, a_left, _presses(owned), comparison.click_cap)
                    owner, owned = next(by_assignment, (None, iter(())))
                if finished_at is not None:
                    what = ("finished", page.letters[A], _SIDES[a_left][A], "", "", None, None, 0)
                    yield [(*start, *what, _time(finished_at), *page.ends[A])]


def _queries(comparison: Comparison) -> list[QuerySet[Any, Any]]:
    touched = Assignment.IS_CELL | Q(saved_at__isnull=False)
    shown = ("number", "title", "is_check", "stored_content")
    compared = ("system_a", "system_b", "subject", "stratum", "round")
    return [
        comparison.pages.filter(round__lte=comparison.round)
        .order_by("number")
        .values_list(*shown, *compared),
        Assignment.objects.filter(touched, page__comparison=comparison, page__round__lte=comparison.round)
        .order_by("page__number", "pk")
        .values_list(
            "page__number", "pk", "evaluator__number", "evaluator__exclusion", "a_left", "finished_at"
        ),
        Click.objects.filter(assignment__page__comparison=comparison)
        # The ORM would put the click's own column here, and SQLite would then sort what its indexes had in order.
        .order_by("assignment__page__number", RawSQL("comparisons_assignment.id", ()))
        .values_list("assignment_id", "pk", "uid", "undo", "target", "value", "clicked_at", "follows"),
    ]


def _presses(rows: Iterator[tuple[Any, ...]]) -> list[Press]:
    """List one cell's presses, in the order of their times and then of their arrival."""
    return [Press(*row[2:]) for row in sorted(rows, key=itemgetter(6, 1))]


def _click_rows(start: Values, page: _Page, a_left: bool, presses: list[Press], cap: int) -> list[Values]:
    """Give a row for each click. Its points are what it changed the capped count by, so they add up to the score."""
    shown = on_last_screen(presses)
    seen, undone = {press.id for press in shown}, undone_ids(shown)
    sides, rows = _SIDES[a_left], []
    nets: dict[int, int] = {}
    for uid, undo, target, value, at, _ in presses:
        if undo:
            continue
        system, relation, item, weight = page.targets[target]
        event, points = "superseded" if uid not in seen else "undone" if uid in undone else "click", 0
        if event == "click":
            before = nets.get(target, 0)
            nets[target] = after = before + value
            points = weight * value if -cap <= before <= cap and -cap <= after <= cap else 0
        what = (event, page.letters[system], sides[system], relation, item, value, weight, points, _time(at))
        rows.append(start + what + page.ends[system])
    return rows


def _time(ms: int) -> str:
    """Write milliseconds since 1970 as ISO 8601 in UTC."""
    return (_EPOCH + ms * _MILLISECOND).isoformat("T", "milliseconds") + "Z"
