from argparse import ArgumentTypeError
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from tqdm import tqdm

from comparisons.management.finding import add_id, find
from comparisons.services.judging import judges
from comparisons.services.judging.runs import TOKEN_VARIABLE, LocalRun, Run, SiteRun
from evalsite.core.errors import InputError
from evalsite.core.reading.options import UnsureError
from evalsite.core.wording import counted, listed
from evalsite.workspace.commands import (
    EvalsiteCommand,
    add_read_options,
    read_options,
    whole_number,
    with_options_named,
)


def address(text: str) -> str:
    if not text.startswith(("http://", "https://")):
        raise ArgumentTypeError(f"{text!r} should start with http:// or https://")
    return text


class Command(EvalsiteCommand):
    help = (
        "Store a model's votes on a comparison, from a table or by asking it. They never count as people's."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        add_id(parser)
        parser.add_argument("--name", required=True, help="for these votes in the result")
        source = parser.add_mutually_exclusive_group(required=True).add_argument
        source(
            "--votes", type=Path, metavar="FILE", help="a table with each `id` of the sheet and its `vote`"
        )
        source(
            "--url", type=address, help="of an OpenAI-compatible endpoint; the key comes from OPENAI_API_KEY"
        )
        parser.add_argument("--model", default="", help="as the endpoint names it")
        add = parser.add_argument_group("with --url").add_argument
        add("--restart", action="store_true", help="drop the votes under this name, instead of going on")
        add("--timeout", type=whole_number(1, 3600), default=120, metavar="SECONDS", help="for one answer")
        add(
            "--site",
            type=address,
            help=f"the evalsite that has the comparison; the token comes from {TOKEN_VARIABLE}",
        )
        add_read_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["url"]:
            return self.ask(options)
        if options["site"]:
            raise InputError(
                "--site goes with --url. Send a table to a site on its Models tab, or through its API."
            )
        comparison, name = find(options["id"]), options["name"]
        try:
            judge = judges.store_sheet(
                comparison, name, [options["votes"]], model=options["model"], options=read_options(options)
            )
        except UnsureError as error:
            raise with_options_named(error) from error
        return self.report(judge.name, judge.pages.count(), comparison.real_pages.count())

    def ask(self, options: dict[str, Any]) -> None:
        if not options["model"]:
            raise InputError("--url needs --model, the model's name at that endpoint.")
        if not find_spec("openai"):
            raise InputError("--url needs OpenAI's client. In evalsite's folder, run: pip install '.[judge]'")
        from comparisons.services.judging.endpoint import Endpoint, judge_pages

        run = _run(options)
        if run.judged:
            self.note(f"Going on from {counted(run.judged, 'page')} that already have votes.")
        endpoint = Endpoint(options["url"], options["model"], options["timeout"])
        with tqdm(
            run.questions(), "Judging", run.total, initial=run.judged, unit="page", leave=False
        ) as questions:
            summary = judge_pages(endpoint, run.prompt, questions, run.store)
        for reason in dict.fromkeys(summary.missing.values()):
            numbers = [str(page) for page, why in summary.missing.items() if why == reason]
            self.note(f"Missing, because {reason}: page {listed(numbers)}. Run this again to retry.")
        if not run.judged + summary.judged:
            raise InputError("No page got votes. Try another model.")
        self.report(options["name"], run.judged + summary.judged, run.total)

    def report(self, name: str, judged: int, total: int) -> None:
        missing = f"; {total - judged:,} missing" if judged < total else ""
        self.stdout.write(f"{name}: model-labelled votes on {judged:,} of {counted(total, 'page')}{missing}.")


def _run(options: dict[str, Any]) -> Run:
    name, model, restart = options["name"], options["model"], options["restart"]
    if options["site"]:
        return SiteRun(options["site"], options["id"], name, model, restart=restart)
    return LocalRun(find(options["id"]), name, model, restart=restart)
