"""Reading a finished study: its tables, figures and disputed documents."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from classifier_study.method.report.outcome import Outcome
from classifier_study.method.results import Dispute, TopicResult
from classifier_study.models import Study, TopicRun
from classifier_study.services import datasets

if TYPE_CHECKING:
    from classifier_study.method.experiments.rankings import Rankings


def results(study: Study) -> list[TopicResult]:
    return [run.result for run in study.runs.defer("rankings")]


def outcome(study: Study) -> Outcome:
    def rankings() -> Iterator[tuple[str, "Rankings"]]:
        for run in study.runs.iterator(chunk_size=10):
            yield run.result.topic, _rankings(run)

    return Outcome(study.report, results(study), rankings)


def figure(study: Study, key: str, format: str) -> bytes:
    if format == "svg":
        return bytes(study.figures.get(key=key).svg)
    return outcome(study).figure(key, format)


def _rankings(run: TopicRun) -> "Rankings":
    from classifier_study.method import storage
    from classifier_study.method.experiments import rankings

    return storage.unpack(bytes(run.rankings), rankings.Rankings)


class Disputes:
    """A topic's disputed documents, as a list for a paginator: only the slice asked for is fetched."""

    def __init__(self, run: TopicRun) -> None:
        from classifier_study.method.experiments.disputes import disputed_columns

        self.run, self.rankings = run, _rankings(run)
        self.columns = disputed_columns(self.rankings)

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, part: slice) -> list[Dispute]:
        from classifier_study.method.experiments.disputes import describe_disputes

        dataset, columns = self.run.study.dataset, self.columns[part]
        texts = datasets.texts(dataset, self.rankings.documents[columns].tolist())
        collection = datasets.load_collection(dataset)
        return describe_disputes(collection, self.run.result.topic, self.rankings, columns, texts)
