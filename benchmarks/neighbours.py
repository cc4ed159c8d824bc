"""Neighbours of 2,000 words among 200,000 vectors of 300, beside gensim's `most_similar`, word by word."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.figure import Figure
from benchmarks.stopwatch import timed_command
from comparisons.method.neighbours import nearest
from comparisons.readers import read_outputs
from comparisons.readers.vectors import NEIGHBOURS
from tests.gensim_oracle import ask_gensim
from tests.stack import Stack

WORDS, DIMENSIONS, HEADWORDS = 200_000, 300, 2_000


def measure(site: Stack, label: str, seed: int) -> Iterator[Figure]:
    """Time both on the same made-up vectors: the search alone, and from a binary file to the lists."""
    random, path = np.random.default_rng(seed), Path(site.folder) / "vectors.bin"
    vectors = random.standard_normal((WORDS, DIMENSIONS), np.float32)
    words = [f"w{row}" for row in range(WORDS)]
    rows = sorted(random.choice(WORDS, HEADWORDS, replace=False).tolist())
    headwords, unit = [words[row] for row in rows], vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    theirs = ask_gensim(
        site.folder, words, vectors, {path.name: {"binary": True}}, headwords, topn=NEIGHBOURS
    )
    their_load, their_search = theirs["load"], theirs["search"]

    times = [time.perf_counter()]
    list(nearest(unit, rows, WORDS, NEIGHBOURS))
    times.append(time.perf_counter())
    ours = read_outputs([path], headwords=headwords)[0][""].lists
    times.append(time.perf_counter())
    our_search, our_whole = np.diff(times).tolist()

    # Cosines that differ in the seventh place may come in either order.
    for ranked, pairs in zip(ours, theirs["neighbours"].values(), strict=True):
        assert np.allclose(np.array(ranked.scores), [cosine for _, cosine in pairs], atol=2e-6)
    name = f"Neighbours of {HEADWORDS:,} words among {WORDS:,} vectors of {DIMENSIONS}"
    yield Figure(name, our_search, "s")
    yield Figure("… speed over gensim's `most_similar`", their_search / our_search, "×", at_least=5)
    yield Figure("… with reading the file, on both sides", (their_load + their_search) / our_whole, "×")
    yield Figure(
        "`evalsite read` of those vectors: peak memory",
        timed_command(site, "read", path).megabytes,
        "MB",
        at_most=1000,
    )
