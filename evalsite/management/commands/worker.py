import os
import socket
from functools import partial
from typing import Any

from django.core.management import CommandParser

from evalsite.core.errors import InputError
from evalsite.server import processes, worker
from evalsite.workspace import jobs
from evalsite.workspace.commands import EvalsiteCommand, whole_number
from evalsite.workspace.database.in_use import site_running


def add_worker_options(parser: CommandParser) -> None:
    parser.add_argument(
        "--worker-processes",
        type=whole_number(1, 256),
        default=min(os.cpu_count() or 1, 8),
        metavar="N",
        help="jobs run at once (one a core, up to 8)",
    )


class Command(EvalsiteCommand):
    help = "Run a worker alone, for studies and large imports."

    def add_arguments(self, parser: CommandParser) -> None:
        add_worker_options(parser)
        parser.add_argument("--check", action="store_true", help="only say whether one runs on this machine")

    def handle(self, *, worker_processes: int, check: bool, **options: Any) -> None:
        if check:
            if not jobs.worker_running(f"@{socket.gethostname()}"):
                raise InputError("No worker is running on this machine.")
            return
        started = partial(self.note, "The worker is running. Press Ctrl-C to stop.")
        with site_running():
            processes.supervise([worker.service(worker_processes)], started)
