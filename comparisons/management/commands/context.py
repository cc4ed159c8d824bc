from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from comparisons.management.finding import add_id, find
from comparisons.services import context
from evalsite.core.errors import InputError
from evalsite.core.wording import counted
from evalsite.workspace import jobs
from evalsite.workspace.commands import EvalsiteCommand
from evalsite.workspace.progress import progress_bar


class Command(EvalsiteCommand):
    help = (
        "Let a comparison's evaluators see each item in a corpus or a concordancer.\n"
        "Prints each system's share of items that have lines."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        add_id(parser)
        add = parser.add_mutually_exclusive_group().add_argument
        add(
            "--corpus",
            dest="files",
            nargs="+",
            type=Path,
            metavar="PATH",
            help="text files, a folder or a zip",
        )
        add("--corpus-of", type=int, metavar="ID", help="use the corpus of another comparison")
        add("--no-corpus", action="store_true", help="stop using the corpus")
        parser.add_argument("--encoding", metavar="NAME", help="of the corpus, instead of detecting it")
        parser.add_argument(
            "--link", dest="link_template", metavar="URL", help="with {item} and {headword}; '' removes it"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        comparison = find(options["id"])
        given = {
            name: options[name]
            for name in ("files", "encoding", "link_template")
            if options[name] is not None
        }
        if other := options["corpus_of"]:
            given["corpus"] = context.summary(find(other)).corpus
            if given["corpus"] is None:
                raise InputError(f"Comparison {other} has no corpus.")
        elif options["no_corpus"]:
            given["corpus"] = None
        context.change(comparison, comparison.owner, **given, start=False)
        with progress_bar("Searching the corpus") as progress:
            jobs.finish(comparison, lambda job: progress(job.progress))
        self.describe(context.summary(comparison))

    def describe(self, summary: context.Summary) -> None:
        if summary.problem:
            kept = f" {summary.corpus} stays in use." if summary.replacement else ""
            raise InputError(summary.problem + kept)
        if summary.replacement:
            self.note(f"{summary.replacement} will be read once the comparison has pages.")
        if summary.corpus:
            self.note_report(str(summary.corpus), summary.corpus.upload.report)
        else:
            self.note("There is no corpus.")
        self.note(f"Link: {summary.link_template}" if summary.link_template else "There is no link.")
        for each in summary.shares:
            self.stdout.write(f"{each.system}\t{each.percentage} of {counted(each.items, 'item')}")
