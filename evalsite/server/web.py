"""The web server: one process that holds every connection and serves evaluators, and the lanes behind it."""

import asyncio
import os
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from django.conf import settings
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server.embed.asyncio import Server

from evalsite.server import lanes, replies
from evalsite.server.processes import Service
from evalsite.server.traffic import Route, Traffic

MOST_CONNECTIONS = 65_536
STOP_SECONDS = 3.0

_PREFIX = re.escape(settings.FORCE_SCRIPT_NAME or "")
LIGHT_PATHS = rf"^({_PREFIX})?/(e/|join/|static/|healthz$|favicon\.ico$)"
"""What the web server answers itself."""
LANE_PATHS = {
    # Packing a workbook keeps every other thread of its process waiting.
    "workbook lane": r"\.xlsx$",
    "download lane": r"\.(csv|json|zip)$",
    "page lane": "",
}


def services(host: str, port: int, count: int) -> list[Service]:
    """List the web server, and `count` processes for each lane."""
    entrances, behind = {}, []
    for name in LANE_PATHS:
        entrances[name], requests = socket.socketpair()
        behind += [Service(name, partial(lanes.run, requests), requests) for _ in range(count)]
    return [Service("web server", partial(run, host, port, entrances, count)), *behind]


def run(host: str, port: int, entrances: dict[str, socket.socket], count: int) -> None:
    """Serve until SIGTERM."""
    _allow_many_connections()
    routes = [Route(re.compile(LIGHT_PATHS), replies.respond, ThreadPoolExecutor(lanes.THREADS))]
    for name, paths in LANE_PATHS.items():
        forward = partial(lanes.forward, entrances[name])
        routes.append(Route(re.compile(paths), forward, ThreadPoolExecutor(lanes.THREADS * count)))
    asyncio.run(_serve(host, port, routes))


def _allow_many_connections() -> None:
    """Raise the limit on open files, which often starts at 1,024 and on macOS at 256."""
    import resource  # Windows has none, and `evalsite --help` loads this module.

    now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (10_240, MOST_CONNECTIONS):  # macOS may refuse the second.
        with suppress(ValueError, OSError):
            allowed = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, allowed), most))


async def _serve(host: str, port: int, routes: list[Route]) -> None:
    server = Server(
        Traffic(routes),
        address=host,
        port=port,
        interface=Interfaces.RSGI,
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(max_buffer_size=replies.BLOCK_BYTES),
        websockets=False,
        backlog=4096,
        backpressure=MOST_CONNECTIONS,
        log_level=LogLevels.error,
        log_dictconfig={"loggers": {}},  # Its errors then go through our formatter.
    )
    loop = asyncio.get_running_loop()

    def stop() -> None:
        server.stop()  # type: ignore[no-untyped-call]
        loop.call_later(STOP_SECONDS, os._exit, 0)  # A stalled client would hold it for minutes.

    loop.add_signal_handler(signal.SIGTERM, stop)
    await server.serve()
    os._exit(0)
