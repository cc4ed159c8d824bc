"""Keeping the site's processes running, and leaving none behind."""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

import django
from django.db import connections

# Forking spares each process its imports and shares their memory, but macOS's libraries do not survive it.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
STOP_SECONDS = 8.0
RESTART_SECONDS = 5.0
"""The time between two starts of a process that keeps dying."""

logger = logging.getLogger(__name__)


@dataclass
class Service:
    """A function that `supervise` keeps running in a process of its own."""

    name: str
    function: Callable[[], None]
    requests: socket.socket | None = None
    """If given, the process starts only when something waits in this socket, and may end when it likes."""
    process: BaseProcess | None = None
    next_start: float = 0


def start(function: Callable[[], None]) -> BaseProcess:
    """Run a function in a process group of its own, so that all it starts can be ended with it."""
    connections.close_all()  # An SQLite connection that crosses a fork can corrupt the database.
    gc.freeze()  # The child's collector would write to every shared page, and so copy it.
    context = multiprocessing.get_context(START_METHOD)
    arguments = [_DjangoSetUp(), function, os.getpid()]
    process: BaseProcess = context.Process(target=_enter, args=arguments)  # type: ignore[attr-defined]
    process.start()
    return process


class _DjangoSetUp:
    """Sets Django up when it is unpickled, so that a spawned process can import the function that follows it."""

    def __reduce__(self) -> tuple[Callable[[], None], tuple[()]]:
        return django.setup, ()


def _enter(set_up: object, function: Callable[[], None], parent: int) -> None:
    """Run the function in the new process, which leads its own group and ends with its parent."""
    os.setpgid(0, 0)  # Not a new session, since Linux weighs priorities only within one.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    function()


def _end_with(parent: int) -> None:
    """Kill this process's group when the parent has gone, however it went."""
    while os.getppid() == parent:
        time.sleep(0.2)
    _kill_group(os.getpid())


def _kill_group(leader: int | None) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if leader:
            os.killpg(leader, signal.SIGKILL)


def supervise(services: Sequence[Service], started: Callable[[], None]) -> None:
    """Run the services until Ctrl-C or SIGTERM, and restart any that dies."""
    stop = threading.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: stop.set())
    try:
        _tend(services, 0)
        started()
        while not stop.is_set():
            _tend(services, 0.1)
    finally:
        _stop([service.process for service in services if service.process])


def _tend(services: Sequence[Service], seconds: float) -> None:
    """Wait at most this long for a request or an exit, then start what is needed and note what has ended."""
    due = [each for each in services if not each.process and time.monotonic() >= each.next_start]
    exits = [each.process.sentinel for each in services if each.process]
    events = wait([*exits, *{each.requests for each in due if each.requests}], seconds)
    for service in due:
        if service.requests is None or service.requests in events:
            service.process, service.next_start = start(service.function), time.monotonic() + RESTART_SECONDS
    for service in services:
        if (process := service.process) and not process.is_alive():
            _kill_group(process.pid)
            service.process = None
            if service.requests and process.exitcode == 0:
                service.next_start = 0
            else:
                logger.warning("The %s has stopped. Starting it again.", service.name)


def _stop(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for process in processes:
        while process.is_alive() and time.monotonic() < deadline:
            time.sleep(0.02)
        _kill_group(process.pid)
        process.join()
