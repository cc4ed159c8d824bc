"""Taking requests in and sending replies out, for granian's RSGI interface.

Only this event loop ever waits for a client. A request reaches Django once all of it has come, and a reply is
sent once all of it is made, with its length, so that one that breaks off never looks complete.
"""

import asyncio
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, NamedTuple
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from granian.rsgi import RSGIProtocolClosed, RSGIProtocolError, RSGIReadError, Scope

from evalsite.server import replies
from evalsite.server.replies import BLOCK_BYTES, Reply, Responder, Spool
from evalsite.server.saves import Saves

STALL_SECONDS = 300.0
"""A body that makes no progress for this long is given up. One that moves may take as long as it likes."""

_CLIENT_GONE = (TimeoutError, RSGIProtocolClosed, RSGIProtocolError, RSGIReadError)


class Route(NamedTuple):
    """Who answers the paths that match. Each route has its own threads, so none can starve another."""

    paths: re.Pattern[str]
    responder: Responder
    threads: ThreadPoolExecutor


class Traffic:
    def __init__(self, routes: Sequence[Route]) -> None:
        self.routes, self.saves = routes, Saves()

    async def __call__(self, scope: Scope, protocol: Any) -> None:
        environ = _environ(scope)
        with suppress(*_CLIENT_GONE), Spool() as body:
            if reply := await self._reply(environ, protocol, body):
                with reply.body:
                    await _send(reply, protocol, head_only=scope.method == "HEAD")

    async def _reply(self, environ: WSGIEnvironment, protocol: Any, body: Spool) -> Reply | None:
        length = int(environ.get("CONTENT_LENGTH", 0))
        # Django sees a large request first without its body, and can refuse it before a byte is stored.
        if length > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and (early := await self._ask(environ, None)):
            return early
        try:
            if length and not await _receive(protocol, body, length):
                return None
        except TimeoutError:
            protocol.write(408, [("Connection", "close")])
            return None
        except OSError as error:
            return await asyncio.to_thread(replies.failed, environ, error)
        return await self.saves.answer(environ, body) or await self._ask(environ, body, protocol)

    async def _ask(
        self, environ: WSGIEnvironment, body: IO[bytes] | None, protocol: Any = None
    ) -> Reply | None:
        """Have Django answer. Given the protocol, it leaves off making a download when the client goes."""
        route = next(each for each in self.routes if each.paths.search(environ["PATH_INFO"]))
        loop = asyncio.get_running_loop()
        gone = asyncio.ensure_future(protocol.watch()) if protocol else loop.create_future()
        if body:
            body.seek(0)
        try:
            return await loop.run_in_executor(
                route.threads, replies.whole_reply, route.responder, environ, body, gone.done
            )
        finally:
            gone.cancel()


def _environ(scope: Scope) -> WSGIEnvironment:
    host, _, port = scope.server.rpartition(":")
    environ = {
        "REQUEST_METHOD": scope.method,
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "wsgi.url_scheme": scope.scheme,
    }
    for name, value in scope.headers.items():
        if "_" not in name:  # It could pass for the header with a hyphen there.
            key = name.upper().replace("-", "_")
            if key in ("CONTENT_LENGTH", "CONTENT_TYPE"):
                environ[key] = value
            elif (key := f"HTTP_{key}") in environ:
                environ[key] += ("; " if name == "cookie" else ",") + value
            else:
                environ[key] = value
    return environ


async def _receive(protocol: Any, body: Spool, length: int) -> bool:
    """Fill the spool with the request's body, and say whether all of it came."""
    reader, ended = protocol.reader(), False
    while not ended and body.tell() < length:
        async with asyncio.timeout(STALL_SECONDS):
            block, ended = await reader.read()
        body.add(block)
    whole = body.tell() == length
    body.seek(0)
    return whole


async def _send(reply: Reply, protocol: Any, *, head_only: bool) -> None:
    (status, headers), body = reply
    size = body.tell()
    if size and not any(name.lower() == "content-length" for name, _ in headers):
        headers.append(("Content-Length", str(size)))
    body.seek(0)
    if head_only or size <= BLOCK_BYTES:
        protocol.write_bytes(status, headers, b"" if head_only else body.read())
        return
    writer = protocol.writer(status, headers)
    try:
        while block := body.read(BLOCK_BYTES):
            async with asyncio.timeout(STALL_SECONDS):
                await writer.write_bytes(block)
    except TimeoutError:
        writer.abort()
