"""The files of one upload in turn, with the user's options and the report on them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from evalsite.core.errors import InputError
from evalsite.core.reading.decoding import EncodingError, check_encoding, decode, detect_encoding, split_lines
from evalsite.core.reading.delimited import delimited_grid
from evalsite.core.reading.grid import Grid, Roles
from evalsite.core.reading.header import Names, header_keys, take_header
from evalsite.core.reading.json_values import (
    Record,
    is_json_lines,
    parse_json_lines,
    parse_whole_json,
    records_grid,
)
from evalsite.core.reading.options import (
    Doubt,
    Progress,
    Question,
    ReadOptions,
    ReadReport,
    Skip,
    TablePreview,
    UnsureError,
    by_role,
)
from evalsite.core.reading.sources import Source, find_sources, part_of, telling_paths
from evalsite.core.reading.workbooks import NotAWorkbookError, workbook_grids
from evalsite.core.wording import listed

KEY_RECORDS = 2_000
PREVIEW_ROWS = 8
PREVIEW_COLUMNS = 900
"""Django refuses a form of 1,000 fields."""
PREVIEW_VALUES = 4
SKIPPED_ROWS = 10**6

AnyRoles = Mapping[str, int | Sequence[int]]
"""Role to column or columns, from 0."""
Syntax = Literal["workbook", "json", "json lines", "markup", "text"]
_JSON = re.compile(r'\s*(\{\s*("[^"\n]*"\s*:|\})|\[\s*(\[|\{|\]\s*$|"[^"\n]*"\s*[,\]]))')
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|!--|(html|export|doc|martif|tbx|wordsketch|thesaurus)[\s>])", re.I)


class File:
    """One file, which can be read once, in the way that its `syntax` calls for."""

    def __init__(self, source: Source, path: list[str], encoding: str, progress: Progress) -> None:
        self.name, self.stem, self.suffix = source.name, source.stem, source.suffix
        self.path = path
        """The stem or, if files share theirs, the folders and stem that tell the files apart."""
        self._source, self._progress = source, progress
        self._blocks = iter(()) if source.workbook else decode(source, encoding, progress)
        self.head = ""
        for block in self._blocks:
            self.head += block
            if block.strip():
                break
        self.syntax = self._syntax()
        self.unit = "record" if self.syntax == "json" else "line"

    def _syntax(self) -> Syntax:
        if self._source.workbook:
            return "workbook"
        opening = self.head.lstrip()[:1]
        if (self.suffix in (".xml", ".tbx") and opening == "<") or _MARKUP.match(self.head):
            return "markup"
        if self.suffix in (".json", ".jsonl", ".ndjson") or _JSON.match(self.head):
            # A first line that outruns the head leaves only the extension to go by.
            by_name = "\n" not in self.head.strip() and self.suffix in (".jsonl", ".ndjson")
            return "json lines" if by_name or is_json_lines(self.head) else "json"
        return "text"

    def blocks(self) -> Iterator[str]:
        return chain([self.head], self._blocks)

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(split_lines(self.name, self.blocks()))

    def json(self) -> Any:
        return parse_whole_json(self.name, self.blocks())

    def json_lines(self) -> Iterator[Record]:
        return parse_json_lines(self.name, self.lines())

    def grids(self, names: Names) -> Iterator[Grid]:
        """The sheets of a workbook, or the one table of a text file."""
        if self.syntax == "workbook":
            return workbook_grids(self._source, self._progress)
        return iter([delimited_grid(self.name, self.head, self.lines(), names)])


class FileSet:
    def __init__(
        self, sources: list[Source], options: ReadOptions, report: ReadReport, progress: Progress
    ) -> None:
        self.options, self.report = options, report
        self.several = len(sources) > 1
        self._sources, self._progress = sources, progress
        self._noted: set[str] = set()
        self._named = [column for _, column in options.column_pairs] + options.ignore

    def files(self) -> Iterator[File]:
        total, done = sum(source.size for source in self._sources), 0
        for source, path in zip(self._sources, telling_paths(self._sources), strict=True):
            file = File(
                source,
                path,
                self.report.encoding,
                part_of(self._progress, done / total, source.size / total),
            )
            if file.syntax == "workbook" or file.head.strip():
                yield file
            else:
                self.skip_file(file.name, "it is empty")
            done += source.size
        self._progress(1.0)

    def grids(self, file: File, names: Names) -> Iterator[Grid]:
        try:
            yield from file.grids(names.including(self._named))
        except NotAWorkbookError as error:
            self.skip_file(file.name, str(error))

    def records_grid(self, file: File, records: Iterable[Record], *, whole: bool = False) -> Grid:
        """JSON Lines are streamed unless `whole`, so their first records settle the columns."""

        def unread(key: str, line: int) -> None:
            self.note(
                f"{file.name}: the key “{key[:40]}” first appears on line {line}, too late to be read.",
                once="key",
            )

        first = None if whole or file.syntax == "json" else KEY_RECORDS
        return records_grid(file.name, records, file.unit, first, unread)

    def take_header(self, grid: Grid, names: Names) -> None:
        for line, _ in take_header(grid, names.including(self._named)):
            self.skip(grid, line, "a title or note, not a row of the table")

    def found(self, format: str) -> None:
        if format not in self.report.formats:
            self.report.formats.append(format)

    def note(self, text: str, *, once: str = "") -> None:
        """Of the notes with the same `once`, only the first is kept."""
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
            self.report.preview = _preview(grid, roles)

    def unsure(
        self, grid: Grid, roles: AnyRoles, problem: str, *, needs: str = "", ignorable: Iterable[int] = ()
    ) -> UnsureError:
        """Make the error that asks for a table's columns, with `roles` as the suggestion.

        `needs` is a role that lacks a column. `ignorable` are columns at fault that could be left out.
        """
        preview = _preview(grid, roles)
        doubt = Doubt("columns", needs, [preview.reference(column + 1) for column in ignorable])
        shown = grid.header or (grid.top[0][1] if grid.top else [])
        columns = [f"{number} “{cell[:30]}”" for number, cell in enumerate(shown, 1)]
        return UnsureError(
            f"{grid.name}: {problem} Its columns are {listed(columns, 100)}.",
            replace(self.report, preview=preview, doubt=doubt),
        )

    def ask(self, name: str, question: Question) -> str:
        """Return the user's answer, or raise an `UnsureError` that asks for it."""
        if all(question.key != asked.key for asked in self.report.questions):
            self.report.questions.append(question)
        answer = self.options.answers.get(question.key, "")
        if answer not in question.choices:
            doubt = Doubt("question", question.key)
            raise UnsureError(f"{name}: {question.text}", replace(self.report, doubt=doubt))
        return answer

    def passes_over(self, grid: Grid) -> bool:
        """Skip a table with no rows, or one sheet of several that lacks the columns the user named."""
        lacking = [column for _, column in self.options.column_pairs if _column_index(grid, column) is None]
        if not grid.top:
            self.skip_file(grid.name, "it has no rows. Check that the export is complete")
        elif grid.sheet and lacking:
            self.skip_file(grid.name, f"it has no column “{lacking[0]}”")
        return not grid.top or bool(grid.sheet and lacking)

    def ignored(self, grid: Grid) -> set[int]:
        """Return the columns that the user left out. One of several tables need not have them."""
        found = {column: _column_index(grid, column) for column in self.options.ignore}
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
            if (index := _column_index(grid, column)) is None:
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

    def nothing_found(self, what: str) -> InputError:
        """The error for an upload that gave no `what`, with the first reason."""
        skipped = self.report.skipped
        whole = next((skip for skip in skipped if skip.line is None), None)
        others = f" Nor does any of the other {self.report.files - 1:,} files hold {what}." * (
            self.report.files > 1
        )
        if whole:
            return InputError(f"{whole.file} gives no {what}: {whole.reason.rstrip('.')}.{others}")
        name = skipped[-1].file if skipped else self._sources[0].name
        cause = f" (line {skipped[-1].line}: {skipped[-1].reason})" if skipped else ""
        return InputError(
            f"{name} holds no {what}{cause}. Check that it is the right file, and is complete.{others}"
        )


def _column_index(grid: Grid, column: str) -> int | None:
    column = column.strip()
    if column.isdecimal() and len(column) < 6 and 1 <= int(column) <= grid.breadth:
        return int(column) - 1
    if column in grid.header:
        return grid.header.index(column)
    keys = [header_keys(cell)[0] for cell in grid.header]
    return keys.index(key) if (key := header_keys(column)[0]) and key in keys else None


def _preview(grid: Grid, roles: AnyRoles) -> TablePreview:
    breadth = min(grid.breadth, PREVIEW_COLUMNS)

    def cut(cells: list[str]) -> list[str]:
        return [cell if len(cell) <= 200 else cell[:199] + "…" for cell in cells[:breadth]]

    header, *rows = (
        cut(cells) + [""] * (breadth - len(cells))
        for cells in [grid.header, *(cells for _, cells in grid.top[:PREVIEW_ROWS])]
    )
    numbers = by_role(
        (role, column + 1)
        for role, own in roles.items()
        for column in ([own] if isinstance(own, int) else own)
    )
    values = [cut([*dict.fromkeys(grid.sample(column))][:PREVIEW_VALUES]) for column in range(breadth)]
    return TablePreview(grid.name, header, rows, numbers, values)


@contextmanager
def open_file_set(
    paths: Sequence[Path], options: ReadOptions | None, progress: Progress
) -> Iterator[FileSet]:
    if not paths:
        raise InputError("No file was given. Choose a file, a folder or a zip.")
    options = options or ReadOptions()
    with ExitStack() as stack:
        sources, skipped = find_sources(paths, stack)
        report = ReadReport(files=len(sources) + len(skipped), skipped=skipped)
        if texts := [source for source in sources if not source.workbook]:
            report.encoding = check_encoding(options.encoding) if options.encoding else detect_encoding(texts)
        try:
            yield FileSet(sources, options, report, progress)
        except EncodingError as error:
            raise UnsureError(str(error), replace(report, doubt=Doubt("encoding"))) from None
