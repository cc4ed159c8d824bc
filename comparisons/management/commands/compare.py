import json
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandParser
from django.db import transaction

from comparisons.method.output import Kind
from comparisons.method.pages.preview import Preview
from comparisons.method.pages.rules import Rules
from comparisons.models import Comparison
from comparisons.services import deleting, drafts, evaluators, opening, running
from evalsite.core.errors import InputError
from evalsite.core.reading.options import UnsureError
from evalsite.workspace.commands import (
    EvalsiteCommand,
    add_read_options,
    pair,
    read_options,
    with_options_named,
)
from evalsite.workspace.links import full_url
from evalsite.workspace.progress import progress_bar


class Command(EvalsiteCommand):
    help = "Open a blind comparison of two systems' outputs, and print a link for each evaluator."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("a", metavar="A", type=Path, help="a file, a folder or a zip")
        add("b", metavar="B", type=Path, help="the same, from the other system")
        add("--kind", required=True, choices=[kind.value for kind in Kind])
        add("--evaluators", type=int, default=3, metavar="N", help="personal links to make (default: 3)")
        add("--open-link", action="store_true", help="also make one link that anyone can start from")
        add("--pages-each", type=int, metavar="N", help="give each evaluator at most N pages")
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
        add("--headwords", nargs="+", metavar="WORD", help="compare only these")
        add("--sample", dest="sample_size", type=int, metavar="N", help="draw N headwords at random")
        add("--seed", type=int, metavar="N", help="for the sample and the checks (default: 0)")
        add(
            "--pair",
            dest="pairs",
            type=pair,
            action="append",
            metavar="A=B",
            help="pair relations; A= unpairs one",
        )
        add("--leave-out", action="append", metavar="RELATION")
        add("--show-common", action="store_true", help="let evaluators see the common items")
        add("--show-scores", action="store_true", help="show scores and frequencies")
        add("--no-examples", dest="show_examples", action="store_false", help="hide example phrases")
        add("--checks", type=int, metavar="N", help="attention checks to mix in")
        add("--click-cap", type=int, metavar="N", help="most net clicks that count on one item (default: 99)")
        for side in "ab":
            add_read_options(parser, f"{side}-")

    def handle(self, *args: Any, **options: Any) -> None:
        given = {
            rule.name: options[rule.name] for rule in fields(Rules) if options.get(rule.name) is not None
        }
        del given["evaluators"]
        rules = Rules(**given | {"pairs": dict(given.get("pairs", []))})
        a, b = (drafts.NewOutput([options[side]], options=read_options(options, f"{side}-")) for side in "ab")
        owner, kind, name = _owner(options["owner"]), Kind(options["kind"]), options["name"]
        with progress_bar("Reading and comparing") as progress:
            comparison = drafts.create(
                owner, kind, a, b, name=name, rules=rules, wait=True, watch=lambda job: progress(job.progress)
            )
        try:
            preview = self.describe(comparison)
            if not options["dry_run"]:
                self.open(comparison, preview, options)
        finally:
            comparison.refresh_from_db()
            if comparison.state == Comparison.State.DRAFT:
                deleting.delete(comparison)

    def describe(self, comparison: Comparison) -> Preview:
        for side, output in zip("ab", comparison.outputs, strict=True):
            if output.upload.problem:
                raise with_options_named(UnsureError(output.upload.problem, output.upload.report), f"{side}-")
            self.note_reading(output.name, output.upload.report)
        preview = comparison.preview
        assert preview
        account = preview.account
        for each in account.pairing if comparison.kind == Kind.SKETCH else []:
            how = "left out" if each.left_out else f"by {each.by}" if each.by else "no partner"
            self.note(f"Relation: {each.a or '(none)'} = {each.b or '(none)'} ({how})")
        self.note(
            f"Pages: {preview.pages:,}. Differences: {preview.differences:,}. Hidden items: {account.hidden:,}. "
            f"Depth: {account.depth:,}. Minutes for an evaluator, roughly: {preview.minutes:,}."
        )
        if any([*account.only, account.identical, account.not_sampled]):
            self.note(
                f"Headwords left out: {account.only[0]:,} only in A, {account.only[1]:,} only in B, "
                f"{account.identical:,} with no difference, {account.not_sampled:,} not in the sample."
            )
        if account.not_found:
            self.note(f"Listed, but not in both systems: {', '.join(account.not_found)}")
        for warning in preview.warnings:
            self.note(warning)
        return preview

    def open(self, comparison: Comparison, preview: Preview, options: dict[str, Any]) -> None:
        with transaction.atomic():
            running.configure(comparison, pages_each=options["pages_each"])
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


def _owner(username: str | None) -> User | None:
    owner = User.objects.filter(username=username).first()
    if username and not owner:
        raise InputError(f"Nobody here signs in as “{username}”.")
    return owner
