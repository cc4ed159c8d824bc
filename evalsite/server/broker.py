"""kombu's SQLite transport, made to answer quickly and to forget what it has delivered."""

import threading
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy

POLL_SECONDS = 0.05

in_use = threading.Lock()
"""Held while a worker's main process has an SQLite file open. A fork waits for it: see worker.py."""


class Channel(sqlalchemy.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        with in_use:
            engine, _ = self._open()
            # A twentieth of the work of kombu's own poll, and no write lock.
            with engine.connect() as database:
                if not database.exec_driver_sql("SELECT 1 FROM kombu_message LIMIT 1").first():
                    raise Empty
            try:
                return super()._get(queue)
            finally:
                self.session.query(self.message_cls).filter_by(visible=False).delete()
                self.session.commit()

    def close(self) -> None:
        super().close()
        if self._session:
            self._session.close()


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = POLL_SECONDS

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:  # type: ignore[override]
        # Celery acknowledges messages only between these calls, and would wait two seconds in each.
        super().drain_events(connection, timeout=POLL_SECONDS)
