from typing import Any

from django.core.management import CommandParser

from comparisons.management.finding import add_id, find
from comparisons.models import Comparison
from comparisons.reports import downloads
from comparisons.services import closing
from evalsite.workspace.commands import EvalsiteCommand


class Command(EvalsiteCommand):
    help = "Close a comparison's voting and print its verdict"

    def add_arguments(self, parser: CommandParser) -> None:
        add_id(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        comparison = find(options["id"])
        closing.set_state(comparison, Comparison.State.CLOSED)
        result = downloads.result(comparison)
        self.note(f"Voting is closed, and the {result.rule} rule holds.")
        self.stdout.write(result.verdict)
