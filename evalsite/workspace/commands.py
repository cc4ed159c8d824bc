"""The base of our commands, and the options that say how files are read."""

import os
import shlex
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterable
from typing import Any

from django.core.management import BaseCommand
from django.db import Error

from evalsite.core.errors import InputError
from evalsite.core.reading.options import Doubt, ReadOptions, ReadReport, UnsureError, by_role
from evalsite.workspace.database.outages import outage
from evalsite.workspace.database.schema import prepare_database

SKIPS_PRINTED = 10


class EvalsiteCommand(BaseCommand):
    """Results go to stdout and notes to stderr. Bad input ends in one plain message and exit status 1."""

    needs_database = True
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            super().run_from_argv(argv)
            sys.stdout.flush()
        except BrokenPipeError:
            # The next program, `head` perhaps, has seen enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (InputError, OSError) as error:
            sys.exit(f"evalsite {argv[1]}: {error}")
        except Error as error:
            cause = outage(error) or "The database gave an error."
            sys.exit(f"evalsite {argv[1]}: {cause} ({' '.join(str(error).split())})")
        except KeyboardInterrupt:
            sys.exit(130)

    def execute(self, *args: Any, **options: Any) -> str | None:
        if self.needs_database:
            prepare_database()
        return super().execute(*args, **options)

    def note(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    def note_report(self, name: str, report: ReadReport, *, skips: int | None = SKIPS_PRINTED) -> None:
        """Print how some files were read: formats, columns, notes and skipped rows."""
        encoding = f", {report.encoding}" if report.encoding else ""
        self.note(f"{name}: {', '.join(report.formats)}{encoding}")
        for line in [report.preview.summary, *report.notes] if report.preview else report.notes:
            self.note(f"  {line}")
        shown = report.skipped[:skips]
        for skip in shown:
            self.note(f"  Skipped {skip.file}{f', line {skip.line}' if skip.line else ''}: {skip.reason}")
        if more := len(report.skipped) - len(shown):
            self.note(f"  Skipped {more:,} more. `evalsite read --list-skipped` lists them all.")

    def write_bytes(self, chunks: Iterable[bytes]) -> None:
        sys.stdout.buffer.writelines(chunks)


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """Make the type of an option that takes a number in a range."""

    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ArgumentTypeError(f"{text!r} should be a whole number from {least} to {most}")
        return int(text)

    return parse


def pair(text: str) -> tuple[str, str]:
    """Split the NAME=VALUE that an option takes."""
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} should have the form NAME=VALUE")
    return name, value


def add_read_options(parser: ArgumentParser, prefix: str = "") -> None:
    """Add the options of `ReadOptions`, with a prefix such as "a-" if the command reads two inputs."""
    group = parser.add_argument_group(f"reading {prefix.rstrip('-')}".strip())
    group.add_argument(f"--{prefix}encoding", default="", metavar="NAME", help="instead of detecting it")
    group.add_argument(
        f"--{prefix}column",
        type=pair,
        action="append",
        default=[],
        metavar="ROLE=COLUMN",
        help="a column's role, by its header or its number from 1; give every column that is used",
    )
    group.add_argument(
        f"--{prefix}ignore-column",
        action="append",
        default=[],
        metavar="COLUMN",
        help="leave a column out, and recognise the others as usual",
    )
    group.add_argument(
        f"--{prefix}answer",
        type=pair,
        action="append",
        default=[],
        metavar="QUESTION=CHOICE",
        help="answer a question that the files leave open",
    )


def read_options(options: dict[str, Any], prefix: str = "") -> ReadOptions:
    """Gather the options that `add_read_options` added."""
    key = prefix.replace("-", "_")
    return ReadOptions(
        encoding=options[f"{key}encoding"],
        columns=by_role(options[f"{key}column"]),
        answers=dict(options[f"{key}answer"]),
        ignore=options[f"{key}ignore_column"],
    )


def with_options_named(error: UnsureError, prefix: str = "") -> InputError:
    """Return the reader's doubt, followed by the options that would settle it."""
    report, dashes = error.report, f"--{prefix}"
    doubt = report.doubt or Doubt("columns")
    if doubt.about == "encoding":
        return InputError(f"{error} Pass {dashes}encoding NAME.")
    if doubt.about == "question":
        [choices] = [question.choices for question in report.questions if question.key == doubt.key]
        return InputError(f"{error} Pass {dashes}answer {doubt.key}={'|'.join(choices)}.")
    way = f"{dashes}column ROLE=COLUMN for each column to use"
    if (preview := report.preview) and (preview.roles or doubt.key):
        pairs = [(role, preview.reference(number)) for number, role in preview.role_by_number.items()]
        if doubt.key and doubt.key not in preview.roles:
            pairs.append((doubt.key, doubt.ignorable[0] if len(doubt.ignorable) == 1 else "COLUMN"))
        way += ", as in " + " ".join(f"{dashes}column {role}={shlex.quote(name)}" for role, name in pairs)
    if doubt.ignorable:
        way += "; or " + " ".join(
            f"{dashes}ignore-column {shlex.quote(name)}" for name in doubt.ignorable[:12]
        )
    return InputError(f"{error} Pass {way}.")
