"""Pressing Start on a large comparison that many have joined, and fetching the next pages."""

import json
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.figure import Figure
from benchmarks.inputs import write_pair
from tests.stack import Stack, Visitor

HEADWORDS = 50_000
ALREADY_IN = 1000
TIMED = 50


def _ms_to_post(visitor: Visitor, path: str) -> float:
    start = time.perf_counter()
    visitor.post(path, allow_redirects=False).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def measure(site: Stack, label: str, seed: int) -> Iterator[Figure]:
    site.serve()
    files = write_pair(site.folder, "thesaurus", HEADWORDS, 20, seed)
    made = site.run("compare", *files, "--kind=thesaurus", "--evaluators", ALREADY_IN + TIMED, "--json")
    paths = [url.removeprefix(site.url) for url in json.loads(made.stdout)["evaluator_urls"]]
    with Visitor(site.url) as visitor:
        starts = [_ms_to_post(visitor, path) for path in paths]
        batches = [_ms_to_post(visitor, f"{path}pages/20") for path in paths[-TIMED:]]
    name = f"Pressing Start, {HEADWORDS:,} headwords, {ALREADY_IN:,} evaluators already in ({label})"
    yield Figure(name, median(starts[-TIMED:]), "ms", at_most=50)
    yield Figure("… for the first evaluators", median(starts[:TIMED]), "ms", at_most=50)
    yield Figure("… dealing and sending the next 20 pages", median(batches), "ms")
