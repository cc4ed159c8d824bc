"""Judgments from a table: a row for each judgment, or a row for each document and several columns of labels."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from classifier_study.method.design.judgments import CLASS_MARK, MOST_LABELS
from classifier_study.readers.columns import (
    DOCUMENT_ROLES,
    JUDGMENT_ROLES,
    NAMES,
    REPEATABLE_ROLES,
    document_ids,
    has_names,
    headers,
    named_roles,
)
from classifier_study.readers.grids import role_names
from classifier_study.readers.judgment_set import JudgmentSet
from classifier_study.readers.label_columns import Counts, is_constant, possible_labels, unlike_the_rest
from classifier_study.readers.labels import LABEL_CHARACTERS, are_usual, normalise_label
from classifier_study.readers.mturk import FORMAT as MTURK
from classifier_study.readers.mturk import answer_columns
from classifier_study.readers.origins import ONLY_TOPIC
from classifier_study.readers.rayyan import add_rayyan, decisions_column
from classifier_study.readers.records import TOOLS
from evalsite.core.numerals import is_number
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Batch, Grid
from evalsite.core.reading.options import Question, UnsureError

BLANK = Question(
    "blank",
    "Some assessors' cells are blank. Does a blank mean “no”, or that the document was not judged?",
    {"no": "No: the document is not relevant", "unjudged": "Not judged"},
)
SHEETS = Question(
    "sheets",
    "The sheets name neither topics nor assessors. Is each sheet an assessor, or a topic?",
    {"assessors": "Each sheet is an assessor", "topics": "Each sheet is a topic"},
)
_TOTALS = {"total", "totals", "sum"}
_MOST_COLUMNS = 1_000


class JudgmentTable:
    """A table and its columns' roles. `labels` is empty if it holds no judgments."""

    def __init__(self, file_set: FileSet, file: File, grid: Grid, format: str) -> None:
        self.file_set, self.file, self.grid, self.format = file_set, file, grid, format
        given = file_set.given_columns(grid, JUDGMENT_ROLES, REPEATABLE_ROLES)
        self.labels = sorted(given.pop("label", []))
        self.roles = {role: column for role, [column] in given.items()}
        self.by_column = len(self.labels) > 1
        """Whether the headers of the columns of labels name assessors or topics."""
        taken = {*file_set.ignored(grid), *self.labels}
        if not (self.labels and "doc_id" in given):
            wanted = {"topic", *DOCUMENT_ROLES} | (set() if self._has_a_column_each() else {"assessor"})
            self.roles = named_roles(file_set, grid, role_names(grid, format), wanted, self.roles, taken)
        notes = decisions_column(grid)
        if notes is not None and self.labels in ([], [notes]):
            self.format, self.labels = "Rayyan", [notes]
        taken |= set(self.roles.values())
        every = answer_columns(grid) if format == MTURK else range(min(len(grid.header), _MOST_COLUMNS))
        spare = [column for column in every if column not in taken]
        if format == MTURK and not self.labels and len(spare) == 1:
            self.labels = spare
        self._batches: Iterable[Batch] = self._read(self.labels or spare)
        if not self.labels and self.roles.keys() & DOCUMENT_ROLES:
            self._find_labels(spare)

    def _has_a_column_each(self) -> bool:
        """Tell whether columns headed as assessors hold labels: several such, or one where no document repeats."""
        named, ids, labels = (NAMES.columns(self.grid.header, it) for it in ("assessor", "doc_id", "label"))
        repeats = ids and len(set(self.grid.sample(ids[0]))) < len(self.grid.sample(ids[0]))
        is_long = len(named) == 1 and (self.labels or labels or repeats)
        return not is_long and all(are_usual(self.grid.sample(column)) for column in named)

    def _read(self, columns: list[int]) -> Iterator[Batch]:
        """Yield the ids, topics, assessors and some columns as labels. Texts are not kept."""
        normalise = lru_cache(maxsize=4096)(normalise_label)
        ids = ["doc_id"] if "doc_id" in self.roles else ["title", "text"]
        roles = {role: self.roles[role] for role in ("topic", "assessor", *ids) if role in self.roles}
        for batch in self.grid.batches(roles | {str(column): column for column in columns}):
            kept = {role: batch.columns[role] for role in roles.keys() - ids}
            labels = {
                str(column): [normalise(cell[: 2 * LABEL_CHARACTERS]) for cell in batch.columns[str(column)]]
                for column in columns
            }
            batch = Batch(batch.lines, {**kept, **labels, "doc_id": document_ids(batch)})
            ids_found = enumerate(batch.columns["doc_id"])
            totals = {position for position, doc_id in ids_found if doc_id.lower().rstrip(":") in _TOTALS}
            for position in totals:
                self.file_set.skip(self.grid, batch.lines[position], "the total of the rows above")
            yield batch.without(totals)

    def _find_labels(self, spare: list[int]) -> None:
        named = NAMES.columns(self.grid.header, "label", set(range(len(self.grid.header))) - set(spare))
        if len(named) == 1 and (spare == named or self.format in TOOLS):
            self.labels, self._batches = named, self._read(named)
            return
        # Assessors who split the work may have no label near the top, so the whole table is weighed.
        self._batches = list(self._batches)
        counts = {column: Counter(filter(None, self._column(str(column)))) for column in spare}
        rows, named = len(self._column("doc_id")), [column for column in named if counts[column]]
        self.labels = possible_labels(self.grid.header, counts, named)
        if "assessor" in self.roles or (named and self.file_set.several):
            # The assessor is known, so a row has one label. A column that never varies is no rival to it.
            self.labels = [
                c for c in self.labels if c in named or not named or not is_constant(counts[c], rows)
            ]
            self._ask_about_rivals(named)
        elif self.labels and (len(self.labels) > 1 or not named):
            self.by_column = True
            self._ask_about_assessors({column: counts[column] for column in self.labels}, rows)
        if self.labels:
            self._ask_about_unused(counts)

    def _ask_about_rivals(self, named: list[int]) -> None:
        """Ask which column is the label, unless just one could be and its header says so."""
        found = headers(self.grid, self.labels)
        # MTurk's and Label Studio's CSV head their labels with the question's name.
        is_export = self.format == MTURK or has_names(self.grid, "annotationid", "leadtime")
        if len(self.labels) > 1:
            first, *rest = sorted(self.labels, key=lambda column: column not in named)
            raise self._unsure([first], rest, f"{found} could each be the label. Choose one, or several.")
        if self.labels and not named and not is_export:
            raise self._unsure(self.labels, [], f"no column is headed as labels. {found} could hold them.")

    def _ask_about_assessors(self, counts: Counts, rows: int) -> None:
        """Ask about any column of a wide table that is unlike the rest, or is alone and has no usual labels."""
        alone = [column for column, labels in counts.items() if not are_usual(labels)]
        if odd := unlike_the_rest(self.grid.header, counts, rows) if len(counts) > 1 else alone:
            rest = [column for column in counts if column not in odd]
            problem = f"{headers(self.grid, odd)} may or may not hold an assessor's labels."
            raise self._unsure(rest or odd, odd if rest else [], problem)

    def _column(self, name: str) -> list[str]:
        return [cell for batch in self._batches for cell in batch.columns[name]]

    def _ask_about_unused(self, counts: Counts) -> None:
        """Ask about an unused column that groups the rows and tells a document's apart, as "model" would."""
        known = ["doc_id", *self.roles.keys() & {"topic", "assessor"}]
        keys = list(zip(*map(self._column, known), strict=True))
        for column in sorted(counts.keys() - self.labels) if len(set(keys)) < len(keys) else []:
            splits = len(set(zip(keys, self._column(str(column)), strict=True))) == len(keys)
            if splits and 1 < len(counts[column]) <= len(keys) / 2:
                role = "topic" if "assessor" in self.roles else "assessor"
                problem = f"{self.grid.title(column)} tells a document's rows apart. Is it the {role}?"
                self.roles[role] = column
                raise self._unsure(self.labels, [column], problem)

    def _unsure(self, labels: list[int], odd: list[int], problem: str, needs: str = "") -> UnsureError:
        roles: dict[str, int | list[int]] = {**self.roles, "label": labels}
        return self.file_set.unsure(self.grid, roles, problem, needs=needs, ignorable=odd)

    def lacking(self) -> UnsureError:
        """Make the error for a table whose ids or labels were not found."""
        if not self.roles.keys() & DOCUMENT_ROLES:
            problem = "it is not clear which column holds the document ids."
            return self._unsure(self.labels, [], problem, "doc_id")
        looks = " It looks like documents." if "text" in self.roles and "assessor" not in self.roles else ""
        return self._unsure([], [], f"it is not clear which column holds the labels.{looks}", "label")

    def add_to(self, judgments: JudgmentSet) -> None:
        if not self.roles.keys() & DOCUMENT_ROLES:
            raise self.lacking()
        self.file_set.preview(self.grid, {**self.roles, "label": self.labels})
        self._batches = self._with_few_labels(self._batches)
        if self.format == "Rayyan":
            topic = self.grid.sheet or judgments.origins.topic(self.file, names_assessors=True)
            ids = {role: self.roles[role] for role in DOCUMENT_ROLES if role in self.roles}
            add_rayyan(self.file_set, self.grid, {**ids, "label": self.labels[0]}, topic, judgments)
        elif self.by_column:
            self._add_by_column(judgments)
        else:
            self.file_set.found(self.format)
            self._add_long(judgments)

    def _with_few_labels(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Pass the rows on, until a column turns out to have too many different values to be labels."""
        seen: dict[int, set[str]] = {column: set() for column in self.labels}
        for batch in batches:
            for column, classes in seen.items():
                classes.update(*(label.split(CLASS_MARK) for label in set(batch.columns[str(column)])))
                if len(classes - {""}) > MOST_LABELS:
                    problem = f"{self.grid.title(column)} has over {MOST_LABELS} different values as labels."
                    raise self._unsure([it for it in self.labels if it != column], [column], problem, "label")
            yield batch

    def _add_long(self, judgments: JudgmentSet) -> None:
        named = "assessor" in self.roles
        defaults = {
            "topic": judgments.origins.topic(self.file, names_assessors=named),
            "assessor": "" if named else judgments.origins.assessor(self.file),
        }
        # Among several files, each is an assessor.
        open_roles = ["topic"] if self.file_set.several else ["topic", "assessor"]
        unnamed = [role for role in open_roles if role not in self.roles]
        if self.grid.sheet and unnamed:
            role = self.file_set.ask(self.grid.file, SHEETS).removesuffix("s") if unnamed[1:] else unnamed[0]
            defaults[role] = self.grid.sheet
        for lines, columns in self._batches:
            topics, assessors = (columns.get(role) or [name] * len(lines) for role, name in defaults.items())
            for row in zip(
                lines, topics, columns["doc_id"], assessors, columns[str(self.labels[0])], strict=True
            ):
                judgments.add(self.grid, *row)

    def _add_by_column(self, judgments: JudgmentSet) -> None:
        """Add each column of labels as an assessor's or, where the assessors are known already, as a topic's."""
        names, origins = self._names(), judgments.origins
        owner = origins.assessor(self.file) if origins.files_are_assessors(self.file) else ""
        as_topics = bool(owner) or "assessor" in self.roles
        self.file_set.found(f"Table with a column for each {'topic' if as_topics else 'assessor'}")
        default = self.grid.sheet or origins.topic(self.file, names_assessors=True)
        self._batches = list(self._batches)
        no = self._word_for_no()
        for lines, columns in self._batches:
            topics, assessors = columns.get("topic") or [default] * len(lines), columns.get("assessor")
            for row, (line, topic, doc_id) in enumerate(zip(lines, topics, columns["doc_id"], strict=True)):
                if not doc_id:
                    self.file_set.skip(self.grid, line, "there is no document id")
                    continue
                for column, name in names.items():
                    label = columns[str(column)][row]
                    if not label and self.file_set.ask(self.grid.name, BLANK) == "no":
                        label = no
                    if label and as_topics:
                        own = topic if len(names) == 1 else name if topic == ONLY_TOPIC else f"{topic} {name}"
                        judgments.add(
                            self.grid, line, own, doc_id, assessors[row] if assessors else owner, label
                        )
                    elif label:
                        origins.claim(self.grid.file, topic, name)
                        judgments.add(self.grid, line, topic, doc_id, name, label)

    def _names(self) -> dict[int, str]:
        header = self.grid.header + [""] * self.grid.breadth
        names = {column: " ".join(header[column].split()) or f"Column {column + 1}" for column in self.labels}
        [(name, count)] = Counter(map(str.casefold, names.values())).most_common(1)
        if count > 1:
            raise self._unsure(self.labels, [], f"two columns are headed “{name}”. Give each its own name.")
        return names

    def _word_for_no(self) -> str:
        """Return the label for a blank. A 0 beside 1 and 2 would settle which way they run, so it is not added."""
        labels = {label for column in self.labels for label in self._column(str(column)) if label}
        return "0" if all(map(is_number, labels)) and ("0" in labels or labels == {"1"}) else "no"

    def may_hold_labels(self) -> bool:
        """Tell whether a table in which no labels were found is more than notes or documents."""
        if "assessor" in self.roles or NAMES.columns(self.grid.header, "label"):
            return True
        samples = map(self.grid.sample, range(1, min(self.grid.breadth, _MOST_COLUMNS)))
        return not self.roles.keys() & {"text", "title"} and any(map(are_usual, samples))
