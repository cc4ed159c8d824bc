"""One consistent read of the votes that count. No click is scanned: each cell carries its own tally."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import combinations, compress, repeat
from typing import Any

import numpy as np

from comparisons.method.output import Kind
from comparisons.method.pages.content import Pair
from comparisons.method.statistics.arrays import Ints
from comparisons.method.statistics.outcome import outcome
from comparisons.method.statistics.result import Outcome
from comparisons.method.statistics.votes import Matchups, Targets, Votes
from comparisons.models import Assignment, Comparison
from comparisons.services.scope import Scope
from evalsite.workspace.database.snapshot import blocks, snapshot

SMALLEST_PUBLIC_GROUP = 5


@dataclass(frozen=True)
class Pages:
    """A scope's pages in order of number, without the attention checks."""

    ids: list[int]
    numbers: list[int]
    titles: list[str]
    rounds: list[int]
    targets: Targets
    has_headwords: bool

    @cached_property
    def places(self) -> dict[int, int]:
        return {pk: place for place, pk in enumerate(self.ids)}

    @cached_property
    def items(self) -> tuple[Ints, Ints]:
        """Number the distinct items and relations, since a ranking shows each against several systems.

        Gives the first target of each, and each target's number.
        """
        found = self.targets
        subject = found.matchups.subject[found.page] * self.has_headwords
        parts = subject, found.owner, found.relation, found.rank
        keys = np.ravel_multi_index(parts, [int(part.max(initial=0)) + 1 for part in parts])
        _, first, numbers = np.unique(keys, return_index=True, return_inverse=True)
        return first, numbers

    @cached_property
    def items_by_round(self) -> Ints:
        """Number each target's item anew in each round, so that nobody has seen one number twice."""
        first, numbers = self.items
        return np.asarray(numbers + len(first) * (np.array(self.rounds)[self.targets.page] - 1))


@dataclass(frozen=True)
class CountedVotes:
    """The votes in a scope. `names` and `answers` have an entry for each evaluator who counts."""

    scope: Scope
    pages: Pages
    votes: Votes
    names: list[str]
    answers: list[dict[str, str]]
    excluded: dict[str, str]
    """The others, each with the reason."""
    labels: dict[str, str]
    """The researcher's label for each evaluator who has one."""

    @property
    def comparison(self) -> Comparison:
        return self.scope.comparison

    def outcome(self) -> Outcome:
        """Work out the sums, the ratings, and the tests by the rule that holds."""
        return outcome(
            self.votes,
            self.scope.systems,
            self.comparison.chance_rule,
            provisional=self.comparison.state != Comparison.State.CLOSED,
            round=self.comparison.round,
            excluded=list(self.excluded),
        )

    def labelled(self, name: str) -> str:
        """Turn "E3" into "E3 Ann", if the reader may see labels."""
        return f"{name} {self.labels.get(name, '')}".strip()


def count_votes(scope: Scope) -> CountedVotes:
    """Read the cells of everyone who is not excluded."""
    comparison, personal = scope.comparison, not scope.anonymous
    with snapshot():
        pages = _pages(comparison, comparison.opened_at, comparison.round, scope.pair)
        everyone = list(comparison.evaluators.values_list("pk", "number", "exclusion", "answers", "label"))
        cells = Assignment.objects.filter(
            Assignment.IS_CELL, evaluator__comparison=comparison, evaluator__exclusion=""
        )
        evaluator, page, a_left, counts = _columns(cells, "evaluator", "page", "a_left", "counts")
    counted = [row for row in everyone if not row[2]]
    page_places = _places(page, pages.places)
    kept = page_places >= 0
    votes = Votes(
        pages.targets,
        len(counted),
        evaluator=_places(evaluator, {row[0]: place for place, row in enumerate(counted)})[kept],
        page=page_places[kept],
        a_left=np.array(a_left, bool)[kept],
        counts=list(compress(counts, kept.tolist())),
    )
    answers = [row[3] for row in counted]
    return CountedVotes(
        scope,
        pages,
        votes,
        names=[f"E{row[1]}" for row in counted],
        answers=answers if personal else _public_answers(scope, answers, votes.by_evaluator.seen.tolist()),
        excluded={f"E{number}": reason * personal for _, number, reason, _, _ in everyone if reason},
        labels={f"E{number}": label for _, number, _, _, label in everyone if label and personal},
    )


def _public_answers(scope: Scope, answers: list[dict[str, str]], voted: list[bool]) -> list[dict[str, str]]:
    """Keep only answers that were picked from a list, by groups large enough to hide in.

    A few people left out beside the groups that are shown could be found by subtraction, so the smallest group is
    then left out with them. So could the people who are missing from one pair's groups, so a pair has none.
    """
    shown: set[tuple[str, str]] = set()
    voters = list(compress(answers, voted))
    for question, choices in ({} if scope.pair else scope.comparison.question_list).items():
        sizes = Counter(each[question] for each in voters if each.get(question) in choices)
        groups = [(answer, size) for answer, size in sizes.most_common() if size >= SMALLEST_PUBLIC_GROUP]
        if 0 < len(voters) - sum(size for _, size in groups) < SMALLEST_PUBLIC_GROUP:
            groups = groups[:-1]
        shown.update((question, answer) for answer, _ in groups)
    return [dict(pair for pair in each.items() if pair in shown) for each in answers]


def _columns(query: Any, *names: str) -> list[list[Any]]:
    """Read these fields block by block, so that rows never pile up for the garbage collector to go through."""
    columns: list[list[Any]] = [[] for _ in names]
    for block in blocks(query.values_list(*names)):
        for column, values in zip(columns, zip(*block, strict=True), strict=True):
            column += values
    return columns


def _places(ids: list[int], places: dict[int, int]) -> Ints:
    return np.fromiter(map(places.get, ids, repeat(-1)), np.int64, len(ids))


@lru_cache(maxsize=4)
def _pages(comparison: Comparison, _opened_at: datetime, _round: int, pair: Pair | None) -> Pages:
    """Read the pages of one pair or of all, or take them from memory: within a round they never change.

    `_opened_at` is part of the cache's key, because an id could come round again after a restore.
    """
    scope = Scope(comparison, pair=pair)
    ids, numbers, titles, rounds, targets, subjects, strata, a, b = _columns(
        scope.pages, "pk", "number", "title", "round", "targets", "subject", "stratum", "system_a", "system_b"
    )
    matchups = _matchups(scope, list(zip(a, b, strict=True)), subjects, strata)
    return Pages(ids, numbers, titles, rounds, Targets(targets, matchups), comparison.kind != Kind.TERMS)


def _matchups(scope: Scope, pairs: list[Pair], subjects: list[int], strata: list[str]) -> Matchups:
    """Describe what each page compares, given its pair, its subject and its stratum."""
    preview, parts = scope.comparison.preview, list(zip(pairs, strata, strict=True))
    assert preview, "Only a draft has none."
    places = {pair: place for place, pair in enumerate(combinations(scope.positions, 2))}
    drawn = [each.name for each in preview.account.strata if each.sampled]
    names = {name: place for place, name in enumerate(dict.fromkeys([*drawn, *strata]))}
    # With two systems the shares are left out, as 1, so that a margin is the mean of the pages that people saw.
    overall, within = dict.fromkeys(pairs, 1.0), dict.fromkeys(parts, 1.0)
    if scope.is_ranking:
        overall, sampled = (
            preview.shares,
            {(each.a, each.b): each.subjects_by_stratum for each in preview.pairs},
        )
        within = {
            (pair, name): pages / sampled[pair].get(name, pages)
            for (pair, name), pages in Counter(parts).items()
        }
    return Matchups(
        systems=len(scope.positions),
        pair=np.array([places[pair] for pair in pairs], int),
        subject=np.array(subjects, int),
        share=np.array([overall[pair] for pair in pairs], float),
        strata=list(names) if any(names) else [],
        stratum=np.array([names[name] for name in strata], int),
        share_in_stratum=np.array([within[part] for part in parts], float),
    )
