"""The tables that sum the votes up. They are held by column, so that large ones sort and page quickly."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
from django.db.models import Count, Sum
from numpy.typing import NDArray

from comparisons.method.output import Kind
from comparisons.method.pages.content import targets
from comparisons.method.statistics.slices import by_relation
from comparisons.models import Assignment, Comparison, Page
from comparisons.reports.summary import relation_names, summarise
from comparisons.services.counting import Reading, fixed_answers, read
from comparisons.services.roster import standings
from evalsite.core.writing.tables import BLOCK_ROWS, Table, Value
from evalsite.workspace.database.snapshot import snapshot

Columns = dict[str, NDArray[Any]]

TALLY = (
    *("comparison", "name", "kind", "state", "system_a", "system_b"),
    *("score_a", "score_b", "margin", "winner"),
    *("mean_margin", "interval_low", "interval_high", "p", "df", "beyond_chance"),
    *("evaluators", "excluded", "pages", "cells", "clicks", "plus_a", "minus_a", "plus_b", "minus_b"),
)
EVALUATORS = (
    *("evaluator", "label", "participant_id", "excluded", "exclusion_reason"),
    *("pages_dealt", "pages_finished", "cells", "clicks", "click_share"),
    *("score_a", "score_b", "margin", "mean_margin", "left_higher", "right_higher"),
    *("active_seconds", "checks_passed", "checks_failed"),
)
PERSONAL = ("label", "participant_id", "exclusion_reason")


def as_table(name: str, columns: Columns) -> Table:
    def rows() -> Iterator[Sequence[Value]]:
        for start in range(0, len(next(iter(columns.values()))), BLOCK_ROWS):
            yield from zip(
                *(each[start : start + BLOCK_ROWS].tolist() for each in columns.values()), strict=True
            )

    return Table(name, list(columns), rows())


def _objects(values: Sequence[Value]) -> NDArray[np.object_]:
    return np.array(values, object)


def _from_rows(names: Sequence[str], rows: Sequence[Sequence[Value]]) -> Columns:
    return {name: _objects([row[place] for row in rows]) for place, name in enumerate(names)}


def tally_row(reading: Reading) -> tuple[Value, ...]:
    comparison, result = reading.comparison, summarise(reading)
    a, b = result.systems
    return (
        *(comparison.pk, comparison.name, str(comparison.kind), str(comparison.state)),
        *(a.name, b.name, a.score, b.score, result.margin, result.winner),
        *(result.mean_margin, *(result.interval or (None, None)), result.p, result.df, result.beyond_chance),
        *(result.evaluators, len(result.excluded), result.pages, result.cells, result.clicks),
        *(a.plus, a.minus, b.plus, b.minus),
    )


def tally(comparison: Comparison, anonymous: bool) -> Columns:
    return _from_rows(TALLY, [tally_row(read(comparison))])


def pages(comparison: Comparison, anonymous: bool) -> Columns:
    reading = read(comparison)
    each = reading.votes.by_page
    return {
        "page": np.arange(len(each.cells)) + 1,
        "title": _objects(reading.pages.titles),
        "evaluators": each.cells,
        "clicks": each.clicks,
        "score_a": each.score_a,
        "score_b": each.score_b,
        "margin": each.margin,
        "mean_margin": _objects(
            [_share(*pair) for pair in zip(each.margin.tolist(), each.cells.tolist(), strict=True)]
        ),
    }


def relations(comparison: Comparison, anonymous: bool) -> Columns:
    found = by_relation(read(comparison).votes, relation_names(comparison))
    rows = [(each.name, each.score_a, each.score_b, each.margin) for each in found]
    return _from_rows(
        ("relation", "score_a", "score_b", "margin"), rows if comparison.kind == Kind.SKETCH else []
    )


def items(comparison: Comparison, anonymous: bool) -> Columns:
    """A row for each pair of buttons. A whole relation has no item and no rank."""
    with snapshot():
        reading, texts = read(comparison), _item_texts(comparison.pk, comparison.opened_at)
    votes, found = reading.votes, reading.pages.targets
    ranks = found.rank.astype(object)
    ranks[found.whole] = None
    return {
        "page": found.page + 1,
        "title": _objects(reading.pages.titles)[found.page],
        "relation": _objects(relation_names(comparison))[found.relation],
        "item": texts,
        "rank": ranks,
        "system": _objects(("A", "B"))[found.system],
        "system_name": _objects(comparison.system_names)[found.system],
        "weight": found.weight,
        "evaluators": votes.seen_by,
        "liked_by": votes.liked_by,
        "disliked_by": votes.disliked_by,
        "plus": votes.plus,
        "minus": votes.minus,
        "points": votes.points,
    }


@lru_cache(maxsize=2)
def _item_texts(comparison_id: int, _opened_at: datetime) -> NDArray[np.object_]:
    real = Page.objects.filter(comparison=comparison_id, is_check=False).order_by("number").iterator(200)
    return _objects([each.item.text if each.item else "" for page in real for each in targets(page.content)])


def evaluators(comparison: Comparison, anonymous: bool) -> Columns:
    """Everyone who was invited. An excluded evaluator's row shows what their votes would have added."""
    cells = Assignment.objects.filter(
        Assignment.IS_CELL, evaluator__comparison=comparison, page__is_check=False
    )
    totals = cells.values_list("evaluator").annotate(n=Count("pk"), a=Sum("score_a"), b=Sum("score_b"))
    with snapshot():
        everyone = standings(comparison.evaluators.all())
        scores = {pk: figures for pk, *figures in totals}
    all_clicks = sum(each.clicks for each in everyone if not each.evaluator.exclusion)
    rows = []
    for each in everyone:
        person, reason = each.evaluator, each.evaluator.exclusion
        count, a, b = scores.get(person.pk, (0, 0, 0))
        share = None if reason else _share(each.clicks, all_clicks)
        rows.append(
            (
                *(str(person), person.label, person.participant_id, bool(reason), reason),
                *(each.pages, each.finished, count, each.clicks, share),
                *(a, b, a - b, _share(a - b, count), each.prefers_left, each.prefers_right),
                *(each.active_ms / 1000, each.checks_passed, each.checks_failed),
            )
        )
    columns = _from_rows(EVALUATORS, rows)
    answers = [each.evaluator.answers for each in everyone]
    if anonymous:
        questions = comparison.question_list
        answers = [fixed_answers(each, questions) for each in answers]
        columns = {name: column for name, column in columns.items() if name not in PERSONAL}
    asked = dict.fromkeys(question for each in answers for question in each)
    return columns | {f"answer: {text}": _objects([each.get(text, "") for each in answers]) for text in asked}


def comments(comparison: Comparison, anonymous: bool) -> Columns:
    found = (
        Assignment.objects.filter(evaluator__comparison=comparison)
        .exclude(comment="")
        .order_by("page__number", "evaluator__number")
        .values_list(
            *("page__number", "page__title", "page__is_check"),
            *("evaluator__number", "evaluator__exclusion", "a_left", "comment"),
        )
    )
    names = comparison.system_names
    rows = [
        (page, title, check, f"E{number}", bool(reason), names[not a_left], text)
        for page, title, check, number, reason, a_left, text in ([] if anonymous else found)
    ]
    return _from_rows(("page", "title", "check", "evaluator", "excluded", "on_the_left", "comment"), rows)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


SUMMARIES = {each.__name__: each for each in (tally, pages, relations, items, evaluators, comments)}
