"""The file that holds a comparison's concordance lines.

It is a SQLite database of its own, written once, so that storing a million lines never holds up a vote.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from comparisons.method.context.words import Key, Line


def write(path: Path, lines: Iterable[tuple[Key, Line]]) -> set[str]:
    """Store the lines in a new file, and give the items that have any."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)  # A corpus that could not be read may have left one.
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE lines (headword, item, before, match, after)")
        database.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?)", (key + line for key, line in lines))
        database.execute("CREATE INDEX by_key ON lines (headword, item)")
        return {item for (item,) in database.execute("SELECT item FROM lines WHERE headword = ''")}


def lines(path: Path, keys: Iterable[Key]) -> list[Line]:
    """Give the lines of each key in turn."""
    query = "SELECT before, match, after FROM lines WHERE headword = ? AND item = ? ORDER BY rowid"
    return [Line(*row) for row in _look_up(path, query, keys)]


def with_lines(path: Path, items: Iterable[str]) -> set[str]:
    """Pick out the items that have any line."""
    query = "SELECT item FROM lines WHERE headword = ? AND item = ? LIMIT 1"
    return {item for (item,) in _look_up(path, query, (("", item) for item in items))}


def _look_up(path: Path, query: str, keys: Iterable[Key]) -> list[tuple[str, ...]]:
    try:
        database = sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)
    except sqlite3.OperationalError:
        return []  # A new search has just removed the file.
    with closing(database):
        return [row for key in keys for row in database.execute(query, key)]
