"""How long a save takes while a large import, an export, a backup and a study run beside voting.

Sixteen evaluators each save four clicks, wait 50 ms, and save again.
"""

import statistics
from collections.abc import Iterator

from benchmarks.figure import Figure
from tests.evalsite.server.load import Crowd, open_comparison, stored_clicks, vote_beside_heavy_work
from tests.stack import Stack

HEADWORDS = 10_000
"""In each of the two imported files, with 100 entries each."""
SIMULATIONS = 1_000
PAGES = 50_000
_DELETE = """
from comparisons.models import Comparison
from comparisons.services import deleting
deleting.delete(Comparison.objects.get(pk={id}))
"""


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
    with Crowd(site, open_comparison(site, 16, 200)) as crowd:
        large = open_comparison(site, 3, PAGES)
    yield Figure(f"Longest save while {PAGES:,} pages are opened", 1000 * max(crowd.all("seconds")), "ms")
    with Crowd(site, open_comparison(site, 16, 200)) as crowd:
        site.python(_DELETE.format(id=large["id"]))
    yield Figure("… and while they are deleted", 1000 * max(crowd.all("seconds")), "ms")
