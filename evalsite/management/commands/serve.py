from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import transaction

from evalsite.accounts import services as accounts
from evalsite.management.commands import web
from evalsite.management.commands.worker import add_worker_options
from evalsite.server import processes, worker
from evalsite.workspace import access, links


class Command(web.Command):
    help = "Run the web server and a worker together."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="with made-up data, in a folder of its own")
        super().add_arguments(parser)
        add_worker_options(parser)

    def services(self, port: int, options: dict[str, Any]) -> list[processes.Service]:
        return [*super().services(port, options), worker.service(options["worker_processes"])]

    def sign_in_lines(self) -> list[str]:
        if not settings.DEMO:
            return super().sign_in_lines()
        if not access.find_user(accounts.DEMO_USER):
            self.note("Making up the demo's data…")
            # In a process of its own, so that the web server does not inherit what this imports.
            making = processes.start(make_demo)
            making.join()
            if making.exitcode:
                raise CommandError("The demo's data could not be made.")
        return [f"Open the demo with this link: {links.full_url(accounts.new_demo_path())}"]


def make_demo() -> None:
    from evalsite.demo import create_demo

    with transaction.atomic():
        create_demo(accounts.create(accounts.DEMO_USER, admin=True))
