"""Querying many rows as they stood at one moment, while votes go on arriving."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

BLOCK_ROWS = 5_000


@contextmanager
def snapshot() -> Iterator[None]:
    """Open a read-only transaction, in which every query sees the same data and no writer is held up."""
    with ExitStack() as stack:
        if transaction.get_autocommit():
            with connection.execute_wrapper(_without_write_lock):
                stack.enter_context(transaction.atomic())
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield


def _without_write_lock(execute: Callable[..., object], sql: str, *rest: object) -> object:
    """Begin an SQLite transaction as a reader. The settings make all others take the write lock at once."""
    return execute("BEGIN DEFERRED" if sql == "BEGIN IMMEDIATE" else sql, *rest)


def blocks(query: QuerySet[Any, Any], size: int = BLOCK_ROWS) -> Generator[list[tuple[Any, ...]]]:
    """Yield a `values_list` in blocks of raw rows. The ORM's conversions would cost as much as the query."""
    with connection.chunked_cursor() as cursor:
        cursor.execute(*query.query.sql_with_params())
        while block := cursor.fetchmany(size):
            yield block
