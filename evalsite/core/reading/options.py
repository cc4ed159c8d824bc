"""What every reader is told, and what it tells the user about the files it read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from evalsite.core.errors import InputError
from evalsite.core.wording import listed

Progress = Callable[[float], None]
"""Is called with the share of the work that is done, from 0 to 1."""


def no_progress(share: float) -> None:
    """Ignore the progress, for callers that show none."""


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about some files: their encoding, their columns, and answers to questions."""

    encoding: str = ""
    columns: dict[str, str | list[str]] = field(default_factory=dict)
    """Role to column or columns, by header or by number from 1."""
    answers: dict[str, str] = field(default_factory=dict)
    """`Question.key` to the choice made."""
    ignore: list[str] = field(default_factory=list)
    """Columns to leave out, while the others are recognised as usual."""

    @property
    def column_pairs(self) -> list[tuple[str, str]]:
        """Each role and column. A role that has several columns comes once for each."""
        return [
            (role, column)
            for role, given in self.columns.items()
            for column in ([given] if isinstance(given, str) else given)
        ]


def by_role[T](pairs: Iterable[tuple[str, T]]) -> dict[str, T | list[T]]:
    """Map each role to its column, or to a list if it has several."""
    grouped: dict[str, list[T]] = {}
    for role, column in pairs:
        grouped.setdefault(role, []).append(column)
    return {role: columns if len(columns) > 1 else columns[0] for role, columns in grouped.items()}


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
    roles: dict[str, int | list[int]]
    """Role to column number or numbers, from 1."""
    values: list[list[str]] = field(default_factory=list)
    """A few different values of each column."""

    @property
    def role_by_number(self) -> dict[int, str]:
        pairs = ((role, [each] if isinstance(each, int) else each) for role, each in self.roles.items())
        return dict(sorted((number, role) for role, numbers in pairs for number in numbers))

    def reference(self, number: int) -> str:
        """Return how to name a column in `ReadOptions`: by its header if it can be, as files may differ in order."""
        header = "".join(self.columns[number - 1 : number])
        is_clear = header and not header.isdecimal() and not header.endswith("…")
        return header if is_clear and self.columns.count(header) == 1 else str(number)

    @property
    def contents(self) -> str:
        """List the columns by number, each with its header and its first value."""
        pairs = enumerate(zip(self.columns, self.values, strict=False), 1)
        columns = [
            f"{n} {header and f'“{header[:40]}”'} ({''.join(own[:1])[:20]})" for n, (header, own) in pairs
        ]
        return " ".join(f"Its columns are {listed(columns, 100)}.".split())

    @property
    def summary(self) -> str:
        """Say which column took which role, and which were not used."""
        names = {n: f"“{cell[:40]}”" if cell else f"column {n}" for n, cell in enumerate(self.columns, 1)}
        roles = self.role_by_number
        used: list[str] = []
        for role, numbers in groupby(names, roles.get):
            run = [names[number] for number in numbers if role]
            used += [f"{name} as {role}" for name in ([f"{run[0]} to {run[-1]}"] if run[3:] else run)]
        unused = [name for number, name in names.items() if number not in roles]
        parts = {"Read": used, "Not used:": unused}
        return " ".join(f"{start} {listed(each, 40)}." for start, each in parts.items() if each)


@dataclass(frozen=True)
class Question:
    """Something that the files leave open."""

    key: str
    text: str
    choices: dict[str, str]
    """Value to label."""


@dataclass(frozen=True)
class Doubt:
    """What stopped a reader, so that each interface can name its own way to settle it."""

    about: Literal["columns", "encoding", "question"]
    key: str = ""
    """The question's key, or the role that needs a column."""
    ignorable: list[str] = field(default_factory=list)
    """Columns at fault. Leaving them out is one way on."""


@dataclass
class ReadReport:
    """What a reader made of some files."""

    formats: list[str] = field(default_factory=list)
    encoding: str = ""
    files: int = 0
    preview: TablePreview | None = None
    skipped: list[Skip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    """Every question that these files raise, answered or not."""
    doubt: Doubt | None = None


class UnsureError(InputError):
    """The files are readable once the user names the columns or the encoding, or answers a question.

    The message says what is unclear and names no command-line option: each interface adds its own way to answer.
    """

    def __init__(self, problem: str, report: ReadReport) -> None:
        shows_columns = report.doubt and report.doubt.about == "columns"
        super().__init__(
            f"{problem} {report.preview.contents}" if report.preview and shows_columns else problem
        )
        self.problem, self.report = problem, report
        """`problem` is the message without the list of columns, for interfaces that show the preview."""
