"""The file that holds a comparison's concordance lines.

It is a SQLite database of its own, written once, so that storing a million lines never holds up a vote.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from comparisons.method.context.words import Key, Line


def write(path: Path, lines: Iterable[tuple[Key, Line]]) -> set[str]:
    """Store the lines in a new file, and give the items that have any."""
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE lines (headword, item, before, match, after)")
        database.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?)", (key + line for key, line in lines))
        database.execute("CREATE INDEX by_key ON lines (headword, item)")
        return {item for (item,) in database.execute("SELECT item FROM lines WHERE headword = ''")}


class LinesFile:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def lines(self, headword: str, item: str) -> list[Line]:
        query = "SELECT before, match, after FROM lines WHERE headword = ? AND item = ? ORDER BY rowid"
        return [Line(*row) for row in self._database.execute(query, (headword, item))]

    def has(self, item: str) -> bool:
        query = "SELECT 1 FROM lines WHERE headword = '' AND item = ?"
        return self._database.execute(query, (item,)).fetchone() is not None


@contextmanager
def reading(path: Path) -> Iterator[LinesFile | None]:
    """Open the file, or give None if a new search has just removed it."""
    try:
        database = sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)
    except sqlite3.OperationalError:
        yield None
        return
    with closing(database):
        yield LinesFile(database)
