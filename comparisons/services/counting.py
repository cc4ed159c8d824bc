"""One consistent read of the votes that count. No click is scanned: each cell carries its own tally."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from comparisons.method.statistics.votes import Targets, Votes
from comparisons.models import Assignment, Comparison, Page
from evalsite.workspace.database.snapshot import blocks, snapshot


@dataclass(frozen=True)
class Pages:
    """The real pages in order of number, which runs from 1, and the ids of the attention checks."""

    ids: list[int]
    titles: list[str]
    targets: Targets
    checks: list[int]


@dataclass(frozen=True)
class Reading:
    """`names` and `answers` have an entry for each evaluator who counts."""

    comparison: Comparison
    pages: Pages
    votes: Votes
    names: list[str]
    answers: list[dict[str, str]]
    excluded: dict[str, str]
    """The others, each with the reason."""


def read(comparison: Comparison, *, anonymous: bool = False) -> Reading:
    """If `anonymous`, it holds nothing that was typed about or by a person."""
    with snapshot():
        pages = _pages(comparison.pk, comparison.opened_at)
        everyone = list(comparison.evaluators.values_list("pk", "number", "exclusion", "answers"))
        cells = Assignment.objects.filter(
            Assignment.IS_CELL, evaluator__comparison=comparison, evaluator__exclusion=""
        ).exclude(page__in=pages.checks)
        evaluator, page, a_left, counts = _columns(cells.values_list("evaluator", "page", "a_left", "counts"))
    counted = [(pk, number, answers) for pk, number, reason, answers in everyone if not reason]
    votes = Votes(
        pages.targets,
        len(counted),
        evaluator=_places(evaluator, [pk for pk, _, _ in counted]),
        page=_places(page, pages.ids),
        a_left=np.array(a_left, bool),
        counts=counts,
    )
    questions = comparison.question_list
    return Reading(
        comparison,
        pages,
        votes,
        names=[f"E{number}" for _, number, _ in counted],
        answers=[fixed_answers(answers, questions) if anonymous else answers for _, _, answers in counted],
        excluded={f"E{number}": "" if anonymous else reason for _, number, reason, _ in everyone if reason},
    )


def fixed_answers(answers: dict[str, str], questions: dict[str, list[str]]) -> dict[str, str]:
    """Only those picked from a list: a typed answer may name someone."""
    return {question: answer for question, answer in answers.items() if answer in questions.get(question, ())}


def _columns(query: Any) -> list[list[Any]]:
    """Block by block, so that the rows never pile up for the garbage collector to go through."""
    columns: list[list[Any]] = [[], [], [], []]
    for block in blocks(query):
        for column, values in zip(columns, zip(*block, strict=True), strict=True):
            column += values
    return columns


def _places(found: list[int], ids: list[int]) -> Any:
    places = {pk: place for place, pk in enumerate(ids)}
    return np.fromiter(map(places.__getitem__, found), np.int64, len(found))


@lru_cache(maxsize=4)
def _pages(comparison_id: int, _opened_at: datetime) -> Pages:
    """Pages never change once voting opens. An id alone could come round again after a restore."""
    query = Page.objects.filter(comparison=comparison_id).order_by("number")
    rows = list(chain.from_iterable(blocks(query.values_list("pk", "title", "targets", "is_check"))))
    real = [row for row in rows if not row[3]]
    return Pages(
        ids=[row[0] for row in real],
        titles=[row[1] for row in real],
        targets=Targets([row[2] for row in real]),
        checks=[row[0] for row in rows if row[3]],
    )
