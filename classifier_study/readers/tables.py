"""Judgments from a table: a row for each judgment, or a row for each document and several columns of labels."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from classifier_study.method.design.judgments import CLASS_MARK, MOST_LABELS
from classifier_study.readers import qrels
from classifier_study.readers.columns import DOCUMENT_ROLES, NAMES, assign_named, identified
from classifier_study.readers.judgment_set import JudgmentSet
from classifier_study.readers.label_columns import assign_labels
from classifier_study.readers.labels import LABEL_CHARACTERS, are_usual, normalise_label
from classifier_study.readers.origins import FILES, ONLY_TOPIC, SHEETS, origins
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.options import Question, UnsureError

BLANK = Question(
    "blank",
    "Some assessors' cells are blank. Does a blank mean “no”, or that the document was not judged?",
    {"no": "No: the document is not relevant", "unjudged": "Not judged"},
)
_TOTALS = {"total", "totals", "sum"}
_MOST_COLUMNS = 1_000

Row = tuple[int, str, str, str, list[str]]
"""A line, its document, topic and assessor, and its labels."""


class JudgmentTable:
    """A table whose columns have their roles. It holds judgments if one of those is the label."""

    def __init__(self, file_set: FileSet, file: File, grid: Grid) -> None:
        self.file_set, self.file, self.grid = file_set, file, grid
        given = file_set.options.columns.keys()
        if not given >= {"label", "doc_id"}:
            assessor = ("assessor",) if self._names_assessors() else ()
            assign_named(file_set, grid, "topic", *assessor, "title", "doc_id", "text")
        could_be_rows = "assessor" in grid.roles and "doc_id" not in given and grid.is_unique("doc_id")
        if could_be_rows and grid.repeats("text"):
            problem = "the texts repeat and the ids do not, so these may be the ids of rows."
            raise file_set.unsure(grid, problem, ignorable=grid.roles["doc_id"])
        if len(grid.free) == 1:
            grid.assign("label", *NAMES.columns("label", grid.free))
        self.has_ids = bool(grid.roles.keys() & DOCUMENT_ROLES)
        self.columns = sorted(grid.roles.get("label") or grid.free)[:_MOST_COLUMNS]
        self.by_column = len(self.columns) > 1
        """Whether the headers of the columns of labels name assessors or topics."""
        self.rows: Iterable[Row] = self._read()
        if self.has_ids and "label" not in grid.roles:
            # Assessors who split the work may have no label near the top, so the whole table is weighed.
            self.rows = rows = list(self.rows)
            values = dict(zip(self.columns, zip(*(row[4] for row in rows), strict=True), strict=False))
            self.by_column = assign_labels(file_set, grid, [row[1:4] for row in rows], values)

    def _names_assessors(self) -> bool:
        """Tell whether the columns that are headed as assessors do not rather hold their labels, or texts' authors."""
        grid = self.grid
        named, ids = (NAMES.columns(role, grid.free) for role in ("assessor", "doc_id"))
        if len(named) == 1 and grid.keys[named[0]].startswith("user"):
            return grid.repeats(named[0], 0.5) or any(grid.repeats(column, 0) for column in ids)
        if len(named) == 1 and (grid.has_numbers(named[0]) or NAMES.has("label", *grid.header)):
            return True  # Assessors may be numbered.
        return not all(are_usual(grid.sample(column)) for column in named)

    def _read(self) -> Iterator[Row]:
        grid = self.grid
        normalise = lru_cache(maxsize=4096)(lambda cell: normalise_label(cell[: 2 * LABEL_CHARACTERS]))
        for line, doc_id, topic, assessor, *cells in identified(grid, "topic", "assessor", *self.columns):
            if doc_id.lower().rstrip(":") in _TOTALS and grid.format != qrels.FORMAT:
                self.file_set.skip(grid.name, "the total of the rows above", line)
            else:
                yield line, doc_id, topic, assessor, list(map(normalise, cells))

    def may_hold_labels(self) -> bool:
        """Tell whether a table in which no labels were found is more than notes or documents."""
        grid = self.grid
        if grid.roles.keys() & {"assessor", "label"} or NAMES.has("label", *grid.header):
            return True
        samples = (grid.sample(column) for column in self.columns if column)
        return not grid.roles.keys() & {"text", "title"} and any(map(are_usual, samples))

    def lacking(self) -> UnsureError:
        """Make the error for a table whose ids or labels were not found."""
        grid = self.grid
        if self.has_ids:
            looks = " It looks like documents." * ("text" in grid.roles and "assessor" not in grid.roles)
            return self.file_set.unsure(
                grid, f"it is not clear which column holds the labels.{looks}", needs="label"
            )
        grid.assign("doc_id", *[c for c, header in grid.free.items() if header.lower().endswith("id")][:1])
        problem = (
            "it is not clear which column holds the document ids. If none does, add one of ids or of texts."
        )
        return self.file_set.unsure(grid, problem, needs="doc_id")

    def add_to(self, judgments: JudgmentSet) -> None:
        """Add each label. A column's header names its assessor or, where those are known already, its topic."""
        file_set, grid = self.file_set, self.grid
        as_told = file_set.has_answered(FILES, "assessors") or file_set.has_answered(SHEETS, "assessors")
        is_known = as_told or "assessor" in grid.roles
        headed = "" if not self.by_column else "topic" if is_known else "assessor"
        file_set.found(f"Table with a column for each {headed}" if headed else grid.format, grid)
        topic, assessor = origins(file_set, self.file, grid, headed)
        # One assessor's own table may have a mark such as x, or nothing.
        has_marks = not is_known and grid.format == "Table" and len(set(grid.sample("label"))) < 2
        names, blank = self._names(), self._blank() if headed or has_marks else ""
        seen = {place: {""} for place in names}
        for line, doc_id, own_topic, own_assessor, labels in self.rows:
            where = own_topic if "topic" in grid.roles else topic
            who = own_assessor if "assessor" in grid.roles else assessor
            for place, name in names.items():
                if (label := labels[place] or blank) not in seen[place]:
                    self._count(seen[place], place, label)
                if not headed:
                    judgments.add(grid, line, where, doc_id, who, label)
                elif label and headed == "topic":
                    own = name if where == ONLY_TOPIC else f"{where} {name}"
                    judgments.add(grid, line, own, doc_id, who, label)
                elif label:
                    judgments.claim(grid, where, name)
                    judgments.add(grid, line, where, doc_id, name, label)

    def _count(self, classes: set[str], place: int, label: str) -> None:
        """Add a label's classes to its column's, and refuse a column that has too many to be labels."""
        classes.update(label.split(CLASS_MARK))
        if len(classes) > MOST_LABELS + 1:
            self.grid.roles["label"].remove(column := self.columns[place])
            problem = f"{self.grid.titles(column)} has over {MOST_LABELS} different values as labels."
            raise self.file_set.unsure(self.grid, problem, needs="label", ignorable=[column])

    def _names(self) -> dict[int, str]:
        """Return the header of each column of labels, by its place in a row's labels."""
        headers = dict(enumerate(" ".join(header.split()) for header in self.grid.header))
        labels = ((at, c) for at, c in enumerate(self.columns) if c in self.grid.roles["label"])
        names = {place: headers.get(column) or f"Column {column + 1}" for place, column in labels}
        [(name, count)] = Counter(map(str.casefold, names.values())).most_common(1)
        if count > 1:
            raise self.file_set.unsure(self.grid, f"two columns are headed “{name}”. Give each its own name.")
        return names

    def _blank(self) -> str:
        """Return the label for a blank, if any. A 0 beside 1 and 2 would settle their direction, so it is not added."""
        self.rows = list(self.rows)
        labels = {row[4][place] for place in self._names() for row in self.rows if row[1]}
        if "" not in labels or self.file_set.ask(self.grid.name, BLANK) != "no":
            return ""
        return "0" if all(map(is_number, labels - {""})) and ("0" in labels or labels == {"", "1"}) else "no"
