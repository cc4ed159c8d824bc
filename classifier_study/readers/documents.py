"""A study's documents: tables, JSON, TREC SGML, and text files named by id."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import dropwhile
from pathlib import Path

from classifier_study.readers.columns import DOCUMENT_ROLES, NAMES, document_ids, is_prose, named_roles
from classifier_study.readers.records import json_grid
from classifier_study.readers.trec import trec_grid
from evalsite.core.errors import InputError
from evalsite.core.reading.delimited import find_delimiter
from evalsite.core.reading.file_set import File, FileSet, open_file_set
from evalsite.core.reading.grid import Grid, Roles
from evalsite.core.reading.options import Progress, ReadOptions, ReadReport, no_progress
from evalsite.core.reading.signatures import looks_like_qrels, looks_like_trec

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_ID_THEN_TEXT = re.compile(r"[^\t ]{0,200}[^\s.):]\t")
_PLAIN = {"doc_id": 0, "text": 1}


def read_documents(
    paths: Sequence[Path],
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
    keep: Container[str] | None = None,
) -> tuple[dict[str, str], ReadReport]:
    """Text by id. Files are streamed, so with `keep` memory holds only the documents named in it."""
    with open_file_set(paths, options, progress) as file_set:
        collection = _Collection(file_set, keep)
        for file in file_set.files():
            for grid, roles in _tables(file_set, file):
                collection.add(grid, roles)
        return collection.texts(), file_set.report


def _tables(file_set: FileSet, file: File) -> Iterator[tuple[Grid, Roles]]:
    if file.syntax in ("markup", "text") and looks_like_trec(file.head):
        file_set.found("TREC SGML")
        yield trec_grid(file), _PLAIN
    elif file.syntax == "text" and looks_like_qrels(file.head) and not file_set.options.columns:
        if not file_set.several:
            raise InputError(
                f"{file.name} looks like judgments (TREC qrels), not documents. Choose another file."
            )
        file_set.skip_file(file.name, "it looks like judgments")
    elif _is_one_document(file_set, file):
        file_set.found("Text files named by id")
        yield Grid(file.name, iter([(1, [file.stem, "".join(file.blocks())])])), _PLAIN
    elif file.syntax == "markup":
        raise InputError(
            f"{file.name} is XML or HTML, but has no <DOC> and <DOCNO>. Save the texts as a table."
        )
    elif file.syntax == "text" and _is_id_then_text(file) and not file_set.options.columns:
        file_set.found("Id, tab, text")
        grid = Grid(file.name, ((number, line.split("\t", 1)) for number, line in enumerate(file.lines(), 1)))
        file_set.preview(grid, _PLAIN)
        yield grid, _PLAIN
    else:
        yield from _general_tables(file_set, file)


def _general_tables(file_set: FileSet, file: File) -> Iterator[tuple[Grid, Roles]]:
    is_json = file.syntax in ("json", "json lines")
    tables = (
        [json_grid(file_set, file, labels=False)]
        if is_json
        else ((g, "Table") for g in file_set.grids(file, NAMES))
    )
    for grid, format in tables:
        file_set.take_header(grid, NAMES)
        if file_set.passes_over(grid):
            continue
        roles = file_set.given_roles(grid, DOCUMENT_ROLES) or _guess_roles(grid)
        if roles.keys() & {"text", "title"}:
            file_set.found(format)
            file_set.preview(grid, roles)
            yield grid, roles
        elif grid.sheet or (file_set.several and grid.header):
            file_set.skip_file(grid.name, "it has no column of text")
        else:
            looks = " It looks like judgments." if named_roles(grid).keys() & {"label", "assessor"} else ""
            raise file_set.unsure(
                grid, roles, f"it is not clear which column holds the text.{looks} Say what each is."
            )


def _guess_roles(grid: Grid) -> Roles:
    roles = {role: column for role, column in named_roles(grid).items() if role in DOCUMENT_ROLES}
    if "doc_id" not in roles and "topic" in named_roles(grid) and len(grid.header) == 2:
        return {}  # Descriptions of the topics.
    filled = [column for column in range(min(grid.breadth, 50)) if grid.sample(column)]
    if not grid.header and len(filled) == 2:
        filled.sort(key=lambda column: is_prose(grid, column))
        return {} if is_prose(grid, filled[0]) else dict(zip(_PLAIN, filled, strict=True))
    return roles


def _head_lines(file: File) -> list[str]:
    return [line for line in file.head.split("\n", 50)[:50] if line.strip()]


def _has_header(file: File) -> bool:
    mark = find_delimiter(file.head, NAMES)
    rows = (line.split(mark, 50) for line in _head_lines(file)[:6] if mark)
    return any(all(NAMES.find(cells, role) is not None for role in _PLAIN) for cells in rows)


def _is_id_then_text(file: File) -> bool:
    """Quotes are text here, unless they enclose every line's text, as a spreadsheet writes it."""
    lines = _head_lines(file)
    if not all(_ID_THEN_TEXT.match(line) for line in lines[:-1] or lines) or _has_header(file):
        return False
    if any(cell in NAMES for cell in lines[0].split("\t", 1)) or any(
        '""' in line or line.startswith('"') for line in lines
    ):
        return False
    return not all(line.partition("\t")[2].startswith('"') for line in lines)


def _is_one_document(file_set: FileSet, file: File) -> bool:
    if file.syntax == "workbook" or file.suffix in (*_TABLE_SUFFIXES, ".json", ".jsonl", ".ndjson", ".xml"):
        return False
    if file.syntax != "text":
        return file.syntax != "json lines" and file_set.several and file.suffix == ".txt"
    if file_set.options.columns or _has_header(file):
        return False
    lines = _head_lines(file)
    if file_set.several:
        return len(lines) < 2 or not all(map(_ID_THEN_TEXT.match, lines[: max(2, len(lines) - 1)]))
    # Alone, a file is far likelier to be a whole collection.
    mark = find_delimiter(file.head, NAMES)
    rows = list(dropwhile(lambda line: mark not in line.rstrip(f"{mark} "), lines[:-1] or lines))
    return mark != "\t" and not (mark and rows and all(" " not in row.split(mark)[0].strip() for row in rows))


class _Collection:
    def __init__(self, file_set: FileSet, keep: Container[str] | None) -> None:
        self.file_set, self.keep = file_set, keep
        self.found: dict[str, str] = {}
        self.conflicts: dict[str, None] = {}
        self.unwanted: tuple[str, str] | None = None

    def add(self, grid: Grid, roles: Roles) -> None:
        for batch in grid.batches(roles):
            blank = [""] * len(batch.lines)
            titles, texts = batch.columns.get("title", blank), batch.columns.get("text", blank)
            for line, doc_id, title, text in zip(
                batch.lines, document_ids(batch), titles, texts, strict=True
            ):
                if doc_id and self.keep is not None and doc_id not in self.keep:
                    self.unwanted = self.unwanted or (grid.name, doc_id)
                else:
                    self._add(grid, line, doc_id, f"{title}\n{text}".strip() if title else text)

    def _add(self, grid: Grid, line: int, doc_id: str, text: str) -> None:
        if not text:
            self.file_set.skip(
                grid, line, f"document {doc_id[:60]} has no text" if doc_id else "there is no text"
            )
        elif not doc_id:
            self.file_set.skip(grid, line, "there is no document id")
        elif self.found.setdefault(doc_id, text) != text and self.found[doc_id].split() != text.split():
            self.conflicts[doc_id] = None
            self.file_set.skip(
                grid, line, f"document {doc_id[:60]} came earlier with another text; both are left out"
            )

    def texts(self) -> dict[str, str]:
        for doc_id in self.conflicts:
            del self.found[doc_id]
        if self.conflicts:
            self.file_set.note(
                f"Ids that are given to different texts are left out: {len(self.conflicts):,}, "
                f"such as {next(iter(self.conflicts))[:60]}. Give each document its own id to use them."
            )
        if not self.found and self.unwanted:
            name, doc_id = self.unwanted
            raise InputError(
                f"{name} holds none of the judged documents. Its ids look like “{doc_id[:60]}”: "
                "check that the judgments use the same."
            )
        if not self.found:
            raise self.file_set.nothing_found("documents")
        return self.found
