"""Keeping the web server and the worker running, and leaving no process behind."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

import django
from django.db import connections
from django.utils.module_loading import import_string

from evalsite.core.errors import InputError

# Forking spares each process half a second of imports, but macOS's libraries do not survive it.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
STOP_SECONDS = 8.0
LONGEST_PAUSE = 5.0
"""Before restarting a process that keeps dying."""

logger = logging.getLogger(__name__)


def end_with_parent(parent: int) -> None:
    """Kill this process, and its group if it leads one, when the parent has gone, however it went."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        _kill_group(os.getpid())
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _kill_group(leader: int | None) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if leader:
            os.killpg(leader, signal.SIGKILL)


def start(target: Callable[[], None]) -> BaseProcess:
    """Run a function in a process group of its own, so that all it starts can be ended with it."""
    if os.name != "posix":
        raise InputError("The server needs Linux or macOS. On Windows, run it in WSL or Docker.")
    connections.close_all()  # An SQLite connection that crosses a fork can corrupt the database.
    context = multiprocessing.get_context(START_METHOD)
    process: BaseProcess = context.Process(target=_enter, args=[target, os.getpid()])  # type: ignore[attr-defined]
    process.start()
    return process


def call(name: str) -> None:
    """For a target whose module cannot be imported until Django is set up."""
    import_string(name)()


def _enter(target: Callable[[], None], parent: int) -> None:
    os.setpgid(0, 0)  # Not a new session, since Linux weighs priorities only within one.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_DFL)
    end_with_parent(parent)
    django.setup()
    target()


def supervise(targets: Mapping[str, Callable[[], None]], started: Callable[[], None]) -> None:
    """Run each target until Ctrl-C or SIGTERM, and restart any that dies."""
    stop = threading.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: stop.set())
    running = {name: start(target) for name, target in targets.items()}
    due = dict.fromkeys(targets, 0.0)
    try:
        started()
        while not stop.is_set():
            for name, target in targets.items():
                if name in running and not running[name].is_alive():
                    _kill_group(running.pop(name).pid)
                    logger.warning("The %s has stopped. Starting it again.", name)
                if name not in running and time.monotonic() >= due[name]:
                    running[name], due[name] = start(target), time.monotonic() + LONGEST_PAUSE
            wait([process.sentinel for process in running.values()], 0.1)
    finally:
        _stop(list(running.values()))


def _stop(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for process in processes:
        while process.is_alive() and time.monotonic() < deadline:
            time.sleep(0.02)
        _kill_group(process.pid)
        process.join()
