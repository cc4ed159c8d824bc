"""Database tables as lines of JSON. Each line is a block of rows, so memory does not grow with the table."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.db import connection, connections, models
from django.db.migrations.state import ProjectState

Model = type[models.Model]

LEFT_OUT = ("axes.", "sessions.", "workspace.heartbeat")
"""Failed sign-ins, sessions and workers' signs of life, which mean nothing on another day or machine."""


def stored_models(state: ProjectState) -> list[Model]:
    found = state.apps.get_models(include_auto_created=True)
    return [m for m in found if not m._meta.proxy and not m._meta.label_lower.startswith(LEFT_OUT)]


def _fields(model: Model) -> list[models.Field[Any, Any]]:
    """Return the table's own fields. A model that inherits keeps the rest in its parent's table."""
    return [field for field in model._meta.local_fields if field.concrete]


def _plain(value: object) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def dump(model: Model) -> Iterator[bytes]:
    """Yield a line of the columns' names, then a line for each block of rows."""
    fields = _fields(model)
    wide = any(
        isinstance(field, models.BinaryField | models.JSONField | models.TextField) for field in fields
    )
    size = 20 if wide else 2000
    rows = model._base_manager.order_by().values_list(*(field.attname for field in fields)).iterator(size)
    block: list[Any] = [field.column for field in fields]
    while block:
        yield json.dumps(block, default=_plain, separators=(",", ":")).encode() + b"\n"
        block = list(islice(rows, size))


def load(model: Model, lines: Iterable[bytes]) -> None:
    """Insert dumped rows in plain SQL. The ORM would stamp new dates, and cannot bulk-insert a child model."""
    blocks = map(json.loads, lines)
    columns, database = next(blocks), connections["default"]
    by_column = {field.column: field for field in _fields(model)}
    as_they_are = (models.IntegerField, models.CharField, models.TextField, models.ForeignKey)
    converted = [
        (n, by_column[c]) for n, c in enumerate(columns) if not isinstance(by_column[c], as_they_are)
    ]
    quote = connection.ops.quote_name
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
    with connection.cursor() as cursor:
        for rows in blocks:
            for place, field in converted:
                for row in rows:
                    row[place] = field.get_db_prep_save(field.to_python(row[place]), database)
            cursor.executemany(f"{insert} ({', '.join(['%s'] * len(columns))})", rows)
