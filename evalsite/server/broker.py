"""kombu's SQLite transport, made to answer quickly and to forget what it has delivered."""

from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy

from evalsite.workspace.database.forking import sqlite_in_use

POLL_SECONDS = 0.05


class Channel(sqlalchemy.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Take the next message. Despite its name, this is the method that kombu has a transport provide."""
        with sqlite_in_use:
            # A twentieth of the work of kombu's own poll, and no write lock.
            with self.session.get_bind().engine.connect() as database:
                if not database.exec_driver_sql("SELECT 1 FROM kombu_message LIMIT 1").first():
                    raise Empty
            try:
                return super()._get(queue)
            finally:
                self.session.query(self.message_cls).filter_by(visible=False).delete()
                self.session.commit()

    def close(self) -> None:
        super().close()
        self.session.close()


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = POLL_SECONDS

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:  # type: ignore[override]
        # Celery acknowledges messages only between these calls, and would wait two seconds in each.
        super().drain_events(connection, timeout=POLL_SECONDS)
