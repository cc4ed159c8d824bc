from typing import Any

from django.core.management import CommandParser

from comparisons.models import Comparison
from comparisons.reports import downloads
from comparisons.services import closing
from evalsite.core.errors import InputError
from evalsite.workspace.commands import EvalsiteCommand


class Command(EvalsiteCommand):
    help = "Close a comparison's voting and print its verdict"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", type=int, metavar="ID", help="the comparison's number")

    def handle(self, *args: Any, **options: Any) -> None:
        comparison = Comparison.objects.filter(id=options["id"]).first()
        if comparison is None:
            raise InputError(f"There is no comparison {options['id']}. `evalsite export --all` lists them.")
        closing.set_state(comparison, Comparison.State.CLOSED)
        result = downloads.result(comparison)
        self.note(f"Voting is closed, and the {result.rule} rule holds.")
        self.stdout.write(result.verdict)
