"""A study's documents: tables, JSON, TREC SGML, and text files named by id."""

import re
from collections.abc import Container, Iterator, MutableMapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from classifier_study.readers.columns import DIGEST, DOCUMENT_ROLES, NAMES, UNHEADED, assign_named, identified
from classifier_study.readers.grids import refuse_references, study_grids
from classifier_study.readers.labels import are_usual
from classifier_study.readers.rechecks import is_recheck_list
from classifier_study.readers.trec import trec_rows
from evalsite.core.errors import InputError
from evalsite.core.reading.delimited import find_delimiter
from evalsite.core.reading.file_set import File, FileSet, open_file_set
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.options import Progress, Question, ReadOptions, ReadReport, no_progress
from evalsite.core.reading.signatures import looks_like_qrels, looks_like_trec

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".xml")
_ID_THEN_TEXT = re.compile(r"[^\t ]{0,200}[^\s.):]\t")
_PROSE = re.compile(r"\s\S+\s\S+\s")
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
    into: MutableMapping[str, str] | None = None,
) -> tuple[MutableMapping[str, str], ReadReport]:
    """Read text by id, `into` a `TextFile` or a new dict. Files are streamed, and only ids in `keep` are held."""
    texts = {} if into is None else into
    with open_file_set(paths, options, progress) as file_set:
        documents = _Documents(file_set, texts, keep)
        for file in file_set.files():
            for grid in _tables(file_set, file):
                documents.add(grid)
        documents.finish()
        return texts, file_set.report


def _tables(file_set: FileSet, file: File) -> Iterator[Grid]:
    if file.suffix != ".txt" or not file_set.several:
        refuse_references(file)
    is_bare = file.syntax == "text" and not file_set.options.columns
    plain = partial(Grid, file.name, roles={"doc_id": [0], "text": [1]})
    if file.syntax != "json" and looks_like_trec(file.head):
        yield plain(trec_rows(file), format="TREC SGML")
    elif is_bare and looks_like_qrels(file.head):
        file_set.skip(file.name, "it looks like judgments (TREC qrels)")
    elif _is_one_document(file_set, file):
        yield plain(iter([(1, [file.stem, "".join(file.blocks())])]), format="Text files named by id")
    elif file.syntax == "markup":
        raise InputError(f"{file.name} is XML or HTML, but has no <DOC> and <DOCNO>. Save it as a table.")
    elif is_bare and _is_id_then_text(file):
        grid = plain(enumerate((line.split("\t", 1) for line in file.lines()), 1), format="Id, tab, text")
        file_set.found(grid.format, grid)
        yield grid
    else:
        yield from (grid for grid in study_grids(file_set, file, labels=False) if _has_texts(file_set, grid))


def _has_texts(file_set: FileSet, grid: Grid) -> bool:
    """Give a table's columns their roles. One with no texts is skipped if it is among others, or else asked about."""
    if file_set.several and is_recheck_list(grid):
        file_set.skip(grid.name, "it is a list to recheck, whose texts may be cut short")
        return False
    if not file_set.apply_choices(grid, DOCUMENT_ROLES):
        return False
    _assign_roles(file_set, grid)
    if grid.roles.keys() & {"text", "title"}:
        file_set.found(grid.format, grid)
        return True
    if not grid.sheet and not (file_set.several and grid.header):
        has_labels = NAMES.has("label", *grid.header) or NAMES.has("assessor", *grid.header)
        looks = " It looks like judgments." if has_labels else ""
        raise file_set.unsure(grid, f"it is not clear which column holds the text.{looks}", needs="text")
    file_set.skip(grid.name, "it has no column of text")
    return False


def _assign_roles(file_set: FileSet, grid: Grid) -> None:
    """Add to the roles that the user named. If those are the id and the text, no title is taken unasked."""
    given = file_set.options.columns.keys()
    filled = list(filter(grid.sample, islice(grid.free, 50)))
    if not (grid.header or given) and len(filled) == 2 and " " not in "".join(grid.sample(filled[0])):
        grid.roles = {"doc_id": filled[:1], "text": filled[1:]}
    if not given >= {"doc_id", "text"}:
        assign_named(file_set, grid, "title", "doc_id", "text")
    prose = [column for column in filled if column in grid.free and grid.mostly(_PROSE.search, column)]
    if prose and "title" in grid.roles and "text" not in grid.roles and not given:
        problem = f"{grid.titles(*prose)} could hold the text."
        raise file_set.unsure(grid, problem, needs="text", ignorable=prose)
    if not grid.roles or "doc_id" in grid.roles or given or grid.format != "Table":
        return
    first = int(grid.keys[0] in UNHEADED)
    if len(grid.header) == 2 and NAMES.has("topic", *grid.header):
        grid.roles = {}  # Descriptions of the topics.
    elif first in grid.free and grid.is_unique(first) and not are_usual(grid.sample(first)):
        grid.assign("doc_id", first)
        problem = f"no column is headed as the ids. {grid.titles(first)} could hold them."
        raise file_set.unsure(grid, problem, ignorable=[first])


def _head_lines(file: File) -> list[str]:
    return [line for line in file.head.split("\n", 50)[:50] if line.strip()]


def _has_header(file: File) -> bool:
    mark = find_delimiter(file.head, NAMES)
    rows = (line.split(mark, 50) for line in _head_lines(file)[:6] if mark)
    return any(NAMES.has("doc_id", *cells) and NAMES.has("text", *cells) for cells in rows)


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
        is_table = file.syntax == "workbook" or (file.syntax, file.unit) == ("json", "line")
        return file_set.several and file.suffix == ".txt" and not is_table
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
        self.unwanted: tuple[Grid, str] | None = None

    def add(self, grid: Grid) -> None:
        self.file_set.found(grid.format)
        for line, doc_id, title, text in identified(grid, "title", "text"):
            if doc_id and self.keep is not None and doc_id not in self.keep:
                self.unwanted = self.unwanted or (grid, doc_id)
            elif problem := self._add(grid, line, doc_id, f"{title}\n{text}".strip() if title else text):
                self.file_set.skip(grid.name, problem, line)

    def _add(self, grid: Grid, line: int, doc_id: str, text: str) -> str:
        """Keep a document, or return the reason not to."""
        if not doc_id:
            return "there is no document id" if text else "there is no text"
        if not text:
            return f"document {doc_id[:60]} has no text"
        if doc_id not in self.files:
            self.texts[doc_id], self.files[doc_id] = text, grid.file
        elif (earlier := self.texts[doc_id]) != text and earlier.split() != text.split():
            place = f"{grid.name}, {grid.unit} {line} (document {doc_id[:60]}, first in {self.files[doc_id]})"
            if self.files[doc_id] != grid.file and self.file_set.ask(place, TEXTS) == "first":
                return f"document {doc_id[:60]} came earlier with another text; that one is kept"
            self.conflicts[doc_id] = None
            return f"document {doc_id[:60]} came earlier with another text; both are left out"
        return ""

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
            grid, doc_id = self.unwanted
            if doc_id.startswith(DIGEST):
                raise self.file_set.unsure(grid, "no column is headed as the ids.", needs="doc_id")
            raise InputError(
                f"{grid.name} holds none of the judged documents. Its ids look like “{doc_id[:60]}”: "
                "check that the judgments use the same."
            )
        if not self.texts:
            raise self.file_set.nothing_found("documents")
