"""From upload to open voting: a ranking of eight systems, and two outputs at the limit of their size."""

from collections.abc import Iterator

from benchmarks.figure import Figure
from benchmarks.inputs import write_pair
from benchmarks.stopwatch import timed_command
from evalsite.core import limits
from tests.stack import Stack

SYSTEMS, HEADWORDS, SAMPLE, DEPTH = 8, 10_000, 500, 20
LONGEST = limits.OUTPUT_ENTRIES // (10 * HEADWORDS)


def _variants(site: Stack, seed: int) -> list[str]:
    """Write thesauri of the same headwords. Each takes its items from a pair's two in its own pattern."""
    pair = write_pair(site.folder, "thesaurus", HEADWORDS, DEPTH, seed)
    a, b = (path.read_text("utf-8").splitlines(keepends=True) for path in pair)
    for system in range(SYSTEMS + 1):
        lines = (
            both[(number + system) % (SYSTEMS + 1) < 4] for number, both in enumerate(zip(a, b, strict=True))
        )
        (site.folder / f"variant-{system}.tsv").write_text("".join(lines), "utf-8")
    return [f"variant-{system}.tsv" for system in range(SYSTEMS + 1)]


def measure(site: Stack, label: str, seed: int) -> Iterator[Figure]:
    site.run("account")  # Creates the database.
    *first, late = _variants(site, seed)
    ranking = timed_command(site, "compare", *first, "--kind", "thesaurus", "--sample", SAMPLE)
    name = f"Upload to open voting, {SYSTEMS} systems of {HEADWORDS:,} headwords, a sample of {SAMPLE}"
    yield Figure(name, ranking.seconds, "s", at_most=10)
    yield Figure("… peak memory", ranking.megabytes, "MB", at_most=1000)
    newest = site.python(
        "from comparisons.models import Comparison; print(Comparison.objects.latest('pk').pk)"
    )
    yield Figure("… adding a ninth", timed_command(site, "add", newest, late).seconds, "s")
    pair = write_pair(site.folder, "thesaurus", 10 * HEADWORDS, LONGEST, seed)
    largest = timed_command(site, "compare", *pair, "--kind", "thesaurus")
    yield Figure(
        f"Two thesauri of {10 * HEADWORDS * LONGEST:,} entries, every headword", largest.seconds, "s"
    )
    yield Figure("… peak memory", largest.megabytes, "MB", at_most=1000)
