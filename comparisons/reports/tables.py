"""The tables that sum the votes up. They are held by column, so that large ones sort and page quickly."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from datetime import datetime
from functools import lru_cache
from itertools import combinations
from operator import attrgetter
from typing import Any

import numpy as np
from django.db.models import Count, Q, Sum
from numpy.typing import NDArray

from comparisons.method.output import Kind
from comparisons.method.pages.content import A, B, Pair, targets
from comparisons.method.pages.rules import LETTERS
from comparisons.method.statistics import breakdowns, slices
from comparisons.models import Assignment, Comparison, Evaluator
from comparisons.reports import judging, raw, tallies
from comparisons.services.counting import CountedVotes, count_votes
from comparisons.services.judging.pages import sheet_table
from comparisons.services.roster import standings
from comparisons.services.scope import Scope
from evalsite.core.writing.tables import BLOCK_ROWS, Table, Value
from evalsite.workspace.database.snapshot import snapshot

Columns = dict[str, NDArray[Any]]

EVALUATORS = (
    *("evaluator", "label", "participant_id", "excluded", "exclusion_reason"),
    *("pages_dealt", "pages_finished", "cells", "clicks", "click_share"),
    *("score_a", "score_b", "margin", "mean_margin", "left_higher", "right_higher"),
    *("active_seconds", "checks_passed", "checks_failed"),
)
PERSONAL = ("label", "participant_id", "exclusion_reason")
OF_TWO_SYSTEMS = ("score_a", "score_b", "margin", "mean_margin")
CHECK_SIDES = ("the sound words", "the planted words")


def table(scope: Scope, name: str) -> Table:
    """Give a table to export: a summary, or one of those that are streamed from the database."""
    if streamed := {"clicks": raw.clicks, "sheet": sheet_table, "models": judging.votes_table}.get(name):
        return streamed(scope.comparison)
    columns = SUMMARIES[name](scope)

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


def tally(scope: Scope) -> Columns:
    rows = list(tallies.tally_rows(count_votes(scope)))
    return {name: _objects([row[name] for row in rows]) for name in tallies.tally_columns(rows)}


def systems(scope: Scope) -> Columns:
    outcome = count_votes(scope).outcome()
    counts = ("score", "plus", "minus", "evaluators", "subjects")
    rows = [
        (each.name, each.rating, *each.rank, *attrgetter(*counts)(each), outcome.rule)
        for each in outcome.systems
    ]
    return _from_rows(("system", "rating", "best_rank", "worst_rank", *counts, "rule"), rows)


def strata(scope: Scope) -> Columns:
    rule = scope.comparison.chance_rule
    rows = [
        (
            each.name,
            each.subjects,
            each.cells,
            pair.a,
            pair.b,
            pair.margin,
            *(pair.interval or (None, None)),
            rule,
        )
        for each in breakdowns.by_stratum(count_votes(scope).votes, scope.systems, rule)
        for pair in each.pairs
    ]
    test = ("mean_margin", "interval_low", "interval_high", "rule")
    return _from_rows(("stratum", "subjects", "cells", "system_a", "system_b", *test), rows)


def pages(scope: Scope) -> Columns:
    counted = count_votes(scope)
    each, matchups = counted.votes.by_page, counted.pages.targets.matchups
    columns = {
        "page": np.array(counted.pages.numbers),
        "title": _objects(counted.pages.titles),
        "evaluators": each.cells,
        "clicks": each.clicks,
        "score_a": each.score_a,
        "score_b": each.score_b,
        "margin": each.margin,
        "mean_margin": _objects(list(map(_share, each.margin.tolist(), each.cells.tolist(), strict=True))),
    }
    if scope.is_ranking:
        names = _pair_names(counted)
        columns |= {"system_a": names[:, A], "system_b": names[:, B], "round": np.array(counted.pages.rounds)}
    return columns | ({"stratum": _objects(matchups.strata)[matchups.stratum]} if matchups.strata else {})


def _pair_names(counted: CountedVotes) -> NDArray[np.object_]:
    """Give the names of each page's A and B."""
    pairs = np.array(list(combinations(counted.scope.systems, 2)), object)
    return pairs.take(counted.pages.targets.matchups.pair, axis=0)


def relations(scope: Scope) -> Columns:
    """Give each relation's part of the two sums, or of a ranking's ratings."""
    votes, names = count_votes(scope).votes, scope.comparison.relation_names
    rows: list[tuple[Value, ...]]
    if scope.is_ranking:
        columns = [f"rating: {name}" for name in scope.systems]
        rows = [
            (each.name, *each.ratings) for each in breakdowns.by_targets(votes, votes.targets.relation, names)
        ]
    else:
        columns = ["score_a", "score_b", "margin"]
        rows = list(map(astuple, slices.by_targets(votes, votes.targets.relation, names)))
    return _from_rows(["relation", *columns], rows if scope.comparison.kind == Kind.SKETCH else [])


def items(scope: Scope) -> Columns:
    """Give a row for each pair of buttons. A whole relation has no item and no rank."""
    comparison = scope.comparison
    with snapshot():
        counted = count_votes(scope)
        texts = _item_texts(comparison, comparison.opened_at, comparison.round, scope.pair)
    votes, found = counted.votes, counted.pages.targets
    ranks = found.rank.astype(object)
    ranks[found.whole] = None
    return {
        "page": np.array(counted.pages.numbers)[found.page],
        "title": _objects(counted.pages.titles)[found.page],
        "relation": _objects(comparison.relation_names)[found.relation],
        "item": texts,
        "rank": ranks,
        "system": _objects([LETTERS[position] for position in scope.positions])[found.owner],
        "system_name": _objects(scope.systems)[found.owner],
        "weight": found.weight,
        "evaluators": votes.seen_by,
        "liked_by": votes.liked_by,
        "disliked_by": votes.disliked_by,
        "plus": votes.plus,
        "minus": votes.minus,
        "points": votes.points,
    } | ({"against": _pair_names(counted)[found.page, 1 - found.system]} if scope.is_ranking else {})


@lru_cache(maxsize=2)
def _item_texts(
    comparison: Comparison, _opened_at: datetime, _round: int, pair: Pair | None
) -> NDArray[np.object_]:
    """Read each target's text, or take it from memory as `counting` does the pages."""
    pages = Scope(comparison, pair=pair).pages.iterator(200)
    return _objects([each.item_text for page in pages for each in targets(page.content)])


def evaluators(scope: Scope) -> Columns:
    """Give a row for everyone invited. An excluded evaluator's row shows what their votes would have added."""
    with snapshot():
        everyone = standings(scope.comparison.evaluators.all())
        cells, scores = _evaluator_sums(scope)
    all_clicks = sum(each.clicks for each in everyone if not each.evaluator.exclusion)
    rows = []
    for each in everyone:
        person, reason = each.evaluator, each.evaluator.exclusion
        count, a, b = cells[person.pk], scores[person.pk, A], scores[person.pk, B]
        share = None if reason else _share(each.clicks, all_clicks)
        rows.append(
            (
                *(str(person), person.label, person.participant_id, bool(reason), reason),
                *(each.pages, each.finished, count, each.clicks, share),
                *(a, b, a - b, _share(a - b, count), each.prefers_left, each.prefers_right),
                *(each.active_ms / 1000, each.checks_passed, each.checks_failed),
            )
        )
    left_out = PERSONAL * scope.anonymous + OF_TWO_SYSTEMS * scope.is_ranking
    columns = {name: column for name, column in _from_rows(EVALUATORS, rows).items() if name not in left_out}
    people = [each.evaluator for each in everyone]
    for position, name in enumerate(scope.systems if scope.is_ranking else ()):
        columns[f"score: {name}"] = _objects([scores[person.pk, position] for person in people])
    return columns if scope.anonymous else columns | _answers(people)


def _evaluator_sums(scope: Scope) -> tuple[Counter[int], Counter[tuple[int, int]]]:
    """Count each evaluator's cells, and sum their points for each system's position."""
    found = Assignment.objects.filter(
        Assignment.IS_CELL, evaluator__comparison=scope.comparison, page__is_check=False
    )
    by_pair = found.values_list("evaluator", "page__system_a", "page__system_b")
    cells, scores = Counter[int](), Counter[tuple[int, int]]()
    for pk, a, b, count, score_a, score_b in by_pair.annotate(Count("pk"), Sum("score_a"), Sum("score_b")):
        cells[pk] += count
        scores.update({(pk, a): score_a, (pk, b): score_b})
    return cells, scores


def _answers(people: list[Evaluator]) -> Columns:
    asked = dict.fromkeys(question for each in people for question in each.answers)
    return {f"answer: {text}": _objects([each.answers.get(text, "") for each in people]) for text in asked}


def comments(scope: Scope) -> Columns:
    found = Assignment.objects.filter(~Q(comment=""), evaluator__comparison=scope.comparison)
    fields = found.order_by("page__number", "evaluator__number").values_list(
        *("page__number", "page__title", "page__is_check", "page__system_a", "page__system_b"),
        *("evaluator__number", "evaluator__exclusion", "evaluator__label", "a_left", "comment"),
    )
    names, rows = scope.comparison.system_names, []
    for page, title, check, a, b, number, reason, label, a_left, text in [] if scope.anonymous else fields:
        left = (CHECK_SIDES if check else (names[a], names[b]))[not a_left]
        rows.append((page, title, check, f"E{number}", bool(reason), left, text, label))
    return _from_rows(
        ("page", "title", "check", "evaluator", "excluded", "on_the_left", "comment", "label"), rows
    )


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


SUMMARIES = {
    each.__name__: each for each in (tally, systems, strata, pages, relations, items, evaluators, comments)
}
