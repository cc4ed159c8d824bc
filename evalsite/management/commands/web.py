import socket
import time
from contextlib import suppress
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.db import connection
from django.urls import reverse

from evalsite.accounts import services as accounts
from evalsite.server import addresses, processes, web
from evalsite.workspace import links
from evalsite.workspace.commands import EvalsiteCommand, whole_number
from evalsite.workspace.database.in_use import site_running
from evalsite.workspace.store import write_file

ANNOUNCE_SECONDS = 5.0


class Command(EvalsiteCommand):
    help = "Run the web server alone, where workers run elsewhere."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (127.0.0.1)")
        parser.add_argument("--port", type=whole_number(1, 65535), default=8000, help="(8000)")
        parser.add_argument(
            "--web-processes",
            type=whole_number(1, 64),
            default=1,
            metavar="N",
            help="for each of researchers' pages, downloads and workbooks (1)",
        )

    def execute(self, *args: Any, **options: Any) -> str | None:
        # Before migrating, since what holds the port may be an older release on this very database.
        self.ip = addresses.check_address(options["host"], options["port"])
        with site_running():
            return super().execute(*args, **options)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        address = addresses.local_address(host, port)
        write_file(links.address_file(), (settings.PUBLIC_URL or address).encode())
        lines = [f"evalsite is running at {links.full_url(reverse('dashboard'))}", *self.sign_in_lines()]
        processes.supervise(self.services(port, options), partial(self.announce, port, lines))
        if connection.vendor == "sqlite":
            # The last connection to close folds the journal in, so a copy of the one file is then complete.
            connection.ensure_connection()

    def services(self, port: int, options: dict[str, Any]) -> list[processes.Service]:
        return web.services(self.ip, port, options["web_processes"])

    def sign_in_lines(self) -> list[str]:
        if accounts.needs_admin():
            return [f"Set up the admin with this one-time link: {links.full_url(accounts.set_up_path())}"]
        return []

    def announce(self, port: int, lines: list[str]) -> None:
        """Print the lines once the server listens, so that a link works as soon as it is shown."""
        ip = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.ip, self.ip)
        deadline = time.monotonic() + ANNOUNCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection((ip, port), timeout=1):
                break
            time.sleep(0.01)
        self.stdout.write("\n".join(lines))
        self.stdout.flush()
        self.note(f"The data is in {settings.DATA_DIR}. Press Ctrl-C to stop.")
