import sys
from collections.abc import Iterable
from typing import Any

from django.core.management import CommandParser

from comparisons.management.finding import find
from comparisons.reports import downloads
from evalsite.core.errors import InputError
from evalsite.core.writing.tables import write_table
from evalsite.workspace.commands import EvalsiteCommand

OTHER_DOWNLOADS = [name for name in downloads.DOWNLOADS if name not in downloads.TABLES]
BINARY = ("xlsx", "pdf", "png", "zip")


class Command(EvalsiteCommand):
    help = "Print a comparison's result, tables, figures or report"

    def add_arguments(self, parser: CommandParser) -> None:
        which = parser.add_mutually_exclusive_group(required=True)
        which.add_argument("id", nargs="?", type=int, metavar="ID", help="the comparison's number")
        which.add_argument(
            "--all", action="store_true", help="the tallies of all comparisons, a row for each pair"
        )
        what = parser.add_mutually_exclusive_group()
        what.add_argument(
            "--table",
            choices=downloads.TABLES,
            help="without it: the tally, or with --format json the result",
        )
        what.add_argument(
            "--download", choices=OTHER_DOWNLOADS, metavar="NAME", help=", ".join(OTHER_DOWNLOADS)
        )
        parser.add_argument(
            "--format", choices=downloads.FORMATS, help="csv for a table and svg for a figure, unless given"
        )
        parser.add_argument(
            "--plain",
            action="store_true",
            help="CSV for scripts, not for Excel: no byte-order mark, and no apostrophe before text such as -ing",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        chunks, format = self._all(options) if options["all"] else self._one(options)
        if format in BINARY and sys.stdout.isatty():
            raise InputError(f"A terminal cannot show {format}. Send it to a file: add > FILE.{format}")
        self.write_bytes(chunks)

    def _all(self, options: dict[str, Any]) -> tuple[Iterable[bytes], str]:
        format = options["format"] or "csv"
        if (
            options["download"]
            or options["table"] not in (None, "tally")
            or format not in downloads.TABLE_FORMATS
        ):
            raise InputError("--all gives the tallies, as csv, xlsx or json. For anything else, give an ID.")
        return write_table(downloads.all_tallies(), format, spreadsheet=not options["plain"]), format

    def _one(self, options: dict[str, Any]) -> tuple[Iterable[bytes], str]:
        comparison = find(options["id"])
        name = (
            options["table"] or options["download"] or ("result" if options["format"] == "json" else "tally")
        )
        found = downloads.download(comparison, name, options["format"], spreadsheet=not options["plain"])
        return found.chunks, found.format
