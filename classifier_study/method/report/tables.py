"""A study's results as tables to download."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from classifier_study.method.results import CONDITIONS, METRICS, Report, TopicResult
from evalsite.core.writing.tables import Table

if TYPE_CHECKING:
    from classifier_study.method.experiments.rankings import Rankings


def topics_table(results: Iterable[TopicResult]) -> Table:
    """A row a topic. Stand-ins are averaged, so these are the values that the t tests compare."""
    scores = [(condition, metric) for condition in CONDITIONS for metric in METRICS]
    simulated = ("stand_in", "actual", "mean", "median", "low", "high")
    columns = [
        *("topic", "stand_ins", "documents", "relevant", "all_relevant_f1", "stability"),
        *(f"{condition}_{metric}" for condition, metric in scores),
        *(f"simulated_{name}" for name in simulated),
    ]
    rows: Iterator[Sequence[Any]] = (
        [
            *(
                each.topic,
                len(each.pairs),
                each.documents,
                each.relevant,
                each.all_relevant_f1,
                each.stability,
            ),
            *(each.conditions.get(condition, {}).get(metric) for condition, metric in scores),
            *(getattr(each.simulated, name, None) for name in simulated),
        ]
        for each in results
    )
    return Table("topics", columns, rows)


def assessors_table(results: Iterable[TopicResult]) -> Table:
    """A row for each topic and stand-in: the points of figures 1, 2 and 6."""
    columns = [
        *("topic", "assessor", "documents", "relevant", "authority_relevant", "both_relevant", "prevalence"),
        *("authority_prevalence", "agreement_f1", "overlap", "kappa"),
        *(f"{condition}_{metric}" for condition in ("self", "cross") for metric in METRICS),
    ]
    rows: Iterator[Sequence[Any]] = (
        [
            *(each.topic, pair.stand_in, it.documents, it.relevant, it.authority_relevant, it.both_relevant),
            *(it.prevalence, it.authority_prevalence, it.f1, it.overlap, it.kappa),
            *(scores[metric] for scores in (pair.authority_scores, pair.scores) for metric in METRICS),
        ]
        for each in results
        for pair in each.pairs
        for it in [pair.agreement]
    )
    return Table("assessors", columns, rows)


def experiments_table(report: Report) -> Table:
    columns = [
        *("experiment", "section", "metric", "first", "second", "first_mean", "second_mean", "difference"),
        *("low", "high", "p", "test"),
    ]
    rows: Iterator[Sequence[Any]] = (
        [
            *(each.title, each.section, found.metric, found.first_name, found.second_name, found.first),
            *(found.second, found.difference, *(found.interval or (None, None)), found.p, found.test),
        ]
        for each in report.experiments
        for found in each.contrasts
    )
    return Table("experiments", columns, rows)


def curves_table(results: Iterable[TopicResult]) -> Table:
    rows: Iterator[Sequence[Any]] = (
        [each.topic, pair.stand_in, *point]
        for each in results
        for pair in each.pairs
        for point in zip(pair.curve.labels, pair.curve.authority, pair.curve.stand_in, strict=True)
    )
    return Table("learning-curves", ["topic", "assessor", "labels", "self_max_f1", "cross_max_f1"], rows)


def excluded_table(report: Report) -> Table:
    remarks = {"excluded": report.excluded, "failed": report.failed, "kept in part": report.reduced}
    rows = [(each.topic, fate, each.reason) for fate, topics in remarks.items() for each in topics]
    return Table("excluded", ["topic", "outcome", "reason"], rows)


def margins_table(rankings: Iterable[tuple[str, "Rankings"]]) -> Table:
    """Every held-out margin. With the authority's labels, it reproduces max F1, AUC and depth."""

    def rows() -> Iterator[Sequence[Any]]:
        for topic, each in rankings:
            for training, folds, margins in zip(each.trainings, each.folds, each.margins, strict=True):
                for doc_id, fold, margin in zip(each.doc_ids, folds.tolist(), margins.tolist(), strict=True):
                    if fold:
                        yield topic, training, doc_id, fold, margin

    return Table("margins", ["topic", "training", "doc_id", "fold", "margin"], rows())
