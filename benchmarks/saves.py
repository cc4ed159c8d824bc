"""Saves of 16 clicks a second from 16 clients, beside a bare Django view in the same run."""

import asyncio
import json
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import product

from benchmarks.figure import Figure
from benchmarks.inputs import write_pair
from benchmarks.study import api_client
from tests.servers import free_port, wait_for
from tests.stack import Stack, Visitor

CLIENTS = 16
CLICKS = 16
PAGES = 200
SECONDS_AT_MOST = 60


def clicks(page: int) -> list[dict[str, object]]:
    return [
        {"type": "click", "page": page, "id": secrets.token_hex(10), "slot": n % 2, "value": 1, "at": 1}
        for n in range(CLICKS)
    ]


def request(path: str, events: list[dict[str, object]]) -> bytes:
    body = json.dumps(events).encode()
    return f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


async def _client(port: int, requests: list[bytes], waits: list[float]) -> None:
    # Raw sockets, so that the clients leave the two cores to the server.
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for each in requests:
        start = time.perf_counter()
        writer.write(each)
        head = await reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 204"), head
        waits.append(time.perf_counter() - start)
    writer.close()


def load(site: Stack, port: int, work: list[list[bytes]]) -> tuple[float, float]:
    """Saves a second and the 95th percentile in ms. Fails unless every acknowledged click is stored."""
    count = "SELECT count(*) FROM comparisons_click"
    before, waits = site.query(count)[0][0], []

    async def run() -> None:
        await asyncio.wait_for(
            asyncio.gather(*(_client(port, each, waits) for each in work)), SECONDS_AT_MOST
        )

    start = time.perf_counter()
    asyncio.run(run())
    seconds = time.perf_counter() - start
    assert site.query(count)[0][0] - before == len(waits) * CLICKS
    return len(waits) / seconds, 1000 * sorted(waits)[len(waits) * 95 // 100]


def started_paths(site: Stack, seed: int, evaluators: int, headwords: int = PAGES) -> tuple[list[str], int]:
    """The paths of evaluators who have pressed Start on a new thesaurus comparison, and its number of pages."""
    files = write_pair(site.folder, "thesaurus", headwords, 20, seed)
    made = json.loads(
        site.run("compare", *files, "--kind=thesaurus", "--evaluators", evaluators, "--json").stdout
    )
    paths = [url.removeprefix(site.url) for url in made["evaluator_urls"]]
    for path in paths:
        Visitor(site.url).post(path).raise_for_status()
    return paths, made["pages"]


def _bare(site: Stack, workers: int, threads: int, pages: int) -> float:
    port = free_port()
    options = (
        f"--interface wsgi --port {port} --workers {workers} --blocking-threads {threads} --no-log".split()
    )
    command = [sys.executable, "-m", "granian", *options, "benchmarks.bare_site:application"]
    ids = [pk for (pk,) in site.query("SELECT id FROM comparisons_assignment ORDER BY id")]
    with subprocess.Popen(command, env=site.env) as server:
        try:
            wait_for(lambda: Visitor(f"http://127.0.0.1:{port}").get("/").status_code == 404)
            work = [[request(f"/{pk}", clicks(0)) for pk in ids[n * pages :][:pages]] for n in range(CLIENTS)]
            load(site, port, [each[:10] for each in work])
            return load(site, port, [each[10:] for each in work])[0]
        finally:
            server.terminate()


def measure(site: Stack, label: str, seed: int) -> Iterator[Figure]:
    assert site.postgres is None or site.query("SHOW fsync") == [("on",)]
    site.serve()
    api_client(site)  # Waits until the worker has finished starting.
    paths, pages = started_paths(site, seed, CLIENTS)
    for path, first in product(paths, range(0, pages, 20)):
        Visitor(site.url).post(f"{path}pages/{first}").raise_for_status()
    work = [[request(f"{path}save", clicks(page)) for page in range(pages)] for path in paths]
    load(site, site.port, [each[:10] for each in work])
    ours, p95 = load(site, site.port, [each[10:] for each in work])
    bare = max(_bare(site, workers, threads, pages) for workers, threads in [(1, 1), (2, 1), (2, 8)])
    on_sqlite = site.postgres is None
    yield Figure(
        f"Saves of 16 clicks, 16 clients, synced ({label})", ours, "/s", at_least=1200 if on_sqlite else None
    )
    yield Figure("… 95th percentile of a save", p95, "ms", at_most=25 if on_sqlite else None)
    yield Figure("… a bare Django view, in its best of three set-ups", bare, "/s")
    yield Figure("… ours as a share of that", 100 * ours / bare, "%", at_least=80)
