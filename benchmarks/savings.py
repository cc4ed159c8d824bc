"""How much less reading a ranking takes than every pair as its own comparison, for the same precision.

This is a simulation on real lists, and times nothing. Each item of a headword has a worth, N(0, 1). An evaluator sees
that worth through noise of their own, and clicks + above 1 and - below -1. Six evaluators all get the same headwords.
In the ranking each sees a headword once, for the pair that evalsite deals; in the separate comparisons each sees it
for every pair. Worth does not depend on the system, so every true margin is zero and an estimate is all error. Squared
error falls in step with the headwords, so the reading for a given precision is items read times squared error.

An evaluator's taste for a system is left out: no amount of reading by the same people reduces it, in either design.
"""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.figure import Figure
from comparisons.method.output import Kind
from comparisons.method.pages.dealing import Hand, Offer, PageCoverage, choose, in_square
from comparisons.method.statistics.ratings import pairs_of, ratings
from comparisons.readers import read_outputs

SYSTEMS = Path(__file__).parents[2] / "shared/data/outputs/reuters-thesauri/systems"
TARGETS = {3: 2.5, 4: 4, 8: 8}
EVALUATORS, HEADWORDS = 6, 100
SAMPLES, RUNS = 20, 200
NOISE, MORE_NOISE = 1, 2

Lists = dict[str, list[str]]


def measure(seed: int) -> Iterator[Figure]:
    outputs = [read_outputs([path], Kind.THESAURUS)[0][""] for path in sorted(SYSTEMS.iterdir())]
    lists = [{each.headword: each.items for each in output.lists} for output in outputs]
    for systems, target in TARGETS.items():
        name = f"Reading saved by ranking {systems} systems, simulated"
        yield Figure(name, _saving(lists, systems, NOISE, seed), "×", at_least=target)
        yield Figure(
            "… with twice the noise in each evaluator", _saving(lists, systems, MORE_NOISE, seed), "×"
        )


def _saving(lists: list[Lists], systems: int, noise: float, seed: int) -> float:
    chance, draws = random.Random(seed), np.random.default_rng(seed)
    shared = sorted(set.intersection(*map(set, lists)))
    costs = []
    for _ in range(SAMPLES):
        chosen = chance.sample(lists, systems)
        pages = [_pages([each[headword] for each in chosen]) for headword in chance.sample(shared, HEADWORDS)]
        costs.append(_costs(pages, _deal(pages, systems, chance), systems, noise, draws))
    separate, ranked = np.mean(costs, axis=0)
    return float(separate / ranked)


def _pages(lists: list[list[str]]) -> np.ndarray:
    """Give a row for each pair and a column for each item: +1 if only A lists it, -1 if only B does, else 0."""
    items = sorted(set().union(*lists))
    has = np.array([np.isin(items, each) for each in lists], float)
    return np.array([has[a] - has[b] for a, b in pairs_of(len(lists))])


def _deal(pages: list[np.ndarray], systems: int, chance: random.Random) -> np.ndarray:
    """Mark which evaluator gets which pair on which headword."""
    pairs = pairs_of(systems)
    subjects = [
        [PageCoverage(headword * len(pairs) + at, pair) for at, pair in enumerate(pairs) if rows[at].any()]
        for headword, rows in enumerate(pages)
    ]
    offers = [Offer(1, 0, in_square(each, column)) for column, each in enumerate(subjects) if each]
    dealt = np.zeros((EVALUATORS, len(pages) * len(pairs)), bool)
    for turn in range(EVALUATORS):
        for page, a_left in choose(offers, Hand([]), len(offers), turn, chance):
            page.count(a_left, 1)
            dealt[turn, page.number] = True
    return dealt.reshape(EVALUATORS, len(pages), len(pairs))


def _costs(
    pages: list[np.ndarray], dealt: np.ndarray, systems: int, noise: float, draws: np.random.Generator
) -> tuple[float, float]:
    """Give the items read times the mean squared error of the margins: for separate comparisons, then a ranking."""
    margins = np.empty((RUNS, *dealt.shape))
    for headword, rows in enumerate(pages):
        items = rows.shape[1]
        seen = draws.normal(size=(RUNS, 1, items)) + noise * draws.normal(size=(RUNS, EVALUATORS, items))
        margins[:, :, headword] = (np.sign(seen) * (np.abs(seen) > 1)) @ rows.T
    lengths = np.array([np.abs(rows).sum(axis=1) for rows in pages])
    totals = (margins * dealt).sum(axis=(1, 2)) * (lengths > 0).mean(axis=0)
    rated = ratings(np.broadcast_to(dealt.sum(axis=(0, 1)).astype(float), totals.shape), totals)
    a, b = np.array(pairs_of(systems)).T
    return (
        EVALUATORS * lengths.sum() * (margins.mean(axis=(1, 2)) ** 2).mean(),
        (dealt * lengths).sum() * ((rated[:, a] - rated[:, b]) ** 2).mean(),
    )
