"""`evalsite study`: a whole study from files to figures, with no server or database."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from django.core.management import CommandParser

from classifier_study import readers
from classifier_study.method.design.plan_records import Plan
from classifier_study.method.results import Report
from classifier_study.method.settings import (
    DESIGNS,
    NUMBERS,
    STEMMERS,
    Settings,
    UndecidedError,
    describe_settings,
)
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions, ReadReport, UnsureError
from evalsite.core.wording import counted, listed
from evalsite.core.writing.tables import Table, Value, write_table
from evalsite.workspace.commands import (
    EvalsiteCommand,
    add_read_options,
    read_options,
    whole_number,
    with_options_named,
)
from evalsite.workspace.progress import progress_bar

T = TypeVar("T")

_WAYS_TO_DECIDE = {
    "unjudged": "Pass --unjudged-irrelevant or --unjudged-unknown.",
    "labels": "Pass --relevant LABEL... or, for grades, --relevant-from GRADE.",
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
        _add_settings(parser)
        add_read_options(parser, "documents-")
        add_read_options(parser, "judgments-")

    def handle(self, *args: Any, **options: Any) -> None:
        from classifier_study.method.design.collection import collect
        from classifier_study.method.design.plan import plan_study, textless_notes

        settings = _settings(options)
        if options["out"] and options["out"].is_file():
            raise InputError(f"{options['out']} is a file. Give --out a folder.")
        judgments = self._read("judgments", readers.read_judgments, options)
        needed = None if settings.unjudged == "irrelevant" else {judgment.doc_id for judgment in judgments}
        documents = self._read("documents", partial(readers.read_documents, keep=needed), options)
        collection = collect(documents, judgments)
        for note in textless_notes(collection)[1:]:
            self.note(note)
        try:
            plan = plan_study(collection, settings)
        except UndecidedError as error:
            raise InputError(f"{error} {_WAYS_TO_DECIDE[error.setting]}") from error
        if options["plan"]:
            self._note_plan(plan)
            rows: Iterator[list[Value]] = (
                [t.name, t.kept, t.documents, t.relevant, len(t.stand_ins), t.remark] for t in plan.topics
            )
            table = Table("plan", ["topic", "kept", "documents", "relevant", "stand_ins", "remark"], rows)
            self.write_bytes(write_table(table, "csv", spreadsheet=False))
            return
        try:
            plan.require_topics()
        except InputError as error:
            raise InputError(f"{error}{' Pass --design pairwise.' if plan.advice else ''}") from error
        options["out"].mkdir(parents=True, exist_ok=True)
        self._note_plan(plan)
        from classifier_study.method.study import run_plan

        with progress_bar(f"Running {counted(len(plan.kept), 'topic')}") as progress:
            outcome = run_plan(collection, documents, plan, workers=options["workers"], progress=progress)
        outcome.save(options["out"])
        self._print(outcome.report, plan)
        self.note(f"The figures and tables are in {options['out']}")

    def _read(
        self,
        role: str,
        reader: Callable[[list[Path], ReadOptions], tuple[T, ReadReport]],
        options: dict[str, Any],
    ) -> T:
        try:
            content, report = reader(options[role] or options["judgments"], read_options(options, f"{role}-"))
        except UnsureError as error:
            elsewhere = "" if options[role] else " If the texts are in other files, pass --documents."
            raise InputError(f"{with_options_named(error, f'{role}-')}{elsewhere}") from error
        self.note_reading(role.capitalize(), report)
        return content

    def _note_plan(self, plan: Plan) -> None:
        for name, value in describe_settings(plan.settings, plan.labels).items():
            if name.endswith((" labels", "Unjudged documents")):
                self.note(f"{name}: {value}")
        for note in plan.notes:
            self.note(note)
        self.note(f"Topics that qualify: {len(plan.kept):,} of {len(plan.topics):,}")
        if plan.kept and plan.unused:
            self.note(f"In none of them: {listed(plan.unused)}")
        if plan.advice:
            self.note(f"{plan.advice} For that, pass --design pairwise.")

    def _print(self, report: Report, plan: Plan) -> None:
        findings = [f"{each.title} ({each.section}). {each.finding}" for each in report.experiments]
        self.stdout.write("\n\n".join([f"{report.answer}\n{report.certainty}", *findings]))
        for note in report.notes:
            if note not in (*plan.notes, plan.advice):
                self.note(note)
        for each in report.failed:
            self.note(f"Topic {each.topic} failed: {each.reason}")
        if report.excluded:
            self.note(
                f"excluded.csv gives the reasons for leaving out {counted(len(report.excluded), 'topic')}."
            )


def _add_settings(parser: CommandParser) -> None:
    group, defaults = parser.add_argument_group("set-up"), Settings("")
    many: dict[str, Any] = {"nargs": "+", "action": "extend"}
    group.add_argument("--leave-out", **many, metavar="NAME", help="assessors to ignore")
    relevant = group.add_mutually_exclusive_group()
    relevant.add_argument("--relevant-from", type=float, metavar="GRADE", help="the lowest (default: 1)")
    relevant.add_argument(
        "--relevant",
        **many,
        dest="relevant_labels",
        metavar="LABEL",
        help="exactly these labels are relevant",
    )
    group.add_argument(
        "--not-judged", **many, dest="unjudged_labels", metavar="LABEL", help="these labels are no judgment"
    )
    unjudged = group.add_mutually_exclusive_group()
    for meaning in ("irrelevant", "unknown"):
        unjudged.add_argument(
            f"--unjudged-{meaning}",
            action="store_const",
            const=meaning,
            dest="unjudged",
            help=f"a document that an assessor did not judge is {meaning}",
        )
    designs = "; ".join(f"{name}: {text.lower()}" for name, text in DESIGNS.items())
    group.add_argument("--design", choices=DESIGNS, default=defaults.design, help=designs)
    group.add_argument("--stemmer", default=defaults.stemmer, metavar="NAME", help=", ".join(STEMMERS))
    for name, number in NUMBERS.items():
        group.add_argument(
            f"--{name.replace('_', '-')}",
            type=int if number.whole else float,
            default=getattr(defaults, name),
            metavar="N" if number.whole else "X",
            help=f"{number.label}. {number.help} (default: %(default)s)",
        )


def _settings(options: dict[str, Any]) -> Settings:
    given = {
        field.name: options[field.name] for field in fields(Settings) if options.get(field.name) is not None
    }
    sequences = {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
    return Settings(**given | sequences)
