"""A study's documents: tables, JSON, TREC SGML, and text files named by id."""

import re
from collections.abc import Container, Iterator, MutableMapping, Sequence
from pathlib import Path

from classifier_study.readers.columns import (
    DIGEST,
    DOCUMENT_ROLES,
    NAMES,
    document_ids,
    is_unheaded,
    named_roles,
)
from classifier_study.readers.grids import refuse_references, role_names, study_grids
from classifier_study.readers.labels import are_usual
from classifier_study.readers.rechecks import is_recheck_list
from classifier_study.readers.trec import trec_grid
from evalsite.core.errors import InputError
from evalsite.core.reading.delimited import find_delimiter
from evalsite.core.reading.file_set import File, FileSet, open_file_set
from evalsite.core.reading.grid import Grid, Roles
from evalsite.core.reading.options import Progress, Question, ReadOptions, ReadReport, no_progress
from evalsite.core.reading.signatures import looks_like_qrels, looks_like_trec

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".xml")
_ID_THEN_TEXT = re.compile(r"[^\t ]{0,200}[^\s.):]\t")
_PLAIN = {"doc_id": 0, "text": 1}
TEXTS = Question(
    "texts",
    "The files give one id different texts. If these are the same documents, give just one file as the documents, "
    "or take each text from the first file. If they are not, the ids cannot be trusted: leave that column out.",
    {"first": "Take each text from the first file that has it", "leave-out": "Leave those documents out"},
)


def read_documents(
    paths: Sequence[Path],
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
    keep: Container[str] | None = None,
) -> tuple[dict[str, str], ReadReport]:
    """Read text by id. Files are streamed, so with `keep` memory holds only the documents named in it."""
    texts: dict[str, str] = {}
    return texts, read_documents_into(texts, paths, options, progress, keep)


def read_documents_into(
    texts: MutableMapping[str, str],
    paths: Sequence[Path],
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
    keep: Container[str] | None = None,
) -> ReadReport:
    """Read text by id into a mapping, such as a `TextFile`."""
    with open_file_set(paths, options, progress) as file_set:
        documents = _Documents(file_set, texts, keep)
        for file in file_set.files():
            for grid, roles in _tables(file_set, file):
                documents.add(grid, roles)
        documents.finish()
        return file_set.report


def _tables(file_set: FileSet, file: File) -> Iterator[tuple[Grid, Roles]]:
    if file.suffix != ".txt" or not file_set.several:
        refuse_references(file)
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
    for grid, format in study_grids(file_set, file, labels=False):
        if file_set.several and is_recheck_list(grid):
            file_set.skip_file(grid.name, "it is a list to recheck, whose texts may be cut short")
            continue
        if file_set.passes_over(grid):
            continue
        roles = _roles(file_set, grid, format)
        if roles.keys() & {"text", "title"}:
            file_set.found(format)
            file_set.preview(grid, roles)
            yield grid, roles
        elif grid.sheet or (file_set.several and grid.header):
            file_set.skip_file(grid.name, "it has no column of text")
        else:
            labelled = any(NAMES.find(grid.header, role) is not None for role in ("label", "assessor"))
            looks = " It looks like judgments." if labelled else ""
            raise file_set.unsure(
                grid, roles, f"it is not clear which column holds the text.{looks}", needs="text"
            )


def _roles(file_set: FileSet, grid: Grid, format: str) -> Roles:
    """Take the columns that the user named, and the rest by their names. A named text takes no title unasked."""
    given, ignored = file_set.given_roles(grid, DOCUMENT_ROLES), file_set.ignored(grid)
    if not grid.header and not given:
        filled = [column for column in range(min(grid.breadth, 50)) if grid.sample(column)]
        is_plain = len(filled) == 2 and not any(" " in cell for cell in grid.sample(filled[0]))
        return dict(zip(_PLAIN, filled, strict=True)) if is_plain else {}
    wanted = DOCUMENT_ROLES.keys() - ({"title"} if given.keys() >= _PLAIN.keys() else set())
    roles = named_roles(file_set, grid, role_names(grid, format), wanted, given, ignored)
    if "doc_id" in roles or given or format != "Table":
        return roles
    if len(grid.header) == 2 and NAMES.find(grid.header, "topic") is not None:
        return {}  # Descriptions of the topics.
    first = next((column for column, header in enumerate(grid.header) if not is_unheaded(header)), 0)
    is_free = roles and first not in {*ignored, *roles.values()}
    if is_free and len(set(grid.sample(first))) == len(grid.top) and not are_usual(grid.sample(first)):
        problem = f"no column is headed as the ids. {grid.title(first)} could hold them."
        raise file_set.unsure(grid, {**roles, "doc_id": first}, problem, ignorable=[first])
    return roles


def _head_lines(file: File) -> list[str]:
    return [line for line in file.head.split("\n", 50)[:50] if line.strip()]


def _has_header(file: File) -> bool:
    mark = find_delimiter(file.head, NAMES)
    rows = (line.split(mark, 50) for line in _head_lines(file)[:6] if mark)
    return any(all(NAMES.find(cells, role) is not None for role in _PLAIN) for cells in rows)


def _is_id_then_text(file: File) -> bool:
    """Tell whether each line is an id, a tab and a text. A header, a third column or quoting makes it a table."""
    lines = _head_lines(file)
    lines = lines[:-1] or lines  # The head may end within its last line.
    return all(map(_ID_THEN_TEXT.match, lines)) and not (
        any(cell in NAMES for cell in lines[0].split("\t", 1))
        or all(line.rstrip().count("\t") > 1 for line in lines)
        or all('\t"' in line for line in _head_lines(file))
        or any('""' in line or line.startswith('"') for line in _head_lines(file))
        or _has_header(file)
    )


def _is_one_document(file_set: FileSet, file: File) -> bool:
    """Tell whether a file is one text: it has no table's extension or header, and its lines start with no ids.

    Among several files an id ends at a tab. A lone file is far likelier to be a collection, so any separator does.
    """
    if file.syntax != "text":
        return file.syntax in ("json", "markup") and file_set.several and file.suffix == ".txt"
    lines = _head_lines(file)
    if file_set.several:
        has_ids = len(lines) > 1 and all(map(_ID_THEN_TEXT.match, lines[: max(2, len(lines) - 1)]))
    else:
        mark = find_delimiter(file.head, NAMES)
        has_ids = mark == "\t" or bool(mark and " " not in lines[len(lines) // 2].split(mark)[0].strip())
    return not (file.suffix in _TABLE_SUFFIXES or file_set.options.columns or has_ids or _has_header(file))


class _Documents:
    """The documents of an upload as they are found."""

    def __init__(
        self, file_set: FileSet, texts: MutableMapping[str, str], keep: Container[str] | None
    ) -> None:
        self.file_set, self.texts, self.keep = file_set, texts, keep
        self.files: dict[str, str] = {}
        """The file that each id was first in."""
        self.conflicts: dict[str, None] = {}
        self.unwanted: tuple[Grid, Roles, str] | None = None

    def add(self, grid: Grid, roles: Roles) -> None:
        for batch in grid.batches(roles):
            blank = [""] * len(batch.lines)
            titles, texts = batch.columns.get("title", blank), batch.columns.get("text", blank)
            for line, doc_id, title, text in zip(
                batch.lines, document_ids(batch), titles, texts, strict=True
            ):
                if doc_id and self.keep is not None and doc_id not in self.keep:
                    self.unwanted = self.unwanted or (grid, roles, doc_id)
                else:
                    self._add(grid, line, doc_id, f"{title}\n{text}".strip() if title else text)

    def _add(self, grid: Grid, line: int, doc_id: str, text: str) -> None:
        if not text:
            self.file_set.skip(
                grid, line, f"document {doc_id[:60]} has no text" if doc_id else "there is no text"
            )
        elif not doc_id:
            self.file_set.skip(grid, line, "there is no document id")
        elif doc_id not in self.files:
            self.texts[doc_id], self.files[doc_id] = text, grid.file
        elif (earlier := self.texts[doc_id]) != text and earlier.split() != text.split():
            place = f"{grid.name}, {grid.unit} {line} (document {doc_id[:60]}, first in {self.files[doc_id]})"
            is_kept = self.files[doc_id] != grid.file and self.file_set.ask(place, TEXTS) == "first"
            outcome = "that one is kept" if is_kept else "both are left out"
            self.file_set.skip(
                grid, line, f"document {doc_id[:60]} came earlier with another text; {outcome}"
            )
            if not is_kept:
                self.conflicts[doc_id] = None

    def finish(self) -> None:
        """Remove the ids that have two texts, and refuse an upload that gave no document."""
        for doc_id in self.conflicts:
            del self.texts[doc_id]
        if self.conflicts:
            self.file_set.note(
                f"Ids that are given to different texts are left out: {len(self.conflicts):,}, "
                f"such as {next(iter(self.conflicts))[:60]}. Give each document its own id to use them."
            )
        if not self.texts and self.unwanted:
            grid, roles, doc_id = self.unwanted
            if doc_id.startswith(DIGEST):
                raise self.file_set.unsure(grid, roles, "no column is headed as the ids.", needs="doc_id")
            raise InputError(
                f"{grid.name} holds none of the judged documents. Its ids look like “{doc_id[:60]}”: "
                "check that the judgments use the same."
            )
        if not self.texts:
            raise self.file_set.nothing_found("documents")
