"""The judgments of an upload as they are found: repeats collapsed, conflicts set aside, limits held."""

from collections import Counter

from classifier_study.method.design.judgments import MOST_CROWD, Judgment, Recheck
from classifier_study.readers.labels import LABEL_CHARACTERS
from classifier_study.readers.origins import FILES, ONLY_TOPIC
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.options import Question


class _Spellings(dict[str, str]):
    """Maps names that differ only in case or spacing to the spelling that came first."""

    def __init__(self, file_set: FileSet, what: str) -> None:
        self.file_set, self.what = file_set, what
        self.first: dict[str, str] = {}

    def __missing__(self, name: str) -> str:
        self[name] = self.first.setdefault(" ".join(name.casefold().split()), name)
        if self[name] != name:
            self.file_set.note(
                f"The {self.what} “{name[:60]}” is read as “{self[name][:60]}”.", once=self.what
            )
        return self[name]


class JudgmentSet:
    def __init__(self, file_set: FileSet) -> None:
        self.file_set = file_set
        self._first_files: dict[tuple[str, str], str] = {}
        self._labels: dict[tuple[str, str, str], str] = {}
        self._conflicts: dict[tuple[str, str, str], None] = {}
        self._topics, self._assessors = _Spellings(file_set, "topic"), _Spellings(file_set, "assessor")
        self._documents: dict[str, dict[str, str]] = {}
        self.rechecks: list[Recheck] = []
        self._repeats, self._first_conflict = 0, ""

    def claim(self, grid: Grid, topic: str, assessor: str) -> None:
        """Note that a file holds an assessor's labels for a topic. If another did too, ask what the files are."""
        if self._first_files.setdefault((topic, assessor), grid.file) != grid.file:
            self.file_set.ask(grid.file, FILES)

    def add(self, grid: Grid, line: int, topic: str, doc_id: str, assessor: str, label: str) -> None:
        if not (topic and doc_id and assessor and label):
            parts = {"document id": doc_id, "label": label, "topic": topic, "assessor": assessor}
            self.file_set.skip(grid.name, f"there is no {min(parts, key=parts.__getitem__)}", line)
            return
        if len(label) > LABEL_CHARACTERS:
            raise grid.error(
                line, f"a label can have {LABEL_CHARACTERS} characters at most. Check its column."
            )
        if label[0] in "[{" and label[-1] in "]}":
            raise grid.error(line, f"the label {label[:40]} is a list or a record. Give each label a cell.")
        topic, assessor = self._topics[topic], self._assessors[assessor]
        if topic == ONLY_TOPIC:
            self.claim(grid, topic, assessor)
        documents = self._documents.setdefault(topic, {})
        key = (topic, documents.setdefault(doc_id, doc_id), assessor)
        if len(documents) > limits.TOPIC_DOCUMENTS:
            raise grid.error(
                line, f"a topic can have {limits.TOPIC_DOCUMENTS:,} documents at most. Take a sample."
            )
        if len(self._documents) > limits.TOPICS:
            raise grid.error(line, f"a study can have {limits.TOPICS:,} topics at most. Leave some out.")
        if len(self._assessors.first) > MOST_CROWD:
            raise grid.error(line, f"a study can have {MOST_CROWD:,} assessors at most. Check their column.")
        self._repeats += key in self._labels
        if (earlier := self._labels.setdefault(key, label)) != label:
            self._conflicts[key] = None
            reason = f"{assessor} gave document {doc_id} both {earlier} and {label} in topic {topic}"
            self._first_conflict = self._first_conflict or str(grid.error(line, reason[:300]))
            self.file_set.skip(grid.name, f"{reason[:300]}; both are left out", line)

    def judgments(self) -> list[Judgment]:
        if self._conflicts:
            self._report_conflicts()
        if not self._labels and not self.rechecks:
            raise self.file_set.nothing_found("judgments")
        kept = (Judgment(*key, label) for key, label in self._labels.items() if key not in self._conflicts)
        return [*kept, *self.rechecks]

    def _report_conflicts(self) -> None:
        count = len(self._conflicts)
        if self._repeats > max(10, len(self._labels) / 10):
            text = (
                f"Many judgments are repeated, and {count:,} of {len(self._labels):,} conflict. If a column tells "
                "the topics or the assessors apart, say which. If not, may the conflicting ones be left out?"
            )
            question = Question("conflicts", text, {"leave-out": "Leave them out"})
            self.file_set.ask(self._first_conflict, question)
        if count == len(self._labels):
            raise InputError(
                f"{self._first_conflict}, and every other label conflicts too. Keep one label for each."
            )
        by_assessor = Counter(assessor for _, _, assessor in self._conflicts)
        counts = ", ".join(f"{assessor} {number:,}" for assessor, number in by_assessor.most_common(5))
        self.file_set.note(
            f"Where an assessor gave one document conflicting labels, it counts as not judged by them: "
            f"{counts}. The skipped rows list each one."
        )
