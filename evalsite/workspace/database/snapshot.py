"""Reading many rows as they stood at one moment, while votes go on arriving."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

BLOCK_ROWS = 5_000


@contextmanager
def snapshot() -> Iterator[None]:
    """Open a read-only transaction, in which every query sees the same data and no writer is held up."""
    with ExitStack() as stack:
        if not connection.in_atomic_block:
            _begin(stack)
        yield


def _begin(stack: ExitStack) -> None:
    database: Any = transaction.get_connection()
    if database.vendor == "sqlite":
        # The site's transactions are IMMEDIATE, which takes the write lock. Connecting resets the mode.
        database.ensure_connection()
        mode, database.transaction_mode = database.transaction_mode, "DEFERRED"
        try:
            stack.enter_context(transaction.atomic())
        finally:
            database.transaction_mode = mode
    else:
        stack.enter_context(transaction.atomic())
        with database.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")


def blocks(query: QuerySet[Any, Any], size: int = BLOCK_ROWS) -> Generator[list[tuple[Any, ...]]]:
    """Yield a `values_list` in blocks of raw rows. The ORM's conversions would cost as much as the query."""
    with connection.chunked_cursor() as cursor:
        cursor.execute(*query.query.sql_with_params())
        while block := cursor.fetchmany(size):
            yield block
