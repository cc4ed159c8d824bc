"""The files of one upload in turn, with the user's options and the report on them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from evalsite.core.errors import InputError
from evalsite.core.reading.decoding import (
    EncodingError,
    check_encoding,
    decode,
    detect_encoding,
    is_unicode,
    split_lines,
)
from evalsite.core.reading.delimited import delimited_grid
from evalsite.core.reading.grid import Grid, Roles
from evalsite.core.reading.header import Names, take_header
from evalsite.core.reading.json_values import (
    Record,
    is_json_lines,
    joined,
    parse_json_lines,
    parse_json_pieces,
    records_grid,
)
from evalsite.core.reading.options import (
    Doubt,
    Progress,
    Question,
    ReadOptions,
    ReadReport,
    Skip,
    UnsureError,
)
from evalsite.core.reading.preview import AnyRoles, column_index, table_preview
from evalsite.core.reading.sources import Source, find_sources, part_of, telling_paths
from evalsite.core.reading.workbooks import NotAWorkbookError, workbook_grids
from evalsite.core.wording import listed

KEY_RECORDS = 2_000
SKIPPED_ROWS = 10**6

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
        return joined(self.name, self.json_pieces())

    def json_pieces(self) -> Iterator[tuple[Any, int]]:
        return parse_json_pieces(self.name, self.blocks())

    def json_lines(self) -> Iterator[Record]:
        return parse_json_lines(self.name, self.lines())

    def grids(self, names: Names) -> Iterator[Grid]:
        """Yield the sheets of a workbook, or the one table of a text file."""
        if self.syntax == "workbook":
            return workbook_grids(self._source, self._progress)
        return iter([delimited_grid(self.name, self.head, self.lines(), names)])


class FileSet:
    """The files of one upload. A reader goes through them, and asks and reports through this."""

    def __init__(
        self, sources: list[Source], options: ReadOptions, report: ReadReport, progress: Progress
    ) -> None:
        self.options, self.report = options, report
        self.several = len(sources) > 1
        self.sources, self._progress = sources, progress
        self.named_encoding = options.encoding and check_encoding(options.encoding)
        self._encodings: dict[str, str] = {}
        """The first file in each encoding."""
        self._noted: set[str] = set()
        self._named = [column for _, column in options.column_pairs] + options.ignore

    def files(self) -> Iterator[File]:
        """Open each file that has anything in it."""
        total, done = sum(source.size for source in self.sources), 0
        for source, path in zip(self.sources, telling_paths(self.sources), strict=True):
            progress = part_of(self._progress, done / total, source.size / total)
            file = File(source, path, "" if source.workbook else self._encoding(source), progress)
            if file.syntax == "workbook" or file.head.strip():
                yield file
            else:
                self.skip_file(file.name, "it is empty")
            done += source.size
        self._progress(1.0)

    def _encoding(self, source: Source) -> str:
        """Return the encoding that the user named, or else the file's own.

        Among several files, one in Unicode stays so, since the user's word is for those that are not.
        """
        named = self.named_encoding
        if named and (is_unicode(named) or not self.several):
            encoding = named
        else:
            detected = detect_encoding(source)
            encoding = detected if is_unicode(detected) else named or source.encoding or detected
        self._encodings.setdefault(encoding, source.name)
        self.report.encoding = ", ".join(name for name in self._encodings if name != "ascii") or "ascii"
        if len(others := [name for name in self._encodings if not is_unicode(name)]) > 1:
            looks = [f"{self._encodings[name]} looks like {name}" for name in others]
            raise EncodingError(f"{listed(looks)}. Say which encoding the files that are not Unicode have.")
        return encoding

    def grids(self, file: File, names: Names) -> Iterator[Grid]:
        try:
            yield from file.grids(names.including(self._named))
        except NotAWorkbookError as error:
            self.skip_file(file.name, str(error))

    def records_grid(self, file: File, records: Iterable[Record], *, whole: bool = False) -> Grid:
        """Make a table of JSON records. Lines are streamed unless `whole`, so the first settle the columns."""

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

    def nothing_found(self, what: str) -> InputError:
        """Make the error for an upload that gave no `what`, with the first reason."""
        skipped = self.report.skipped
        whole = next((skip for skip in skipped if skip.line is None), None)
        others = f" Nor does any of the other {self.report.files - 1:,} files hold {what}." * (
            self.report.files > 1
        )
        if whole:
            return InputError(f"{whole.file} gives no {what}: {whole.reason.rstrip('.')}.{others}")
        name = skipped[-1].file if skipped else self.sources[0].name
        cause = f" (line {skipped[-1].line}: {skipped[-1].reason})" if skipped else ""
        return InputError(
            f"{name} holds no {what}{cause}. Check that it is the right file, and is complete.{others}"
        )


@contextmanager
def open_file_set(
    paths: Sequence[Path], options: ReadOptions | None, progress: Progress
) -> Iterator[FileSet]:
    """Open files, folders or zips for one reader."""
    if not paths:
        raise InputError("No file was given. Choose a file, a folder or a zip.")
    options = options or ReadOptions()
    with ExitStack() as stack:
        sources, skipped = find_sources(paths, stack)
        report = ReadReport(files=len(sources) + len(skipped), skipped=skipped)
        try:
            yield FileSet(sources, options, report, progress)
        except EncodingError as error:
            raise UnsureError(str(error), replace(report, doubt=Doubt("encoding"))) from None
