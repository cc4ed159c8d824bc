"""What passes between a reader and the user: the columns and answers given, and the notes and questions back."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from evalsite.core.errors import InputError
from evalsite.core.reading.grid import Grid, Roles, Row
from evalsite.core.reading.header import Names, take_header
from evalsite.core.reading.options import Doubt, Question, ReadOptions, ReadReport, Skip, UnsureError
from evalsite.core.reading.preview import AnyRoles, column_index, table_preview

SKIPPED_ROWS = 10**6


class Dialogue:
    """The user's options for one upload, and the report on it."""

    def __init__(self, options: ReadOptions, report: ReadReport, *, several: bool) -> None:
        self.options, self.report, self.several = options, report, several
        self._noted: set[str] = set()
        self._named = [column for _, column in options.column_pairs] + options.ignore

    def take_header(self, grid: Grid, names: Names) -> None:
        self.skip_titles(grid, take_header(grid, names.including(self._named)))

    def skip_titles(self, grid: Grid, rows: Iterable[Row]) -> None:
        for line, _ in rows:
            self.skip(grid, line, "a title or note, not a row of the table")

    def found(self, format: str) -> None:
        if format not in self.report.formats:
            self.report.formats.append(format)

    def note(self, text: str, *, once: str = "") -> None:
        """Add a note to the report. Of those with the same `once`, only the first is kept."""
        if (once or text) not in self._noted:
            self._noted.add(once or text)
            self.report.notes.append(text)

    def skip(self, grid: Grid, line: int, reason: str) -> None:
        self.skip_line(grid.name, line, reason)

    def skip_line(self, name: str, line: int, reason: str) -> None:
        self.report.skipped.append(Skip(name, line, reason))
        if len(self.report.skipped) > SKIPPED_ROWS:
            raise InputError(
                f"{name}: over {SKIPPED_ROWS:,} rows cannot be used (line {line}: {reason}). Remove them."
            )

    def skip_file(self, name: str, reason: str) -> None:
        self.report.skipped.append(Skip(name, None, reason))

    def preview(self, grid: Grid, roles: AnyRoles) -> None:
        """Record the first table and its columns' roles in the report."""
        if self.report.preview is None:
            self.report.preview = table_preview(grid, roles)

    def unsure(
        self, grid: Grid, roles: AnyRoles, problem: str, *, needs: str = "", ignorable: Iterable[int] = ()
    ) -> UnsureError:
        """Make the error that asks for a table's columns, with `roles` as the suggestion.

        `needs` is a role that lacks a column. `ignorable` are columns at fault that could be left out.
        """
        preview = table_preview(grid, roles)
        doubt = Doubt("columns", needs, [preview.reference(column + 1) for column in ignorable])
        return UnsureError(f"{grid.name}: {problem}", replace(self.report, preview=preview, doubt=doubt))

    def offer(self, question: Question) -> None:
        """Put a question in the report, for the user to answer if they wish."""
        if all(question.key != asked.key for asked in self.report.questions):
            self.report.questions.append(question)

    def ask(self, name: str, question: Question) -> str:
        """Return the user's answer, or raise an `UnsureError` that asks for it."""
        self.offer(question)
        answer = self.options.answers.get(question.key, "")
        if answer not in question.choices:
            doubt = Doubt("question", question.key)
            raise UnsureError(f"{name}: {question.text}", replace(self.report, doubt=doubt))
        return answer

    def passes_over(self, grid: Grid) -> bool:
        """Skip a table with no rows, or one sheet of several that lacks the columns the user named."""
        lacking = [column for _, column in self.options.column_pairs if column_index(grid, column) is None]
        if not grid.top:
            self.skip_file(grid.name, "it has no rows. Check that the export is complete")
        elif grid.sheet and lacking:
            self.skip_file(grid.name, f"it has no column “{lacking[0]}”")
        return not grid.top or bool(grid.sheet and lacking)

    def ignored(self, grid: Grid) -> set[int]:
        """Return the columns that the user left out. One of several tables need not have them."""
        found = {column: column_index(grid, column) for column in self.options.ignore}
        lacking = [column for column, index in found.items() if index is None]
        if lacking and not self.several and not grid.sheet:
            raise self.unsure(grid, {}, f"there is no column “{lacking[0]}” to leave out.")
        return {index for index in found.values() if index is not None}

    def given_columns(
        self, grid: Grid, known: Collection[str], repeatable: Collection[str] = ()
    ) -> dict[str, list[int]]:
        """Return the columns that the user named, by role. Only `repeatable` roles can have several."""
        roles: dict[str, list[int]] = {}
        taken: set[int] = set()
        for role, column in self.options.column_pairs:
            if role not in known:
                raise InputError(
                    f"There is no column role called {role!r}. The roles are {', '.join(known)}."
                )
            if (index := column_index(grid, column)) is None:
                raise self.unsure(
                    grid, roles, f"there is no column “{column}” to take as {role}.", needs=role
                )
            if index in taken:
                raise self.unsure(grid, roles, f"column “{column}” has two roles. Give it one.")
            if role in roles and role not in repeatable:
                raise self.unsure(grid, roles, f"only one column can be the {role}, so “{column}” cannot.")
            roles.setdefault(role, []).append(index)
            taken.add(index)
        return roles

    def given_roles(self, grid: Grid, known: Collection[str]) -> Roles:
        """Return the one column that the user named for each role."""
        return {role: column for role, [column] in self.given_columns(grid, known).items()}
