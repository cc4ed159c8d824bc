import json
import os
from argparse import SUPPRESS
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Self, cast

from django.contrib.auth.models import User
from django.core.management import CommandParser

from comparisons.management import describing
from comparisons.method.output import Kind
from comparisons.method.pages.preview import Preview
from comparisons.method.pages.rules import LETTERS, Rules
from comparisons.models import MAX_EVALUATORS, Comparison
from comparisons.readers.sample import read_headwords
from comparisons.services import deleting, drafts, evaluators, opening, outputs, running
from comparisons.services.outputs import NewOutput
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import access
from evalsite.workspace.commands import (
    EvalsiteCommand,
    add_read_options,
    pair,
    read_options,
)
from evalsite.workspace.links import full_url
from evalsite.workspace.progress import progress_bar


class Command(EvalsiteCommand):
    help = "Open a blind comparison of 2 to 12 systems' outputs, and print a link for each evaluator."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        help_text = "a file, a folder or a zip for each system, or one table with a system column"
        add("paths", nargs="+", metavar="PATH", type=Path, help=help_text)
        add("--kind", required=True, choices=[kind.value for kind in Kind])
        add("--evaluators", type=int, default=3, metavar="N", help="personal links to make (default: 3)")
        add("--open-link", action="store_true", help="also make one link that anyone can start from")
        add("--pages-each", type=int, metavar="N", help="give each evaluator at most N pages")
        add(
            "--minutes",
            type=int,
            metavar="N",
            help="that each evaluator will give: sets the sample and the quota",
        )
        add("--name", default="", help="of the comparison")
        add("--owner", metavar="USER", help="the researcher who sees it; otherwise only admins do")
        add("--json", action="store_true", help="print the id, the number of pages and the links as JSON")
        add("--dry-run", action="store_true", help="print the preview and keep nothing")

        add = parser.add_argument_group("what is compared and shown").add_argument
        add(
            "--depth",
            type=int,
            metavar="N",
            help="items from the top of each list (default: 10, 20 or 1,000)",
        )
        add(
            "--threshold",
            type=int,
            metavar="N",
            help="relations that differ by more get buttons whole (default: 2)",
        )
        add("--match-case", action="store_true", help="tell Apple from apple")
        add("--headwords", nargs="+", metavar="WORD", help="compare only these, or those in one file")
        add("--sample", dest="sample_size", type=int, metavar="N", help="draw N headwords at random")
        add("--strata", type=Path, metavar="FILE", help="headwords with a frequency, a pos or a stratum")
        add("--seed", type=int, metavar="N", help="for the sample and the checks (default: 0)")
        add(
            "--pair",
            dest="pairs",
            type=pair,
            action="append",
            metavar="A=B",
            help="pair relations, one for each system in turn (A=B=C); an empty one means none",
        )
        add("--leave-out", action="append", metavar="RELATION")
        add("--show-common", action="store_true", help="let evaluators see the common items")
        add("--show-scores", action="store_true", help="show scores and frequencies")
        add("--no-examples", dest="show_examples", action="store_false", help="hide example phrases")
        add("--checks", type=int, metavar="N", help="attention checks to mix in")
        add("--click-cap", type=int, metavar="N", help="most net clicks that count on one item (default: 99)")
        add_read_options(parser)
        for letter in LETTERS.lower():
            add_read_options(
                parser if letter in "ab" else cast(CommandParser, _Unlisted(parser)), f"{letter}-"
            )
        parser.epilog = (
            "A reading option with a letter, from --a-column to --l-column, is for that PATH alone."
        )
        # Paths may stand on both sides of an option.
        parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]

    def handle(self, *args: Any, **options: Any) -> None:
        paths = options["paths"]
        outputs.check_room(len(paths))
        if not 0 <= options["evaluators"] <= MAX_EVALUATORS:
            raise InputError(f"A comparison can have from 0 to {MAX_EVALUATORS:,} evaluators.")
        given = [NewOutput([path], options=_read_options(options, at)) for at, path in enumerate(paths)]
        with progress_bar("Reading and comparing") as progress:
            comparison = drafts.create(
                _owner(options["owner"]),
                Kind(options["kind"]),
                *given,
                name=options["name"],
                rules=_rules(options),
                strata=list(filter(None, [options["strata"]])),
                wait=True,
                watch=lambda job: progress(job.progress),
            )
        try:
            running.configure(comparison, pages_each=options["pages_each"])
            preview = self.describe(comparison)
            if not options["dry_run"]:
                self.open(comparison, preview, options)
        finally:
            comparison.refresh_from_db()
            if comparison.is_draft:
                deleting.delete(comparison)

    def describe(self, comparison: Comparison) -> Preview:
        by_upload = {output.upload_id: output for output in comparison.outputs}
        for letter, output in zip(LETTERS.lower(), by_upload.values(), strict=False):
            describing.note_output(self, output, f"{letter}-")
        preview, workload, names = comparison.preview, comparison.workload(), comparison.system_names
        assert preview and workload  # noqa: PT018 - Outputs that were read give pages or an error.
        for line in [
            *describing.sample(preview, names),
            *describing.last_round(preview, comparison.kind, names, workload),
        ]:
            self.note(line)
        return preview

    def open(self, comparison: Comparison, preview: Preview, options: dict[str, Any]) -> None:
        running.set_open_link(comparison, enabled=options["open_link"])
        opening.open_voting(comparison)
        urls = [full_url(each.path) for each in evaluators.invite(comparison, options["evaluators"])]
        open_url = full_url(comparison.open_path) if comparison.open_token else None
        self.note(f"Comparison {comparison.pk} is open. The links work while `evalsite serve` is running.")
        if options["json"]:
            found = {
                "id": comparison.pk,
                "pages": preview.pages,
                "evaluator_urls": urls,
                "open_url": open_url,
            }
            self.stdout.write(json.dumps(found))
        else:
            for url in filter(None, [*urls, open_url]):
                self.stdout.write(url)


class _Unlisted:
    """Stands for the parser while options are added that its help should not list."""

    def __init__(self, parser: CommandParser) -> None:
        self.parser = parser

    def add_argument_group(self, title: str) -> Self:
        return self

    def add_argument(self, *names: str, **settings: Any) -> None:
        settings["help"] = SUPPRESS
        self.parser.add_argument(*names, **settings)


def _rules(options: dict[str, Any]) -> Rules:
    given = {rule.name: options[rule.name] for rule in fields(Rules) if options.get(rule.name) is not None}
    if options["minutes"] is None:
        del given["evaluators"]
    if len(words := given.get("headwords", [])) == 1 and os.path.isfile(words[0]):  # noqa: PTH113 - It never raises.
        given["headwords"] = read_headwords([Path(words[0])])
    pairs = given.pop("pairs", [])
    if len(options["paths"]) == 2:  # A name may then hold an equals sign.
        return Rules(**given, pairs=dict(pairs))
    return Rules(**given, pairing=[[first, *rest.split("=")] for first, rest in pairs])


def _read_options(options: dict[str, Any], position: int) -> ReadOptions:
    """Give one path's reading options: its own, and otherwise those for every path."""
    own = read_options(options, f"{LETTERS[position].lower()}-")
    return replace(read_options(options), **{name: value for name, value in vars(own).items() if value})


def _owner(username: str | None) -> User | None:
    owner = access.find_user(username) if username else None
    if username and not owner:
        raise InputError(f"Nobody here signs in as “{username}”.")
    return owner
