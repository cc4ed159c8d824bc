"""The files of one upload in turn, each decoded and ready to be read as its syntax calls for."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Literal

from evalsite.core.errors import InputError
from evalsite.core.reading import decoding
from evalsite.core.reading.delimited import delimited_grid
from evalsite.core.reading.dialogue import Dialogue
from evalsite.core.reading.finding import find_sources
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.json_values import is_json_lines, parse_json
from evalsite.core.reading.names import Names
from evalsite.core.reading.options import Doubt, Progress, ReadOptions, ReadReport, UnsureError
from evalsite.core.reading.records import Record, Unwrap, json_records, records_grid
from evalsite.core.reading.sources import Source, part_of, telling_paths
from evalsite.core.reading.workbooks import workbook_grids
from evalsite.core.wording import listed

_JSON = re.compile(r'\s*(\{\s*("[^"\n]*"\s*:|\})|\[\s*(\[|\{|\]\s*$|"[^"\n]*"\s*[,\]]))')
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|!--|(html|export|doc|martif|tbx|wordsketch|thesaurus)[\s>])", re.I)


class File:
    """One file, which can be read once, in the way that its `syntax` calls for."""

    def __init__(self, source: Source, path: list[str], encoding: str, progress: Progress) -> None:
        self.name, self.stem, self.suffix = source.name, source.stem, source.suffix
        self.path = path
        """Its stem or, if other files share theirs, the folders and stem that tell the files apart."""
        self.source, self.progress = source, progress
        self._blocks = iter(()) if source.workbook else decoding.decode(source, encoding, progress)
        self.head = ""
        while not self.head.strip() and (block := next(self._blocks, None)) is not None:
            self.head += block
        self.syntax = self._syntax()
        # A first line that outruns the head leaves only the extension to go by.
        is_lines = self.suffix in (".jsonl", ".ndjson") and "\n" not in self.head.strip()
        self.unit = "line" if self.syntax != "json" or is_lines or is_json_lines(self.head) else "record"

    def _syntax(self) -> Literal["workbook", "json", "markup", "text"]:
        if self.source.workbook:
            return "workbook"
        if (self.suffix in (".xml", ".tbx") and self.head.lstrip()[:1] == "<") or _MARKUP.match(self.head):
            return "markup"
        return "json" if self.suffix in (".json", ".jsonl", ".ndjson") or _JSON.match(self.head) else "text"

    def blocks(self) -> Iterator[str]:
        return chain([self.head], self._blocks)

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(decoding.split_lines(self.name, self.blocks()))

    def records(self, names: Names, unwrap: Unwrap = lambda value: [value]) -> Iterator[Record]:
        """Yield the lines of JSON Lines, or the records of one JSON value."""
        if self.unit == "record":
            return json_records(self.name, self.blocks(), names, unwrap)
        lines = enumerate(map(str.strip, self.lines()), 1)
        return ((number, parse_json(self.name, line, number)) for number, line in lines if line)


class FileSet(Dialogue):
    """The files of one upload. A reader goes through them, and asks and reports through this."""

    def __init__(
        self, sources: list[Source], options: ReadOptions, report: ReadReport, progress: Progress
    ) -> None:
        super().__init__(options, report, several=len(sources) > 1)
        self.sources, self._progress = sources, progress
        self.named_encoding = options.encoding and decoding.check_encoding(options.encoding)
        self._encodings: dict[str, str] = {}
        """The first file in each encoding."""
        self.current = ""
        """The name of the file that is being read."""

    def files(self) -> Iterator[File]:
        """Open each file that has anything in it."""
        total, done = sum(source.size for source in self.sources), 0
        for source, path in zip(self.sources, telling_paths(self.sources), strict=True):
            self.current = source.name
            progress = part_of(self._progress, done / total, source.size / total)
            file = File(source, path, "" if source.workbook else self._encoding(source), progress)
            if source.workbook or file.head.strip():
                yield file
            else:
                self.skip(file.name, "it is empty")
            done += source.size
        self._progress(1.0)

    def _encoding(self, source: Source) -> str:
        """Return the encoding that the user named, or else the file's own.

        Among several files, one in Unicode stays so, since the user's word is for those that are not.
        """
        encoding = self.named_encoding
        if not encoding or (self.several and not decoding.is_unicode(encoding)):
            detected = decoding.detect_encoding(source)
            encoding = detected if decoding.is_unicode(detected) else encoding or source.encoding or detected
        self._encodings.setdefault(encoding, source.name)
        self.report.encoding = ", ".join(name for name in self._encodings if name != "ascii") or "ascii"
        if len(older := [name for name in self._encodings if not decoding.is_unicode(name)]) > 1:
            looks = listed([f"{self._encodings[name]} looks like {name}" for name in older])
            raise decoding.EncodingError(f"{looks}. Say which encoding the files that are not Unicode have.")
        return encoding

    def grids(self, file: File, names: Names) -> list[Grid]:
        """Return the sheets of a workbook, or the one table of a text or JSON file."""
        if file.syntax == "json":
            return [records_grid(self, file.name, file.unit, file.records(names), whole=False)]
        if file.syntax != "workbook":
            return [delimited_grid(file.name, file.head, file.lines(), names.including(self._named))]
        if not (sheets := list(workbook_grids(file.source, file.progress))):
            self.skip(file.name, "it is no XLSX or ODS workbook with any cells. Save it as one, or as text")
        return sheets

    def nothing_found(self, what: str) -> InputError:
        """Make the error for an upload that gave no `what`, with the first reason."""
        more = self.report.files - 1
        others = f" Nor does any of the other {more:,} files hold {what}." if more else ""
        skips = sorted(self.report.skipped, key=lambda skip: skip.line is not None)
        if skips and skips[0].line is None:
            return InputError(f"{skips[0].file} gives no {what}: {skips[0].reason.rstrip('.')}.{others}")
        name = skips[-1].file if skips else self.sources[0].name
        cause = f" (line {skips[-1].line}: {skips[-1].reason})" if skips else ""
        return InputError(f"{name} holds no {what}{cause}. Check that it is complete.{others}")


@contextmanager
def open_file_set(
    paths: Sequence[Path], options: ReadOptions | None, progress: Progress
) -> Iterator[FileSet]:
    """Open files, folders or zips for one reader."""
    if not paths:
        raise InputError("No file was given. Choose a file, a folder or a zip.")
    with ExitStack() as stack:
        sources, skipped = find_sources(paths, stack)
        report = ReadReport(files=len(sources) + len(skipped), skipped=skipped)
        file_set = FileSet(sources, options or ReadOptions(), report, progress)
        try:
            yield file_set
        except RecursionError:  # From parsing JSON, or from printing a value that only just parsed.
            advice = "Save it as a flat list of records."
            raise InputError(f"{file_set.current} is nested too deeply. {advice}") from None
        except decoding.EncodingError as error:
            raise UnsureError(str(error), replace(report, doubt=Doubt("encoding"))) from None
