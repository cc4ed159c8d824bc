from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.backup.restoring import has_data, restore
from evalsite.core.errors import InputError
from evalsite.workspace.commands import EvalsiteCommand
from evalsite.workspace.database.in_use import site_stopped


class Command(EvalsiteCommand):
    help = "Bring back a backup, into SQLite or PostgreSQL. Stop the site first."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--force", action="store_true", help="replace the accounts and work that are here"
        )

    def handle(self, *, file: Path, force: bool, **options: Any) -> None:
        if not file.is_file():
            raise InputError(f"{file}: there is no such file.")
        with site_stopped():
            if not force and has_data():
                raise InputError(
                    "There are accounts or work here already, and restoring would replace them all. "
                    "Set EVALSITE_DATA_DIR or DATABASE_URL to an empty place, or add --force."
                )
            self.note(f"Restored the backup of {restore(file).made_at}. Everyone signs in again.")
