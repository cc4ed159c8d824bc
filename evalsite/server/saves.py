"""The quick way for an evaluator's save: straight to its view, in the order of arrival.

SQLite has one writer, and makes others sleep and try again. So one thread stores every save, and those that
have queued up share a transaction and its one wait for the disk. None is answered before that commit.
A save that does not succeed here is sent the ordinary way, which is safe since saves can be repeated.
"""

import asyncio
import io
import queue
import re
import threading
import time
from contextlib import suppress
from typing import IO, NamedTuple
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.db import Error, connection, transaction

from comparisons.views.evaluating import save
from evalsite.server.replies import Head, Reply
from evalsite.workspace.database import erasing, journal

SHARING_A_COMMIT = 32
POSTGRESQL_THREADS = 4
CHECKPOINT_SECONDS = 1.0

_PATH = re.compile(rf"(?:{re.escape(settings.FORCE_SCRIPT_NAME or '')})?/e/(\w+)/save", re.ASCII)


class Save(NamedTuple):
    token: str
    environ: WSGIEnvironment
    reply: asyncio.Future[Reply | None]


class Saves:
    """The queue of saves and the threads that store them."""

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.waiting: queue.SimpleQueue[Save] = queue.SimpleQueue()
        on_sqlite = connection.vendor == "sqlite"
        for store in [self._store_together] if on_sqlite else [self._store_singly] * POSTGRESQL_THREADS:
            threading.Thread(target=store, daemon=True).start()

    async def answer(self, environ: WSGIEnvironment, body: IO[bytes]) -> Reply | None:
        """Store a save. None means that this is no save, or that it has not been stored."""
        if environ["REQUEST_METHOD"] != "POST" or not (path := _PATH.fullmatch(environ["PATH_INFO"])):
            return None
        reply: asyncio.Future[Reply | None] = self.loop.create_future()
        self.waiting.put(Save(path[1], environ | {"wsgi.input": body}, reply))
        return await reply

    def _store_singly(self) -> None:
        while True:
            self._store([self.waiting.get()])

    def _store_together(self) -> None:
        """Store queued saves in shared commits. Make checkpoints between them, so that none competes with a save."""
        while True:
            due = time.monotonic() + CHECKPOINT_SECONDS
            while (left := due - time.monotonic()) > 0:
                with suppress(queue.Empty):
                    first = self.waiting.get(timeout=left)
                    more = min(self.waiting.qsize(), SHARING_A_COMMIT - 1)
                    self._store([first, *(self.waiting.get() for _ in range(more))])
            with suppress(Error):
                journal.checkpoint()
                erasing.finish()

    def _store(self, saves: list[Save]) -> None:
        self.loop.call_soon_threadsafe(_hand_over, saves, store(saves))


def store(saves: list[Save]) -> list[Reply | None]:
    """Run the view on each save, with one commit for all. The reply is None for any that was not stored."""
    try:
        if len(saves) == 1:
            return [_run_view(saves[0])]
        with transaction.atomic():
            replies = [_run_view(each) for each in saves]
            if not transaction.get_rollback():
                return replies
    except Exception:
        # The ordinary way meets the same error, and logs and explains it.
        with suppress(Error):
            connection.close()
    return [None] * len(saves)


def _run_view(each: Save) -> Reply | None:
    response = save(WSGIRequest(each.environ), token=each.token)
    if response.status_code >= 300:
        return None
    body = io.BytesIO()
    body.write(response.content)
    return Reply(Head(response.status_code, list(response.items())), body)


def _hand_over(saves: list[Save], replies: list[Reply | None]) -> None:
    for each, reply in zip(saves, replies, strict=True):
        if not each.reply.cancelled():
            each.reply.set_result(reply)
