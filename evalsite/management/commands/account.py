import sys
from getpass import getpass
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandParser
from django.db import transaction

from evalsite.accounts import services as accounts
from evalsite.core.errors import InputError
from evalsite.workspace import links
from evalsite.workspace.access import find_user
from evalsite.workspace.commands import EvalsiteCommand


class Command(EvalsiteCommand):
    help = (
        "List the accounts, or let someone back in.\n"
        "With a NAME, enables the account and prints a link for choosing its password."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", metavar="NAME")
        parser.add_argument("--create", action="store_true", help="make a new account")
        parser.add_argument("--admin", action="store_true", help="make the account an admin's")
        parser.add_argument("--password", action="store_true", help="read one from stdin instead of a link")

    def handle(self, *, name: str | None, create: bool, admin: bool, password: bool, **options: Any) -> None:
        if name is None:
            if create or admin or password:
                raise InputError("Give the account's name.")
            return self.list_accounts()
        secret = _read_password() if password else None
        with transaction.atomic():
            user = accounts.create(name) if create else find_user(name)
            if user is None:
                raise InputError(f"There is no account named “{name}”. Add --create to make one.")
            accounts.change(user, active=True, admin=admin or None)
            if secret is not None:
                accounts.set_password(user, secret)
                return self.note(f"{user.username} can sign in with that password.")
        self.note(f"With this link {user.username} chooses a password. It works once, for a week.")
        return self.stdout.write(links.full_url(accounts.welcome_path(user)))

    def list_accounts(self) -> None:
        for user in User.objects.order_by("username"):
            role = "admin" if user.is_superuser else "researcher"
            self.stdout.write(f"{user.username}\t{role}\t{'enabled' if user.is_active else 'disabled'}")
        self.note("`evalsite account NAME` prints a link for choosing a new password. --help says more.")


def _read_password() -> str:
    return getpass() if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
