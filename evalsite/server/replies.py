"""Running Django on a request and keeping its whole reply, so that no thread ever waits for a client."""

import errno
import io
import shutil
import tempfile
from collections.abc import Callable, Generator
from contextlib import closing
from typing import IO, Any, NamedTuple
from wsgiref.types import WSGIEnvironment

from evalsite.server.application import application
from evalsite.server.middleware import FAILURE

BLOCK_BYTES = 64 * 1024
MEMORY_BYTES = 2 * BLOCK_BYTES
"""The largest body that is kept in memory. A larger one waits in a temporary file."""
SPARE_DISK_BYTES = 100 * 10**6
"""The room that waiting bodies leave free, since the database may be on the same disk."""


class Head(NamedTuple):
    status: int
    headers: list[tuple[str, str]]


class Reply(NamedTuple):
    head: Head
    body: IO[bytes]
    """Positioned at its end."""


Parts = Generator[Head | bytes]
"""A head, then blocks of the body. A second head replaces all that came before it."""
Responder = Callable[[WSGIEnvironment, IO[bytes] | None], Parts]


class Spool(tempfile.SpooledTemporaryFile[bytes]):
    """A body on its way in or out."""

    def __init__(self) -> None:
        super().__init__(MEMORY_BYTES)

    def add(self, block: bytes) -> None:
        on_disk = self.tell() + len(block) > MEMORY_BYTES
        if on_disk and shutil.disk_usage(tempfile.gettempdir()).free < SPARE_DISK_BYTES:
            raise OSError(errno.ENOSPC, "The folder for temporary files is nearly full")
        self.write(block)


class _BodyWanted(BaseException):
    """Raised when Django asks for a withheld body. It is no `Exception`, so that Django lets it through."""


class _Withheld(io.RawIOBase):
    def readinto(self, buffer: Any) -> int:
        raise _BodyWanted


def respond(environ: WSGIEnvironment, body: IO[bytes] | None) -> Parts:
    """Run Django on a request in this process. With the body withheld, give nothing if Django asks for it."""
    try:
        yield from _call(environ | {"wsgi.input": body or _Withheld()})
    except _BodyWanted:
        return
    except Exception as error:
        yield from _failure(environ, error)


def _call(environ: WSGIEnvironment) -> Parts:
    heads = []

    def start_response(status: str, headers: list[tuple[str, str]], *unused: Any) -> Any:
        heads.append(Head(int(status[:3]), headers))

    response: Any = application(environ, start_response)
    with closing(response):
        yield heads[-1]
        for chunk in response:
            # Large blocks, even passing ones, would leave the web server's memory swollen.
            yield from (chunk[at : at + BLOCK_BYTES] for at in range(0, len(chunk), BLOCK_BYTES))


def _failure(environ: WSGIEnvironment, error: Exception) -> Parts:
    return _call(environ | {"wsgi.input": io.BytesIO(), "CONTENT_LENGTH": "0", FAILURE: error})


def failed(environ: WSGIEnvironment, error: Exception) -> Reply | None:
    """Have Django log and answer an error that arose outside it."""
    return _collect(_failure(environ, error), lambda: False)


def whole_reply(
    responder: Responder, environ: WSGIEnvironment, body: IO[bytes] | None, client_gone: Callable[[], bool]
) -> Reply | None:
    """Make the reply to its end. None means that the withheld body is wanted, or that the client has gone."""
    try:
        return _collect(responder(environ, body), client_gone)
    except Exception as error:
        return failed(environ, error)


def _collect(parts: Parts, client_gone: Callable[[], bool]) -> Reply | None:
    head, body = None, Spool()
    with closing(parts):
        for part in parts:
            if client_gone():
                return None
            if isinstance(part, Head):
                head, body = part, Spool()
            else:
                body.add(part)
    return Reply(head, body) if head else None
