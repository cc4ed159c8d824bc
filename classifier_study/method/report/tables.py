"""A study's results as tables to download."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from classifier_study.method.cost import Cost, RecheckCost
from classifier_study.method.results import CONDITIONS, METRICS, RECHECK_SHARES, Report, TopicResult
from evalsite.core.writing.tables import Table


def topics_table(results: list[TopicResult]) -> Table:
    """Give a row a topic. Stand-ins are averaged, so these are the values that the t tests compare."""
    scores = list(product(CONDITIONS, METRICS))
    varied = list(product(("self", "cross"), METRICS)) if any(each.variant for each in results) else []
    simulated = ("stand_in", "actual", "mean", "median", "low", "high")
    columns = [
        *("topic", "stand_ins", "documents", "relevant", "all_relevant_f1", "stability"),
        *(f"{condition}_{metric}" for condition, metric in scores),
        *(f"simulated_{name}" for name in simulated),
        *(f"variant_{condition}_{metric}" for condition, metric in varied),
    ]
    rows: Iterator[Sequence[Any]] = (
        [
            *(each.topic, len(each.pairs), each.documents, each.relevant),
            *(each.all_relevant_f1, each.stability),
            *(each.conditions.get(condition, {}).get(metric) for condition, metric in scores),
            *(getattr(each.simulated, name, None) for name in simulated),
            *(each.variant and each.variant.conditions[condition][metric] for condition, metric in varied),
        ]
        for each in results
    )
    return Table("topics", columns, rows)


def assessors_table(results: Iterable[TopicResult]) -> Table:
    """Give a row for each topic and stand-in: the points of figures 1, 2 and 6."""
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
        for each, found in report.contrasts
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


def recheck_curves_table(results: Iterable[TopicResult]) -> Table:
    rows: Iterator[Sequence[Any]] = (
        [each.topic, pair.stand_in, *point]
        for each in results
        for pair in each.pairs
        if (it := pair.rechecked)
        for point in zip(RECHECK_SHARES, it.doubt, it.random, it.depth, strict=True)
    )
    columns = ["topic", "assessor", "share", "doubt_max_f1", "random_max_f1", "doubt_depth"]
    return Table("recheck-curves", columns, rows)


def costs_table(costs: Iterable[Cost]) -> Table:
    """Give a row for each stand-in with nothing rechecked, and one for each share."""
    rows: Iterator[Sequence[Any]] = (
        [
            *(cost.stand_in, cost.labels, way.share, way.labelling, way.review, way.total),
            *(cost.authority_labelling, cost.authority_review, cost.authority_total, way.saving),
            None if way.share else cost.break_even,
        ]
        for cost in costs
        for way in (RecheckCost(0, cost.labelling, cost.review, cost.total, cost.saving), *cost.rechecks)
    )
    columns = [
        *("stand_in", "labels", "rechecked", "labelling", "review", "total"),
        *("authority_labelling", "authority_review", "authority_total", "saving", "break_even"),
    ]
    return Table("costs", columns, rows)
