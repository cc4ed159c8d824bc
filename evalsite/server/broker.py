"""kombu's SQLite transport, made to answer quickly and to forget what it has delivered."""

from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy

from evalsite.workspace.database.forking import sqlite_in_use

POLL_SECONDS = 0.05


class Channel(sqlalchemy.Channel):
    def drain_events(self, timeout: float | None = None, callback: Any = None) -> None:
        """Take the next message, delete its row and deliver it, or raise `Empty`."""
        taken = []
        with sqlite_in_use:
            # A twentieth of the work of kombu's own poll, and no write lock.
            with self.session.get_bind().engine.connect() as database:
                if not database.exec_driver_sql("SELECT 1 FROM kombu_message WHERE visible LIMIT 1").first():
                    raise Empty
            super().drain_events(timeout, lambda *message: taken.append(message))
            self.session.query(self.message_cls).filter_by(visible=False).delete()
            self.session.commit()
        callback(*taken[0])  # Outside the lock, since Celery may wait here for a free child.

    def close(self) -> None:
        super().close()
        self.session.close()


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = POLL_SECONDS

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:  # type: ignore[override]
        # Celery acknowledges messages only between these calls, and would wait two seconds in each.
        super().drain_events(connection, timeout=POLL_SECONDS)
