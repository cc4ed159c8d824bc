"""Run the benchmarks, or the named ones, and print each figure beside its target as Markdown."""

import argparse
import secrets
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from benchmarks import (
    ballot,
    contention,
    context,
    dealing,
    features,
    importing,
    memory,
    neighbours,
    results,
    saves,
    savings,
    setting_up,
    solver,
    stalling,
    starting,
    study,
)
from benchmarks.figure import Figure, rounded
from tests.servers import Postgres, Redis
from tests.stack import Stack

DATABASES = ("SQLite", "PostgreSQL")


@contextmanager
def new_site(database: str = "SQLite") -> Iterator[Stack]:
    with ExitStack() as running:
        servers = {}
        if database == "PostgreSQL":
            servers = {
                "postgres": running.enter_context(Postgres(synced=True)),
                "redis": running.enter_context(Redis()),
            }
        site = Stack(running.enter_context(tempfile.TemporaryDirectory()), **servers)
        running.callback(site.stop)
        yield site


def on(
    databases: Iterable[str], measure: Callable[[Stack, str, int], Iterator[Figure]], seed: int
) -> Iterator[str]:
    for database in databases:
        with new_site(database) as site:
            yield from (figure.row() for figure in measure(site, database, seed))


def solver_table(seed: int) -> Iterator[str]:
    yield "\n| Topic | Documents | Fits | Ours | `LinearSVC` | Precomputed `SVC` | Over the faster | Error |"
    yield "|---|---|---|---|---|---|---|---|"
    for row in solver.measure():
        times = [row[f"{route}seconds"] for route in ("", "linear_svc_", "precomputed_svc_")]
        is_dense = "dense" in row["topic"].lower()
        reached, target = (row["ratio_over_linear_svc"], 15) if is_dense else (row["ratio"], 25)
        ratio = f"{rounded(reached)} ×" + (": **missed**" if reached < target else "")
        cells = [
            row["topic"],
            f"{row['documents']:,}",
            row["fits"],
            *(f"{rounded(t)} s" if t else "–" for t in times),
        ]
        yield f"| {' | '.join(map(str, cells))} | {ratio} | {row['margin_error']:.5f} |"


def feature_table(seed: int) -> Iterator[str]:
    columns = {}
    for times in (1, 10):
        with new_site() as site:
            columns[f"{times}×"] = features.measure(site, times, seed)
    yield f"\n| Feature | Through | {' | '.join(columns)} |"
    yield "|---" * (2 + len(columns)) + "|"
    for name in next(iter(columns.values())):
        yield f"| {name} | {' | '.join(str(column[name]) for column in columns.values())} |"


TARGETS: dict[str, Callable[[int], Iterator[str]]] = {
    "ballot": lambda seed: on(DATABASES[:1], ballot.measure, seed),
    "saves": lambda seed: on(DATABASES, saves.measure, seed),
    "contention": lambda seed: on(DATABASES[:1], contention.measure, seed),
    "stalling": lambda seed: on(DATABASES[:1], stalling.measure, seed),
    "memory": lambda seed: on(DATABASES[:1], memory.measure, seed),
    "dealing": lambda seed: on(DATABASES, dealing.measure, seed),
    "starting": lambda seed: on(DATABASES, starting.measure, seed),
    "importing": lambda seed: on(DATABASES[:1], importing.measure, seed),
    "setting-up": lambda seed: on(DATABASES[:1], setting_up.measure, seed),
    "neighbours": lambda seed: on(DATABASES[:1], neighbours.measure, seed),
    "context": lambda seed: on(DATABASES[:1], context.measure, seed),
    "savings": lambda seed: (figure.row() for figure in savings.measure(seed)),
    "results": lambda seed: on(DATABASES, results.measure, seed),
    "study": lambda seed: on(DATABASES, study.measure, seed),
}
PARTS = TARGETS | {"solver": solver_table, "features": feature_table}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(10**6), help="of the inputs; new each run"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    parts = [part for part in PARTS if part in (options.parts or PARTS)]
    print(f"Seed {options.seed}")
    if parts[0] in TARGETS:
        print("\n| Measure | Measured | Target |\n|---|---|---|")
    for part in parts:
        for line in PARTS[part](options.seed):
            print(line, flush=True)


if __name__ == "__main__":
    main()
