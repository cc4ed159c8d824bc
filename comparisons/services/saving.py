"""Storing what an evaluator's browser sends. Any replay or reordering of saves ends in the same state.

This runs on every click, so it is plain SQL: building these queries through the ORM costs more than running them.
"""

from collections import defaultdict
from typing import Annotated, Any, Literal, NamedTuple

from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper
from msgspec import Meta, Struct, json

from comparisons.method.pages.blinding import Slots
from comparisons.method.statistics.tally import Click, tally
from comparisons.models import Comparison, now_ms
from comparisons.services.evaluators import TurnedAwayError
from evalsite.core.errors import InputError

MAX_EVENTS = 200
MAX_COMMENT = 2000
MAX_CLICKS_A_PAGE = 50_000

Index = Annotated[int, Meta(ge=0, lt=2**31)]
Time = Annotated[int, Meta(ge=0, lt=2**46)]


class Vote(Struct, tag="click"):
    """A click, or the undoing of the one with this id."""

    page: Index
    id: Annotated[str, Meta(pattern=r"^[0-9A-Za-z-]{1,32}\Z")]
    slot: Index
    value: Literal[1, -1]
    at: Time
    undo: bool = False


class Visit(Struct, tag="visit"):
    """The total active time on a page so far, and whether Next was pressed."""

    page: Index
    ms: Index = 0
    finished: bool = False


class Comment(Struct, tag="comment"):
    page: Index
    text: Annotated[str, Meta(max_length=MAX_COMMENT)]
    at: Time


Event = Vote | Visit | Comment
Events = Annotated[list[Event], Meta(min_length=1, max_length=MAX_EVENTS)]


class _Stored(NamedTuple):
    position: int
    pk: int
    a_left: bool
    finished_at: int | None
    active_ms: int
    comment_at: int
    comment: str
    targets: bytes
    revoked: bool
    state: str
    cap: int


_SELECT = """
    SELECT a.position, a.id, a.a_left, a.finished_at, a.active_ms, a.comment_at, a.comment,
           p.targets, e.revoked, c.state, c.click_cap
    FROM comparisons_evaluator e
    JOIN comparisons_comparison c ON c.work_ptr_id = e.comparison_id
    JOIN comparisons_assignment a ON a.evaluator_id = e.id
    JOIN comparisons_page p ON p.id = a.page_id
    WHERE e.token = %s AND a.position IN ({positions}) ORDER BY a.position {lock}
"""
_CLICKS = "SELECT uid, undo, target, value FROM comparisons_click WHERE assignment_id = %s"
_INSERT = "INSERT INTO comparisons_click (assignment_id, uid, undo, target, value, clicked_at, saved_at) "
_ROWS_FROM_JSON = """
    SELECT (c->>0)::bigint, c->>1, (c->>2)::bool, (c->>3)::int, (c->>4)::int, (c->>5)::bigint, (c->>6)::bigint
    FROM jsonb_array_elements(%s::jsonb) c
"""
_UPDATE = """
    UPDATE comparisons_assignment SET score_a = %s, score_b = %s, click_count = %s, counts = %s,
        finished_at = %s, active_ms = %s, comment_at = %s, comment = %s, saved_at = %s
    WHERE id = %s
"""


def save(token: str, events: list[Event]) -> None:
    """Store all of the events or none. When this returns, they are on disk."""
    by_page: dict[int, list[Event]] = defaultdict(list)
    for event in events:
        by_page[event.page].append(event)
    lock = "FOR UPDATE OF a" if connection.features.has_select_for_update_of else ""
    with transaction.atomic(), _cursor() as cursor:
        cursor.execute(
            _SELECT.format(positions=", ".join(["%s"] * len(by_page)), lock=lock), [token, *by_page]
        )
        pages = [_Stored(*row) for row in cursor.fetchall()]
        if not pages or pages[0].revoked:
            raise TurnedAwayError("gone")
        if pages[0].state != Comparison.State.OPEN:
            raise TurnedAwayError(pages[0].state)
        if len(pages) < len(by_page):
            raise InputError("There is no such page.")
        for page in pages:
            _apply(cursor, page, by_page[page.position])


def _cursor() -> CursorWrapper:
    if connection.vendor != "postgresql":
        return connection.cursor()
    from psycopg import Cursor

    # Django's own cursor never prepares a statement, and planning these takes longer than running them.
    return connection.make_cursor(Cursor(connection.connection))  # type: ignore[arg-type]


def _apply(cursor: CursorWrapper, page: _Stored, events: list[Event]) -> None:
    now, targets = now_ms(), bytes(page.targets)
    slots = Slots(targets, page.a_left)
    cursor.execute(_CLICKS, [page.pk])
    clicks = {(row[0], row[1]): Click(*row) for row in cursor.fetchall()}
    finished_at, active_ms, comment = page.finished_at, page.active_ms, (page.comment_at, page.comment)
    new: list[tuple[Any, ...]] = []
    for event in events:
        if isinstance(event, Visit):
            finished_at = finished_at or (now if event.finished else None)
            active_ms = max(active_ms, event.ms)
        elif isinstance(event, Comment):
            comment = max(comment, (event.at, event.text.replace("\0", "")))
        elif event.slot >= slots.count or len(clicks) >= MAX_CLICKS_A_PAGE:
            raise InputError("There is no such button, or the page has too many clicks.")
        elif (event.id, event.undo) not in clicks:
            click = clicks[event.id, event.undo] = Click(
                event.id, event.undo, slots.target(event.slot), event.value
            )
            new.append((page.pk, *click, event.at, now))
    cell = tally(clicks.values(), targets, page.cap)
    store(cursor, new, [*cell, finished_at, active_ms, *comment, now, page.pk])


def store(cursor: CursorWrapper, clicks: list[tuple[Any, ...]], page: list[Any]) -> None:
    """The values of `_INSERT` for each new click, and of `_UPDATE` for their page."""
    if connection.vendor == "postgresql":
        # One round trip, and one parameter for the clicks: psycopg parses a query afresh if it has more than 50.
        statement = f"WITH added AS ({_INSERT}{_ROWS_FROM_JSON}) {_UPDATE}"
        cursor.execute(statement, [json.encode(clicks).decode(), *page])
    else:
        cursor.executemany(_INSERT + "VALUES (%s, %s, %s, %s, %s, %s, %s)", clicks)
        cursor.execute(_UPDATE, page)
