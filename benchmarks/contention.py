"""How long a save takes while a large import, an export, a backup and a study run beside voting.

Sixteen evaluators each save four clicks, wait 50 ms, and save again.
"""

import statistics
from collections.abc import Iterator

from benchmarks.figure import Figure
from tests.evalsite.server.load import stored_clicks, vote_beside_heavy_work
from tests.stack import Stack

HEADWORDS = 10_000
"""In each of the two imported files, with 100 entries each."""
SIMULATIONS = 1_000


def measure(site: Stack, label: str, seed: int) -> Iterator[Figure]:
    site.serve()
    crowd = vote_beside_heavy_work(site, headwords=HEADWORDS, simulations=SIMULATIONS)
    milliseconds = [1000 * seconds for seconds in crowd.all("seconds")]
    percentiles = statistics.quantiles(milliseconds, n=100, method="inclusive")
    lost = set(crowd.all("acknowledged")) - set(stored_clicks(site))
    yield Figure(f"A save beside heavy work, 95th percentile ({label})", percentiles[94], "ms", at_most=100)
    yield Figure("… median", percentiles[49], "ms")
    yield Figure(f"… longest of {len(milliseconds):,}", max(milliseconds), "ms")
    yield Figure("… saves refused or clicks lost", len(crowd.all("refusals")) + len(lost), at_most=0)
