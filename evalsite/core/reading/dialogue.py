"""What passes between a reader and the user: the columns and answers given, and the notes and questions back."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from evalsite.core.errors import InputError
from evalsite.core.reading.grid import Grid, Row
from evalsite.core.reading.header import take_header
from evalsite.core.reading.names import Names
from evalsite.core.reading.options import (
    Doubt,
    Question,
    ReadOptions,
    ReadReport,
    Skip,
    TablePreview,
    UnsureError,
    by_role,
)

SKIPPED_ROWS = 10**6
PREVIEW_ROWS = 8
PREVIEW_COLUMNS = 900
"""Django refuses a form of 1,000 fields."""


class Dialogue:
    """The user's options for one upload, and the report on it."""

    def __init__(self, options: ReadOptions, report: ReadReport, *, several: bool) -> None:
        self.options, self.report, self.several = options, report, several
        self._noted: set[str] = set()
        self._named = [column for _, column in options.column_pairs] + options.ignore

    def note(self, text: str, *, once: str = "") -> None:
        """Add a note to the report. Of those with the same `once`, only the first is kept."""
        if (once or text) not in self._noted:
            self._noted.add(once or text)
            self.report.notes.append(text)

    def skip(self, name: str, reason: str, line: int | None = None) -> None:
        """List a row as left out or, with no line, all of a file or table."""
        self.report.skipped.append(Skip(name, line, reason))
        if len(self.report.skipped) > SKIPPED_ROWS:
            raise InputError(f"{name}: over {SKIPPED_ROWS:,} rows cannot be used ({reason}). Remove them.")

    def skip_titles(self, grid: Grid, rows: Iterable[Row]) -> None:
        for line, _ in rows:
            self.skip(grid.name, "a title or note, not a row of the table", line)

    def take_header(self, grid: Grid, names: Names) -> None:
        self.skip_titles(grid, take_header(grid, names.including(self._named)))

    def found(self, format: str, grid: Grid | None = None) -> None:
        """Record a format in the report and, of the first table with columns to choose, their roles."""
        if format not in self.report.formats:
            self.report.formats.append(format)
        if grid and self.report.preview is None:
            self.report.preview = _preview(grid)

    def offer(self, question: Question) -> str:
        """Put a question in the report, and return the user's answer, or "" if they have given none."""
        if all(question.key != asked.key for asked in self.report.questions):
            self.report.questions.append(question)
        answer = self.options.answers.get(question.key, "")
        return answer if answer in question.choices else ""

    def ask(self, name: str, question: Question) -> str:
        """Return the user's answer, or raise an `UnsureError` that asks for it."""
        if answer := self.offer(question):
            return answer
        report = replace(self.report, doubt=Doubt("question", question.key))
        raise UnsureError(f"{name}: {question.text}", report)

    def has_answered(self, question: Question, choice: str) -> bool:
        """Tell whether the user gave this answer. If so, the question stays in the report, and so on the form."""
        return self.options.answers.get(question.key) == choice and bool(self.offer(question))

    def unsure(
        self, grid: Grid, problem: str, *, needs: str = "", ignorable: Iterable[int] = ()
    ) -> UnsureError:
        """Make the error that asks for a table's columns, with their roles so far as the suggestion.

        `needs` is a role that lacks a column. `ignorable` are columns at fault that could be left out.
        """
        preview = _preview(grid)
        doubt = Doubt("columns", needs, [preview.reference(column + 1) for column in ignorable])
        return UnsureError(f"{grid.name}: {problem}", replace(self.report, preview=preview, doubt=doubt))

    def apply_choices(self, grid: Grid, roles: Collection[str], repeatable: Collection[str] = ()) -> bool:
        """Give the columns the roles that the user named, then the format's, and free the others unless left out.

        Returns False for a table that is skipped: it has no rows, or is a sheet that lacks the named columns.
        """
        pairs = self.options.column_pairs
        lacking = [name for _, name in pairs if grid.find(name) is None]
        if not grid.top or (grid.sheet and lacking):
            empty = "it has no rows. Check that the export is complete"
            self.skip(grid.name, f"it has no column “{lacking[0]}”" if grid.top else empty)
            return False
        grid.free = dict.fromkeys(range(grid.breadth), "") | dict(enumerate(grid.header))
        for role, name in pairs:
            if role not in roles:
                raise InputError(f"No column role is called {role!r}. The roles are {', '.join(roles)}.")
            if (column := grid.find(name)) is None:
                raise self.unsure(grid, f"there is no column “{name}” to take as {role}.", needs=role)
            if grid.free.pop(column, None) is None:
                raise self.unsure(grid, f"column “{name}” has two roles. Give it one.")
            if role in grid.roles and role not in repeatable:
                raise self.unsure(grid, f"only one column can be the {role}, so “{name}” cannot.")
            grid.roles.setdefault(role, []).append(column)
        for name in self.options.ignore:
            if (column := grid.find(name)) is not None:
                grid.free.pop(column, None)
            elif not self.several and not grid.sheet:
                raise self.unsure(grid, f"there is no column “{name}” to leave out.")
        for role, columns in grid.preset.items():
            grid.assign(role, *columns)
        grid.roles = {role: columns for role, columns in grid.roles.items() if role in roles}
        return True

    def assign_by_name(self, grid: Grid, names: Names, *roles: str) -> None:
        """Give each role that has no column to the free one of its name. Ask if two could have it."""
        for role in (role for role in roles if role not in grid.roles):
            columns = names.columns(role, grid.free)
            grid.assign(role, *columns[:1])
            if len(columns) > 1:
                problem = f"{grid.titles(*columns)} could each be the {role}."
                raise self.unsure(grid, problem, ignorable=columns[1:])


def _preview(grid: Grid) -> TablePreview:
    """Describe the top of a table, with the roles of its columns."""
    breadth = min(grid.breadth, PREVIEW_COLUMNS)

    def cut(cells: list[str]) -> list[str]:
        return [cell if len(cell) <= 200 else cell[:199] + "…" for cell in cells[:breadth]]

    shown = [grid.header, *(cells for _, cells in grid.top[:PREVIEW_ROWS])]
    header, *rows = (cut(cells + [""] * breadth) for cells in shown)
    numbers = by_role((role, column + 1) for role, own in grid.roles.items() for column in own)
    values = [cut([*dict.fromkeys(grid.sample(column))][:4]) for column in range(breadth)]
    return TablePreview(grid.name, header, rows, numbers, values)
