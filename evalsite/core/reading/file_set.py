"""The files of one upload in turn, each decoded and ready to be read as its syntax calls for."""

import re
from collections.abc import Iterable, Iterator, Sequence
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
from evalsite.core.reading.dialogue import Dialogue
from evalsite.core.reading.finding import find_sources
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.header import Names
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
    ReadOptions,
    ReadReport,
    UnsureError,
)
from evalsite.core.reading.sources import Source, part_of, telling_paths
from evalsite.core.reading.workbooks import NotAWorkbookError, workbook_grids
from evalsite.core.wording import listed

KEY_RECORDS = 2_000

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


class FileSet(Dialogue):
    """The files of one upload. A reader goes through them, and asks and reports through this."""

    def __init__(
        self, sources: list[Source], options: ReadOptions, report: ReadReport, progress: Progress
    ) -> None:
        super().__init__(options, report, several=len(sources) > 1)
        self.sources, self._progress = sources, progress
        self.named_encoding = options.encoding and check_encoding(options.encoding)
        self._encodings: dict[str, str] = {}
        """The first file in each encoding."""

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
