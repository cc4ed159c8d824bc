"""Researchers' requests, answered in processes that start when needed and end when idle.

Results and exports load large libraries and keep Python busy. Away from the web server they slow no save,
and their memory is given back. Each request travels through a pair of pipes that is passed over a socket.
"""

import os
import pickle
import shutil
import signal
import socket
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO
from wsgiref.types import WSGIEnvironment

from evalsite.server.replies import Parts, respond

THREADS = 8
"""How many requests one process answers at once."""
IDLE_SECONDS = 30.0


def forward(entrance: socket.socket, environ: WSGIEnvironment, body: IO[bytes] | None) -> Parts:
    """Do what `respond` does, in a process of the lane."""
    (their_request, request), (reply, their_reply) = os.pipe(), os.pipe()
    with os.fdopen(reply, "rb") as incoming:
        # The pipe breaks if Django has answered without taking all of the body.
        with suppress(BrokenPipeError), os.fdopen(request, "wb") as outgoing:
            try:
                socket.send_fds(entrance, [b"."], [their_request, their_reply])
            finally:
                os.close(their_request)
                os.close(their_reply)
            pickle.dump((environ, body is not None), outgoing)
            if body is not None:
                shutil.copyfileobj(body, outgoing)
        try:
            while (part := pickle.load(incoming)) is not None:
                yield part
        except EOFError, pickle.UnpicklingError:
            raise ChildProcessError("The process that was answering has stopped. Is memory short?") from None


def run(requests: socket.socket) -> None:
    """Answer requests until SIGTERM, or until none has come for a while. Later ones wait in the socket."""
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    requests.settimeout(0.2)
    answering: list[Future[None]] = []
    busy_at = time.monotonic()
    with ThreadPoolExecutor(THREADS) as threads:
        while not stop.is_set() and time.monotonic() - busy_at < IDLE_SECONDS:
            with suppress(TimeoutError):
                answering.append(threads.submit(_answer, *socket.recv_fds(requests, 1, 2)[1]))
            if answering:
                answering, busy_at = [each for each in answering if not each.done()], time.monotonic()


def _answer(request: int, reply: int) -> None:
    with os.fdopen(request, "rb") as incoming, os.fdopen(reply, "wb") as outgoing:
        environ, has_body = pickle.load(incoming)
        parts = respond(environ, incoming if has_body else None)
        try:
            for part in parts:
                incoming.close()
                pickle.dump(part, outgoing)
            pickle.dump(None, outgoing)
        finally:
            parts.close()  # If the client has gone, this ends the export's transaction.
