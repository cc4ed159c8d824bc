"""Votes for tests of the method, with no database."""

import numpy as np
from hypothesis import strategies as st

from comparisons.method.pages.content import ROW
from comparisons.method.statistics.ratings import Cells, fit, pairs_of
from comparisons.method.statistics.tally import Press, tally
from comparisons.method.statistics.votes import Matchups, Targets, Votes

PAGES, EVALUATORS = 4, 5
TARGETS = [(0, 1, 0, 1), (0, 2, 1, 0), (1, 1, 0, 1), (1, 2, 1, 0)]
"""On every page: an item and a whole relation for A, then the same for B."""
WORTH = [1, 2, -1, -2]
"""What a + on each does to the margin."""

net_clicks = st.dictionaries(
    st.tuples(st.integers(0, EVALUATORS - 1), st.integers(0, PAGES - 1)),
    st.lists(st.integers(-3, 3), min_size=4, max_size=4),
    max_size=PAGES * EVALUATORS,
)


def margin(nets):
    return sum(net * worth for net, worth in zip(nets, WORTH, strict=True))


def votes_of(cells, a_left=lambda evaluator, page: (evaluator + page) % 2 == 0):
    """`cells` maps (evaluator, page) to the net clicks on each target."""
    packed = b"".join(ROW.pack(*row) for row in TARGETS)

    def counts(nets):
        clicks = [
            Press(f"{t}-{n}", False, t, 1 if net > 0 else -1)
            for t, net in enumerate(nets)
            for n in range(abs(net))
        ]
        return tally(clicks, packed, 99).counts

    nothing, whole = np.zeros(PAGES, int), np.ones(PAGES)
    return Votes(
        Targets([packed] * PAGES, Matchups(2, nothing, np.arange(PAGES), whole, [], nothing, whole)),
        EVALUATORS,
        evaluator=np.array([evaluator for evaluator, _ in cells], int),
        page=np.array([page for _, page in cells], int),
        a_left=np.array([a_left(*cell) for cell in cells], bool),
        counts=[counts(nets) for nets in cells.values()],
    )


def spread(evaluator, page, margins):
    """The mean cell of two systems, with its variances."""
    return fit(Cells(2, evaluator, page, np.zeros_like(page), margins.astype(float))).pairs[0]


def cells_of(systems, rows):
    """From rows of (evaluator, subject, a, b, a's margin over b), whichever of a and b comes first."""
    places = {pair: place for place, pair in enumerate(pairs_of(systems))}
    turned = [(e, s, places[min(a, b), max(a, b)], value if a < b else -value) for e, s, a, b, value in rows]
    *groups, values = np.array(turned, float).reshape(-1, 4).T
    return Cells(systems, *(each.astype(int) for each in groups), values)


def simulated(chance, evaluator, page, taste, *, quirks=1.0, scales=0.0, lead=0.0):
    """A margin for each cell: taste, the page's quirk and noise, rounded, and 0 three times in ten."""
    people, pages = evaluator.max() + 1, page.max() + 1
    raw = taste * chance.normal(size=people)[evaluator] + quirks * chance.normal(size=pages)[page]
    raw = (lead + raw + 1.5 * chance.normal(size=len(page))) * chance.lognormal(0, scales, people)[evaluator]
    return np.round(raw).astype(int) * (chance.random(len(page)) >= 0.3)


def design(pages_done):
    """The evaluator and page of each cell, if each evaluator does the first so many pages."""
    return np.repeat(np.arange(len(pages_done)), pages_done), np.concatenate(
        [np.arange(n) for n in pages_done]
    )
