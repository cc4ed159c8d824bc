"""The web server."""

import errno
import os
import socket
from functools import partial
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.utils.module_loading import import_string

from evalsite.core.errors import InputError
from evalsite.server import processes

APPLICATION = "evalsite.wsgi.application"
THREADS = 8
"""In each process. With one, a slow upload stalls everyone."""


def local_address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def check_address(host: str, port: int) -> str:
    """Refuse an address that is taken or would give links that do not work. Returns the IP address."""
    if host not in ("127.0.0.1", "localhost", "::1") and not settings.PUBLIC_URL:
        name = socket.gethostname() if host in ("0.0.0.0", "::", "") else host
        raise InputError(
            f"With --host {host}, set EVALSITE_URL to the address that people will open, so that their links "
            f"work. For example: EVALSITE_URL={local_address(name, port)}"
        )
    try:
        # granian shares a port with any other granian, and would take half of another site's requests.
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as trial:
            return str(trial.getsockname()[0])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. Stop the program that has it, or choose another with --port."
            ) from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error


def run(host: str, port: int, count: int) -> None:
    """Serve with `count` processes until SIGINT or SIGTERM."""
    from granian import Granian
    from granian.constants import HTTPModes, Interfaces
    from granian.server.mp import WorkerProcess

    import_string(APPLICATION)
    # granian has no public way to fork. Without this it spawns, which is only slower to start.
    WorkerProcess._spawn_method = processes.START_METHOD
    Granian(
        APPLICATION,
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        workers=count,
        blocking_threads=THREADS,
        backpressure=1024,
        respawn_failed_workers=True,
        workers_kill_timeout=3,
        log_dictconfig={"loggers": {"_granian": {"level": "ERROR"}}},
        log_level="error",  # type: ignore[arg-type]
    ).serve(target_loader=partial(_load, os.getpid()), wrap_loader=False)


def _load(parent: int) -> WSGIApplication:
    processes.end_with_parent(parent)
    application: WSGIApplication = import_string(APPLICATION)
    return application
