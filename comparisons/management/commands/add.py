import json
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from comparisons.management import describing
from comparisons.management.finding import add_id, find
from comparisons.models import Comparison
from comparisons.services import adding, outputs, preparing
from evalsite.core.errors import InputError
from evalsite.core.wording import counted
from evalsite.workspace.commands import EvalsiteCommand, add_read_options, pair, read_options
from evalsite.workspace.progress import progress_bar


class Command(EvalsiteCommand):
    help = "Add a system to an opened comparison, in a new round. Everyone keeps their link and their votes."

    def add_arguments(self, parser: CommandParser) -> None:
        add_id(parser)
        add = parser.add_argument
        add("path", metavar="PATH", type=Path, help="the new system's output: a file, a folder or a zip")
        add("--against", default="", metavar="SYSTEM", help="set it against this one alone, not against all")
        add("--name", default="", help="of the new system (default: after its path)")
        add(
            "--pair",
            type=pair,
            action="append",
            default=[],
            metavar="OLD=NEW",
            help="pair an earlier relation",
        )
        add("--json", action="store_true", help="print the id and the number of new pages as JSON")
        add("--dry-run", action="store_true", help="print the preview and change nothing")
        add_read_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        comparison = find(options["id"])
        if waiting := preparing.addition_of(comparison):
            raise InputError(
                f"{waiting} is being added on the site. Start its round there, or discard it, first."
            )
        given = outputs.NewOutput([options["path"]], options["name"], read_options(options))
        against = adding.position_of(comparison, options["against"])
        pairing = adding.rows_for(comparison, dict(options["pair"]))
        with progress_bar("Reading and comparing") as progress:
            adding.prepare(
                comparison,
                given,
                against,
                pairing=pairing,
                wait=True,
                watch=lambda job: progress(job.progress),
            )
        try:
            self.describe(comparison)
            if not options["dry_run"]:
                self.open(comparison, as_json=options["json"])
        finally:
            adding.discard(comparison)

    def describe(self, comparison: Comparison) -> None:
        addition = adding.existing(comparison)
        describing.note_output(self, addition.output)
        preview, workload = addition.preview, addition.workload()
        assert preview and workload  # noqa: PT018 - An output that was read gives pages or an error.
        for line in describing.last_round(preview, comparison.kind, addition.system_names, workload):
            self.note(line)

    def open(self, comparison: Comparison, *, as_json: bool) -> None:
        pages = adding.open_round(comparison)
        opened = f"Round {comparison.round} of comparison {comparison.pk} is open, with {counted(pages, 'new page')}."
        self.stdout.write(json.dumps({"id": comparison.pk, "pages": pages}) if as_json else opened)
