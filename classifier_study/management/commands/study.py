"""`evalsite study`: a whole study from files to figures, with no server or database."""

import tempfile
from collections.abc import Iterator, MutableMapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import CommandParser

from classifier_study.management.options import (
    add_prices,
    add_settings,
    prices_from,
    read_options_from,
    settings_from,
)
from classifier_study.method.design.plan_records import Plan
from classifier_study.method.report import passages
from classifier_study.method.report.drawing import painter
from classifier_study.method.results import Report
from classifier_study.method.settings import Settings, UndecidedError, describe_settings
from classifier_study.readers import read_documents, read_judgments
from classifier_study.readers.text_file import TextFile
from evalsite.core.errors import InputError
from evalsite.core.reading.options import UnsureError
from evalsite.core.wording import by_name, counted, listed
from evalsite.core.writing.tables import Table, Value, write_table
from evalsite.workspace.commands import EvalsiteCommand, add_read_options, whole_number, with_options_named
from evalsite.workspace.progress import progress_bar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from classifier_study.method.design.collection import Collection

_WAYS_TO_DECIDE = {
    "unjudged": "Pass --unjudged-irrelevant or --unjudged-unknown.",
    "labels": "Pass --relevant LABEL..., --relevant-from GRADE or --classes-as-topics.",
    "merge": "Pass --merge NAME=PATTERN, as in --merge crowd='*' for everyone but the authority.",
}


class Command(EvalsiteCommand):
    help = "Measure how much worse a classifier is when trained on stand-ins' labels"
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        paths: dict[str, Any] = {"nargs": "+", "action": "extend", "type": Path, "metavar": "PATH"}
        parser.add_argument("--documents", **paths, help="ids and texts, unless the judgments hold the texts")
        parser.add_argument("--judgments", **paths, required=True, help="every assessor's labels")
        parser.add_argument(
            "--authority", required=True, metavar="NAME", help="the assessor whose word counts"
        )
        goal = parser.add_mutually_exclusive_group(required=True)
        goal.add_argument("--out", type=Path, metavar="DIR", help="where to write the figures and tables")
        goal.add_argument("--plan", action="store_true", help="only print which topics qualify, as CSV")
        parser.add_argument("--workers", type=whole_number(1, 1000), metavar="N", help="default: one a core")
        parser.add_argument(
            "--vectors",
            type=Path,
            metavar="FILE",
            help="for a variant: an .npz with ids and vectors, or a table of an id and numbers",
        )
        add_settings(parser)
        add_prices(parser)
        add_read_options(parser)
        add_read_options(parser, "documents-")
        add_read_options(parser, "judgments-")

    def handle(self, *args: Any, **options: Any) -> None:
        settings, prices = settings_from(options), prices_from(options)
        if options["out"] and options["out"].is_file():
            raise InputError(f"{options['out']} is a file. Give --out a folder.")
        with (
            painter(options["workers"] if options["out"] else 1) as spare,
            tempfile.TemporaryFile() as scratch,
        ):
            texts = TextFile(scratch)
            collection, plan = _arrange_and_plan(self._read(texts, settings, options), settings)
            vectors = self._read_vectors(options["vectors"], collection, plan) if options["vectors"] else None
            if options["plan"]:
                self._print_plan(plan)
                return
            try:
                plan.require_topics()
            except InputError as error:
                raise InputError(f"{error}{' Pass --design pairwise.' if plan.advice else ''}") from error
            if prices:
                prices.check(
                    [plan.settings.authority, *by_name({it for t in plan.kept for it in t.stand_ins})]
                )
            options["out"].mkdir(parents=True, exist_ok=True)
            self._note_plan(plan)
            from classifier_study.method.report.documents import RecheckList, about_the_list
            from classifier_study.method.study import run_plan

            with progress_bar(f"Running {counted(len(plan.kept), 'topic')}") as progress:
                outcome = run_plan(
                    collection, texts, plan, vectors=vectors, workers=options["workers"], progress=progress
                )
            if prices:  # A topic that failed may have taken a stand-in with it.
                kept = {name: prices.label_prices[name] for name in outcome.report.assessors}
                outcome = outcome.with_prices(replace(prices, label_prices=kept))
            outcome.save(options["out"], spare)
        self._print(outcome.report, plan)
        self.note(f"recheck.csv: {about_the_list(outcome.report, RecheckList(outcome.loaders))}")
        self.note(f"The figures and tables are in {options['out']}")

    def _read(
        self, texts: MutableMapping[str, str], settings: Settings, options: dict[str, Any]
    ) -> Collection:
        """Read the judgments, and into `texts` the documents that the study can use."""
        from classifier_study.method.design.collection import collect
        from classifier_study.method.design.plan import textless_notes

        of_documents, of_judgments = read_options_from(options)
        try:
            judgments, report = read_judgments(options["judgments"], of_judgments)
        except UnsureError as error:
            raise with_options_named(error, "judgments-") from error
        self.note_report("Judgments", report)
        keep = None if settings.unjudged == "irrelevant" else {judgment.doc_id for judgment in judgments}
        try:
            paths = options["documents"] or options["judgments"]
            _, report = read_documents(paths, of_documents, keep=keep, into=texts)
        except InputError as error:
            cause = with_options_named(error, "documents-") if isinstance(error, UnsureError) else error
            elsewhere = "" if options["documents"] else " If the texts are in other files, pass --documents."
            raise InputError(f"{cause}{elsewhere}") from error
        self.note_report("Documents", report)
        collection = collect(texts, judgments)
        for note in textless_notes(collection)[1:]:
            self.note(note)
        return collection

    def _read_vectors(self, path: Path, collection: Collection, plan: Plan) -> NDArray[np.float32]:
        from classifier_study.method.design.vectors import vector_rows
        from classifier_study.readers.vectors import read_vectors

        vectors, report = read_vectors([path])
        self.note_report("Vectors", report)
        return vector_rows(collection, plan.settings, vectors)

    def _print_plan(self, plan: Plan) -> None:
        self._note_plan(plan)
        rows: Iterator[list[Value]] = (
            [t.name, t.kept, t.documents, t.relevant, len(t.stand_ins), t.remark] for t in plan.topics
        )
        table = Table("plan", ["topic", "kept", "documents", "relevant", "stand_ins", "remark"], rows)
        self.write_bytes(write_table(table, "csv", spreadsheet=False))

    def _note_plan(self, plan: Plan) -> None:
        for name, value in describe_settings(plan.settings, plan.labels).items():
            if name.endswith((" labels", "Unjudged documents", "Merged")):
                self.note(f"{name}: {value}")
        for note in plan.notes:
            self.note(note)
        self.note(f"Topics that qualify: {len(plan.kept):,} of {len(plan.topics):,}")
        if plan.kept and plan.unused:
            self.note(f"In none of them: {listed(plan.unused)}")
        if plan.advice:
            self.note(f"{plan.advice} For that, pass --design pairwise.")

    def _print(self, report: Report, plan: Plan) -> None:
        self.stdout.write(passages.findings(report))
        for note in report.notes:
            if note not in (*plan.notes, plan.advice):
                self.note(note)
        for each in report.failed:
            self.note(f"Topic {each.topic} failed: {each.reason}")
        if report.excluded:
            self.note(
                f"excluded.csv gives the reasons for leaving out {counted(len(report.excluded), 'topic')}."
            )


def _arrange_and_plan(collection: Collection, settings: Settings) -> tuple[Collection, Plan]:
    from classifier_study.method.design.arrangement import arrange
    from classifier_study.method.design.plan import plan_study

    try:
        arranged = arrange(collection, settings)
        return arranged, plan_study(arranged, settings)
    except UndecidedError as error:
        raise InputError(f"{error} {_WAYS_TO_DECIDE[error.setting]}") from error
