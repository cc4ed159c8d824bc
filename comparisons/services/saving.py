"""Storing what an evaluator's browser sends. Any replay or reordering of saves ends in the same state.

This runs on every click, so it is plain SQL: building these queries through the ORM costs more than running them.
"""

from collections import defaultdict
from itertools import chain
from typing import Annotated, Literal, NamedTuple

from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper
from msgspec import Meta, Struct

from comparisons.method.pages.blinding import Slots
from comparisons.method.statistics.tally import Press, tally
from comparisons.models import Comparison, Evaluator, now_ms
from comparisons.services.evaluators import TurnedAwayError
from evalsite.core.errors import InputError

MAX_EVENTS = 200
MAX_COMMENT = 2000
MAX_CLICKS_A_PAGE = 5000
MAX_CLICKS_A_LINK = 250_000
"""A click a second for 70 hours. Comments take their share of it by their size."""
CLICK_BYTES = 120

Index = Annotated[int, Meta(ge=0, lt=2**31)]
Time = Annotated[int, Meta(ge=0, lt=2**46)]


class _OnPage(Struct, kw_only=True):
    fingerprint: str | None = None
    """Of the page that the event was made on. It is refused if another page now has that position."""


class Vote(_OnPage, tag="click"):
    """A press of +, - or Undo, as in `tally.Press`."""

    page: Index
    id: Annotated[str, Meta(pattern=r"^[0-9A-Za-z.-]{1,32}\Z")]
    slot: Index
    value: Literal[1, -1]
    at: Time
    undo: bool = False
    follows: Annotated[str, Meta(pattern=r"^[0-9A-Za-z.-]{0,32}\Z")] | None = None


class Visit(_OnPage, tag="visit"):
    """The total active time on a page so far, and whether Next was pressed."""

    page: Index
    ms: Index = 0
    finished: bool = False


class Comment(_OnPage, tag="comment"):
    page: Index
    text: Annotated[str, Meta(max_length=MAX_COMMENT)]
    at: Time


Event = Vote | Visit | Comment
Events = Annotated[list[Event], Meta(min_length=1, max_length=MAX_EVENTS)]


class _Stored(NamedTuple):
    position: int
    pk: int
    a_left: bool
    fingerprint: str
    finished_at: int | None
    active_ms: int
    comment_at: int
    comment: str
    targets: bytes
    stored_bytes: int
    cap: int


_SELECT = """
    SELECT a.position, a.id, a.a_left, a.fingerprint, a.finished_at, a.active_ms, a.comment_at, a.comment,
           p.targets, e.stored_bytes, c.click_cap
    FROM comparisons_evaluator e
    JOIN comparisons_comparison c ON c.work_ptr_id = e.comparison_id
    JOIN comparisons_assignment a ON a.evaluator_id = e.id
    JOIN comparisons_page p ON p.id = a.page_id
    WHERE e.token = %s AND NOT e.revoked AND c.state = 'open' AND a.position IN ({positions}) {lock}
"""
_PRESSES = (
    "SELECT uid, undo, target, value, clicked_at, follows FROM comparisons_click WHERE assignment_id = %s"
)
_INSERT = """
    INSERT INTO comparisons_click (assignment_id, uid, undo, target, value, clicked_at, follows, saved_at) VALUES
"""
_UPDATE = """
    UPDATE comparisons_assignment SET score_a = %s, score_b = %s, click_count = %s, counts = %s,
        finished_at = %s, active_ms = %s, comment_at = %s, comment = %s, saved_at = %s
    WHERE id = %s
"""
# The state is read again: on PostgreSQL, `_SELECT` may have waited for a closing and still seen the state before it.
_CHARGE = """
    UPDATE comparisons_evaluator SET stored_bytes = stored_bytes + %s
    WHERE token = %s AND (SELECT state FROM comparisons_comparison WHERE work_ptr_id = comparison_id) = 'open'
"""


def save(token: str, events: list[Event]) -> None:
    """Store all of the events or none. When this returns, they are on disk."""
    by_page: dict[int, list[Event]] = defaultdict(list)
    for event in events:
        by_page[event.page].append(event)
    lock = "FOR NO KEY UPDATE OF e, a" if connection.features.has_select_for_update_of else ""
    select = _SELECT.format(positions=", ".join(["%s"] * len(by_page)), lock=lock)
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(select, [token, *by_page])
        pages = [_Stored(*row) for row in cursor.fetchall()]
        if len(pages) < len(by_page):
            raise _turned_away(token) or InputError("There is no such page.")
        added = sum(_apply(cursor, page, by_page[page.position]) for page in pages)
        if added and pages[0].stored_bytes + added > MAX_CLICKS_A_LINK * CLICK_BYTES:
            raise InputError(f"One link can store at most {MAX_CLICKS_A_LINK:,} clicks.")
        cursor.execute(_CHARGE, [added, token])
        if not cursor.rowcount:
            raise _turned_away(token) or TurnedAwayError("paused")


def _turned_away(token: str) -> TurnedAwayError | None:
    """Say why the link takes no clicks just now, if it does not."""
    working = Evaluator.objects.filter(token=token, revoked=False)
    state = working.values_list("comparison__state", flat=True).first()
    if state == Comparison.State.OPEN:
        return None
    return TurnedAwayError(state or "gone")


def _apply(cursor: CursorWrapper, page: _Stored, events: list[Event]) -> int:
    """Store one page's events, and return roughly how many bytes that added."""
    if any(event.fingerprint not in (None, page.fingerprint) for event in events):
        raise InputError("That was for another page.")
    now, comment = now_ms(), (page.comment_at, page.comment)
    finished_at, active_ms = page.finished_at, page.active_ms
    for event in events:
        if isinstance(event, Visit):
            finished_at = finished_at or (now if event.finished else None)
            active_ms = max(active_ms, event.ms)
        elif isinstance(event, Comment):
            comment = max(comment, (event.at, event.text.replace("\0", "")))
    presses, added = _add_presses(cursor, page, [event for event in events if isinstance(event, Vote)], now)
    sums = tally(presses, bytes(page.targets), page.cap)
    cursor.execute(_UPDATE, [*sums, finished_at, active_ms, *comment, now, page.pk])
    return added * CLICK_BYTES + max(0, len(comment[1].encode()) - len(page.comment.encode()))


def _add_presses(
    cursor: CursorWrapper, page: _Stored, votes: list[Vote], now: int
) -> tuple[list[Press], int]:
    """Store the votes that are new. Return all of the page's presses, and the number of new ones."""
    slots = Slots(bytes(page.targets), page.a_left)
    cursor.execute(_PRESSES, [page.pk])
    presses = {row[:2]: Press(*row) for row in cursor.fetchall()}
    rows = []
    for vote in votes:
        if vote.slot >= slots.count:
            raise InputError("There is no such button.")
        if (vote.id, vote.undo) not in presses:
            press = Press(vote.id, vote.undo, slots.target(vote.slot), vote.value, vote.at, vote.follows)
            presses[vote.id, vote.undo] = press
            rows.append((page.pk, *press, now))
    if rows:
        if len(presses) > MAX_CLICKS_A_PAGE:
            raise InputError(f"One page can store at most {MAX_CLICKS_A_PAGE:,} clicks.")
        values = ", ".join(["(%s, %s, %s, %s, %s, %s, %s, %s)"] * len(rows))
        cursor.execute(_INSERT + values, list(chain.from_iterable(rows)))
    return list(presses.values()), len(rows)
