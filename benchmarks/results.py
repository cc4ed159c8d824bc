"""The results page and the raw export of made-up comparisons with a million clicks, through a real server."""

import json
import re
import secrets
from collections import deque
from collections.abc import Iterator
from functools import partial
from html import unescape
from statistics import median

from benchmarks.figure import Figure
from benchmarks.inputs import write_systems
from benchmarks.stopwatch import timed
from tests.stack import Stack, Visitor, family

CLICKS = 1_000_000
RUNS = 5
HEADWORDS = 200
EXPORT_SECONDS = {"csv": 8, "json": 8, "xlsx": 20}


def _milliseconds(visitor: Visitor, path: str) -> float:
    response = visitor.get(path)
    response.raise_for_status()
    return 1000 * response.elapsed.total_seconds()


def _download(admin: Visitor, path: str) -> None:
    with admin.get(path, stream=True, timeout=900) as response:
        response.raise_for_status()
        deque(response.iter_content(1 << 20), maxlen=0)


def _filled(site: Stack, systems: int, seed: int) -> tuple[str, str]:
    """Make a comparison and fill it with clicks. Returns the paths of its results and of an unused link."""
    files = write_systems(site.folder, systems, HEADWORDS, seed)
    made = json.loads(site.run("compare", *files, "--kind=thesaurus", "--evaluators=1", "--json").stdout)
    site.python(f"from benchmarks.crowd import fill; fill({made['id']}, {CLICKS}, {seed})")
    return f"/comparisons/{made['id']}/", f"/e/{made['evaluator_urls'][0].split('/')[-2]}/"


def _page(admin: Visitor, home: str, link: str, label: str) -> Iterator[Figure]:
    first, later = _milliseconds(admin, home), []
    (wording,) = re.findall('name="wording" value="([^"]+)"', admin.get(link).text)
    admin.post(link, data={"wording": wording}).raise_for_status()
    admin.post(f"{link}pages/0").raise_for_status()
    for _ in range(RUNS):
        click = {"type": "click", "page": 0, "id": secrets.token_hex(10), "slot": 0, "value": 1, "at": 1}
        admin.post(f"{link}save", json=[click]).raise_for_status()
        later.append(_milliseconds(admin, home))
    yield Figure(
        f"Results page of a million clicks, just after a vote ({label})", median(later), "ms", at_most=300
    )
    yield Figure("… the first time that it is opened", first, "ms")
    paths = re.findall('<img src="([^"]+)"', admin.get(home).text)
    yield Figure(
        "… each of its figures", median(_milliseconds(admin, unescape(path)) for path in paths), "ms"
    )


def measure(site: Stack, label: str, seed: int) -> Iterator[Figure]:
    (home, link), ranking = _filled(site, 2, seed), _filled(site, 12, seed)
    assert site.query("SELECT count(*) FROM comparisons_click") == [(2 * CLICKS,)]
    server, admin = site.serve(command="web"), site.admin()
    yield from _page(admin, home, link, f"2 systems, {label}")
    yield from _page(admin, *ranking, f"12 systems, {label}")
    for format, most in EXPORT_SECONDS.items():
        export = timed(partial(_download, admin, f"{home}downloads/clicks.{format}"), partial(family, server))
        yield Figure(
            f"Export of a million clicks as {format.upper()} ({label})", export.seconds, "s", at_most=most
        )
        yield Figure("… memory of the largest process", export.megabytes, "MB")
