"""How long others wait beside stalled clients, and beside an XLSX export of a million clicks."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from benchmarks.figure import Figure
from tests.evalsite.server.load import Crowd, large_download, open_comparison, stalled_clients
from tests.stack import Stack, family

STALLED = 200
"""Of each kind: saves, uploads and downloads of 8 MB."""
CLICKS = 1_000_000


def _longest_save(crowd: Crowd) -> float:
    assert not crowd.all("refusals")
    return 1000 * max(crowd.all("seconds"))


def measure(site: Stack, label: str, seed: int) -> Iterator[Figure]:
    web_server = family(site.serve(command="web"))[1]
    download, before = large_download(site, 8), web_server.memory_info().rss
    # The crowd votes while the stalled clients arrive, too.
    with (
        Crowd(site, open_comparison(site, 4)) as crowd,
        stalled_clients(site, download, saves=STALLED, uploads=STALLED, downloads=STALLED),
    ):
        crowd.wait_until_all_have_saved(20)
        added = (web_server.memory_info().rss - before) / 1e6
    name = f"Longest save beside {STALLED} each of stalled saves, uploads and downloads ({label})"
    yield Figure(name, _longest_save(crowd), "ms", at_most=1000)
    yield Figure("… memory added to the web server", added, "MB")
    yield from _beside_a_workbook(site, label, seed)


def _beside_a_workbook(site: Stack, label: str, seed: int) -> Iterator[Figure]:
    large = open_comparison(site, 1, 200)["id"]
    site.python(f"from benchmarks.crowd import fill; fill({large}, {CLICKS}, {seed})")
    exporter, reader, pages = site.admin(), site.admin(), []
    reader.get("/people/").raise_for_status()
    with Crowd(site, open_comparison(site, 4)) as crowd, ThreadPoolExecutor(1) as thread:
        export = thread.submit(exporter.get, f"/comparisons/{large}/downloads/clicks.xlsx", timeout=600)
        while not export.done():
            pages.append(reader.get("/people/").elapsed.total_seconds())
            time.sleep(0.1)
    export.result().raise_for_status()
    name = f"Longest save beside an XLSX export of {CLICKS:,} clicks ({label})"
    yield Figure(name, _longest_save(crowd), "ms", at_most=250)
    yield Figure("… longest wait for a researcher's page", 1000 * max(pages), "ms", at_most=250)
