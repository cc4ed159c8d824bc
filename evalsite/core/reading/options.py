"""What every reader is told, and what it tells the user about the files it read."""

from collections.abc import Callable
from dataclasses import dataclass, field

from evalsite.core.errors import InputError

Progress = Callable[[float], None]
"""Told the share of the work that is done, from 0 to 1."""


def no_progress(share: float) -> None:
    """The `Progress` for callers that show none."""


@dataclass(frozen=True)
class ReadOptions:
    """The user's corrections to what a reader would guess."""

    encoding: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    """Role to column, by header or by number from 1. If given, it is the whole mapping."""
    answers: dict[str, str] = field(default_factory=dict)
    """`Question.key` to the choice made."""


@dataclass(frozen=True, slots=True)
class Skip:
    """A row that was left out, or a whole file if `line` is None."""

    file: str
    line: int | None
    reason: str


@dataclass(frozen=True)
class TablePreview:
    """The top of the first table, as it stands in the file."""

    file: str
    columns: list[str]
    """The header, with "" where there is none."""
    rows: list[list[str]]
    roles: dict[str, int]
    """Role to column number, from 1."""


@dataclass(frozen=True)
class Question:
    """Something that the files leave open."""

    key: str
    text: str
    choices: dict[str, str]
    """Value to label."""


@dataclass
class ReadReport:
    formats: list[str] = field(default_factory=list)
    encoding: str = ""
    files: int = 0
    preview: TablePreview | None = None
    skipped: list[Skip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    """Every question that these files raise, answered or not."""


class UnsureError(InputError):
    """The files are readable once the user names the columns or the encoding, or answers a question.

    The message says what is unclear and names no command-line option: each interface adds its own way to answer.
    """

    def __init__(self, message: str, report: ReadReport) -> None:
        super().__init__(message)
        self.report = report
