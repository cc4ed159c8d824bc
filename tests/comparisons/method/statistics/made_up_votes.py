"""Votes for tests of the method, with no database."""

import numpy as np
from hypothesis import strategies as st

from comparisons.method.pages.content import ROW
from comparisons.method.statistics.tally import Click, tally
from comparisons.method.statistics.votes import Targets, Votes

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
            Click(f"{t}-{n}", False, t, 1 if net > 0 else -1)
            for t, net in enumerate(nets)
            for n in range(abs(net))
        ]
        return tally(clicks, packed, 99).counts

    return Votes(
        Targets([packed] * PAGES),
        EVALUATORS,
        evaluator=np.array([evaluator for evaluator, _ in cells], int),
        page=np.array([page for _, page in cells], int),
        a_left=np.array([a_left(*cell) for cell in cells], bool),
        counts=[counts(nets) for nets in cells.values()],
    )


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
