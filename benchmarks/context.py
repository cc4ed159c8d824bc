"""Finding concordance lines in a made-up corpus of 100 MB."""

import json
import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from benchmarks.figure import Figure
from benchmarks.inputs import SYLLABLES
from benchmarks.stopwatch import timed_command
from tests.stack import Stack

VOCABULARY = 200_000
LISTED = 30_000
"""Headwords and items are among this many commonest words, so most words of the corpus are matches."""


def write_corpus(path: Path, words: list[str], size: int, chance: random.Random) -> None:
    """Write sentences whose words follow Zipf's law."""
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    with path.open("wb") as file:
        while file.tell() < size:
            sentence = " ".join(chance.choices(words, cum_weights=weights, k=chance.randint(8, 35)))
            file.write(f"{sentence.capitalize()}.\n".encode())


def write_thesaurus(path: Path, words: list[str], headwords: int, chance: random.Random) -> Path:
    rows = (f"{headword}\t{item}\n" for headword in words[:headwords] for item in chance.sample(words, 10))
    path.write_text("headword\titem\n" + "".join(rows), encoding="utf-8")
    return path


def measure(site: Stack, label: str, seed: int, megabytes: int = 100) -> Iterator[Figure]:
    chance = random.Random(seed)
    made = ("".join(chance.choices(SYLLABLES, k=chance.randint(1, 5))) for _ in range(VOCABULARY))
    words = sorted(dict.fromkeys(made), key=len)
    write_corpus(corpus := site.folder / "corpus.txt", words, megabytes * 10**6, chance)
    for headwords in (500, 10_000):
        pair = [
            write_thesaurus(site.folder / f"{name}.tsv", words[:LISTED], headwords, chance) for name in "ab"
        ]
        opened = json.loads(site.run("compare", *pair, "--kind", "thesaurus", "--json").stdout)
        timing = timed_command(site, "context", opened["id"], "--corpus", corpus)
        name = f"Lines for {opened['pages']:,} pages of 20 items, from a corpus of {megabytes} MB"
        yield Figure(name, timing.seconds, "s", at_most=30)
        yield Figure("… peak memory", timing.megabytes, "MB", at_most=1000)
