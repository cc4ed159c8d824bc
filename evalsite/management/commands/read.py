"""The `read` command."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from classifier_study.readers import DOCUMENT_ROLES, read_documents, read_judgments
from comparisons.method.output import Kind
from comparisons.readers import OUTPUT_ROLES, PLAIN_COLUMNS, StudyFileError, plain_rows, read_outputs
from evalsite.core.reading.options import Progress, ReadOptions, ReadReport, UnsureError
from evalsite.core.writing.tables import Table, write_table
from evalsite.workspace.commands import (
    SKIPS_PRINTED,
    EvalsiteCommand,
    add_read_options,
    read_options,
    with_options_named,
)
from evalsite.workspace.progress import progress_bar


class Command(EvalsiteCommand):
    help = "Print what evalsite understands of some files, as CSV."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", metavar="PATH", type=Path, nargs="+", help="a file, a folder or a zip")
        kinds = [*(kind.value for kind in Kind), "documents", "judgments"]
        parser.add_argument("--kind", choices=kinds, help="instead of telling it from the files")
        parser.add_argument(
            "--list-skipped", action="store_true", help="list every skipped row, not the first few"
        )
        add_read_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with progress_bar("Reading") as progress:
                table, report = read(options["paths"], options["kind"], read_options(options), progress)
        except UnsureError as error:
            raise with_options_named(error) from error
        self.note_report(table.name, report, skips=None if options["list_skipped"] else SKIPS_PRINTED)
        self.write_bytes(write_table(table, "csv", spreadsheet=False))


def read(
    paths: list[Path], kind: str | None, options: ReadOptions, progress: Progress
) -> tuple[Table, ReadReport]:
    """Read files as the plain table of their kind. With no kind, the roles named or else the files decide."""
    if not kind and (roles := options.columns.keys() - OUTPUT_ROLES.keys()):
        kind = "documents" if roles <= DOCUMENT_ROLES.keys() else "judgments"
    if kind == "documents":
        documents, report = read_documents(paths, options, progress)
        return Table("Documents", ["doc_id", "text"], documents.items()), report
    if kind == "judgments":
        judgments, report = read_judgments(paths, options, progress)
        return Table("Judgments", ["topic", "doc_id", "assessor", "label"], judgments), report
    try:
        outputs, report = read_outputs(paths, Kind(kind) if kind else None, options, progress)
    except StudyFileError as error:
        if kind:
            raise
        return read(paths, error.kind, options, progress)
    first, *others = outputs.values()
    if not others:
        return Table(first.kind.label, PLAIN_COLUMNS, plain_rows(first)), report
    rows = ((system, *row) for system, output in outputs.items() for row in plain_rows(output))
    return Table(first.kind.label, ("system", *PLAIN_COLUMNS), rows), report
