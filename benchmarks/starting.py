"""From `evalsite serve` to an evaluator's first page, with the worker starting beside it."""

import time
from collections.abc import Iterator
from contextlib import suppress
from statistics import median

from benchmarks.figure import Figure
from benchmarks.saves import started_paths
from tests.stack import Stack, Visitor

RUNS = 5


def seconds_to(site: Stack, path: str) -> float:
    start = time.perf_counter()
    site.start("serve", "--port", site.port)
    try:
        while time.perf_counter() - start < 60:
            with suppress(OSError):
                Visitor(site.url).get(path).raise_for_status()
                return time.perf_counter() - start
            time.sleep(0.01)
        raise TimeoutError(site.log)
    finally:
        site.stop()


def measure(site: Stack, label: str, seed: int) -> Iterator[Figure]:
    first = seconds_to(site, "/healthz")
    site.serve()
    (path,), _ = started_paths(site, seed, 1)
    site.stop()
    later = median(seconds_to(site, path) for _ in range(RUNS))
    yield Figure(f"Start to first page, worker included ({label})", later, "s", at_most=0.46)
    yield Figure("… the very first start, which creates the database", first, "s", at_most=1.5)
