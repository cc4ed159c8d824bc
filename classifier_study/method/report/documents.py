"""What a report says of single documents: their margins, the disputes, and the list to recheck."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from classifier_study.method.results import Report
from evalsite.core.numerals import parse_number
from evalsite.core.writing.tables import BLOCK_ROWS, Table, Value

if TYPE_CHECKING:
    from classifier_study.method.design.collection import Collection
    from classifier_study.method.experiments.doubts import Doubts
    from classifier_study.method.experiments.rankings import Rankings

LONGEST_TEXT = 30_000
"""The characters of a document that a page or table gives. A spreadsheet's cell takes few more."""

Rows = Iterator[Sequence[Value]]


@dataclass(frozen=True)
class Opinion:
    assessor: str
    label: str | None
    """As given; None where the document was unjudged and counts as irrelevant."""
    relevant: bool
    margin: float
    """From the classifier that was trained on this assessor's labels, with this document held out."""


@dataclass(frozen=True)
class Dispute:
    doc_id: str
    text: str
    opinions: list[Opinion]
    """The authority's first."""


@dataclass(frozen=True)
class Doubted:
    """A stand-in's label on a document that the authority has not judged."""

    topic: str
    assessor: str
    doc_id: str
    label: str
    relevant: bool
    doubt: float
    """From -1 to 1. Above 0, the stand-in's own classifier would have given the other label."""
    text: str


@dataclass(frozen=True)
class Loaders:
    """Functions that load the documents and margins behind a report, each called only when it is needed."""

    rankings: Callable[[], Iterable[tuple[str, Rankings]]]
    """Gives each topic's name and margins in turn."""
    collection: Callable[[], Collection]
    doubts: Callable[[], Doubts | None]
    """None if the study made no list to recheck."""
    texts: Callable[[list[int], int], list[str]]
    """Gives the start of the documents at some places in `Collection.doc_ids`, up to a number of characters."""

    def excerpts(self, documents: list[int]) -> list[str]:
        """Fetch texts, with an ellipsis in place of whatever is past `LONGEST_TEXT`."""
        texts = self.texts(documents, LONGEST_TEXT + 1)
        return [text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…" for text in texts]


class Disputes:
    """A topic's disputed documents, as a list for a paginator: only the slice asked for is fetched."""

    def __init__(self, loaders: Loaders, topic: str, rankings: Rankings) -> None:
        self.loaders, self.topic, self.rankings = loaders, topic, rankings
        self.columns = rankings.disputed_columns()

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, part: slice) -> list[Dispute]:
        columns = self.columns[part]
        documents = self.rankings.documents[columns].tolist()
        given = self.loaders.collection().labels_given(self.topic, documents)
        names, labels, margins = self.rankings.by_assessor()
        disputes = []
        for column, document, text in zip(columns, documents, self.loaders.excerpts(documents), strict=True):
            opinions = [
                Opinion(name, given.get((document, name)), bool(label > 0), float(margin))
                for name, label, margin in zip(names, labels[:, column], margins[:, column], strict=True)
                if label
            ]
            disputes.append(Dispute(self.rankings.doc_ids[column], text, opinions))
        return disputes


class RecheckList:
    """The labels to recheck, in one topic or in all, as a list for a paginator."""

    def __init__(self, loaders: Loaders, topic: str = "") -> None:
        self.loaders, self.doubts = loaders, loaders.doubts()
        self.topics: list[str] = []
        if self.doubts:
            names, numbers = loaders.collection().topics, self.doubts.judgments[0]
            self.topics = [names[number] for number in sorted(set(numbers.tolist()))]
            if topic:
                self.doubts = self.doubts[numbers == (names.index(topic) if topic in names else -1)]

    def __len__(self) -> int:
        return len(self.doubts or ())

    def __getitem__(self, part: slice) -> list[Doubted]:
        if not self.doubts:
            return []
        collection, doubts = self.loaders.collection(), self.doubts[part]
        texts = self.loaders.excerpts(doubts.judgments[1].tolist())
        columns = doubts.judgments.T.tolist(), doubts.relevant.tolist(), doubts.doubts.tolist(), texts
        labels = []
        for (topic, document, assessor, label), relevant, doubt, text in zip(*columns, strict=True):
            names = collection.topics[topic], collection.assessors[assessor], collection.doc_ids[document]
            labels.append(Doubted(*names, collection.labels[label], relevant, doubt, text))
        return labels


def about_the_list(report: Report, labels: RecheckList) -> str:
    """Say whether the order of the list to recheck can be trusted, or why there is no list."""
    if labels.doubts is None or report.recheck is None:
        return "This study made no list to recheck. Run it again to get one."
    if report.settings.unjudged == "irrelevant":
        return "There is nothing to recheck: unjudged means irrelevant here, so the authority has labelled everything."
    if not labels.topics:
        return (
            "There is nothing to recheck: the authority has judged every document that a stand-in labelled."
        )
    if report.recheck.doubt_helps:
        return f"Start at the top. {report.recheck.finding}"
    return f"Doubt did not help on this data, so this order may be no better than chance. {report.recheck.finding}"


def _blocks(length: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK_ROWS) for start in range(0, length, BLOCK_ROWS))


def _label(label: str | None) -> Value:
    """Give a negative grade as a number, which a spreadsheet does not take for a formula."""
    grade = parse_number(label) if label and label.startswith("-") else None
    return label if grade is None else int(grade) if grade == int(grade) else grade


def recheck_table(loaders: Loaders) -> Table:
    def rows() -> Rows:
        labels = RecheckList(loaders)
        for block in _blocks(len(labels)):
            for each in labels[block]:
                yield each.topic, each.assessor, each.doc_id, _label(each.label), each.doubt, each.text

    return Table("recheck", ["topic", "assessor", "doc_id", "label", "doubt", "text"], rows())


def disputes_table(loaders: Loaders) -> Table:
    """Give a row for each document and each stand-in who disagrees with the authority on it."""

    def rows() -> Rows:
        for topic, rankings in loaders.rankings():
            disputes = Disputes(loaders, topic, rankings)
            for dispute in (each for block in _blocks(len(disputes)) for each in disputes[block]):
                authority, *stand_ins = dispute.opinions
                for each in stand_ins:
                    if each.relevant != authority.relevant:
                        theirs = each.assessor, _label(each.label), each.relevant, each.margin
                        authoritys = _label(authority.label), authority.margin
                        yield topic, dispute.doc_id, *theirs, *authoritys, dispute.text

    columns = [
        *("topic", "doc_id", "stand_in", "stand_in_label", "stand_in_relevant", "stand_in_margin"),
        *("authority_label", "authority_margin", "text"),
    ]
    return Table("disputes", columns, rows())


def margins_table(loaders: Loaders) -> Table:
    """Give every held-out margin. With the authority's labels, they reproduce max F1, AUC and depth."""

    def rows() -> Rows:
        for topic, each in loaders.rankings():
            for training, folds, margins in zip(each.trainings, each.folds, each.margins, strict=True):
                for doc_id, fold, margin in zip(each.doc_ids, folds.tolist(), margins.tolist(), strict=True):
                    if fold:
                        yield topic, training, doc_id, fold, margin

    return Table("margins", ["topic", "training", "doc_id", "fold", "margin"], rows())
