"""A study from upload to finished report, through a running server, and from the command line.

The clock covers uploading, reading, set-up, stemming, queueing, training, metrics and drawing.
"""

import csv
import gzip
import json
import random
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.figure import Figure
from benchmarks.solver import STUDIES
from benchmarks.stopwatch import timed, timed_command
from tests.stack import Stack, Visitor, family

LONGEST_WAIT = 600
_ISSUE_TOKEN = (
    "from django.contrib.auth.models import User; from evalsite.api.models import issue_token; "
    "print(issue_token(User.objects.get(), 'benchmark'))"
)


def write_paper_sized(folder: Path, topics: int, seed: int, size: int = 264) -> Path:
    """Like the paper's: 264 news stories a topic, up to 73 relevant, and two stand-ins who agree at an F1 near 0.63.

    The stories and the authority's labels are Reuters-21578's categories. The stand-ins are made up.
    """
    chance = random.Random(seed)
    with gzip.open(STUDIES / "reuters" / "documents.jsonl.gz") as lines:
        stories = [json.loads(line) for line in lines]
    categories = Counter(category for story in stories for category in story["categories"])
    texts, rows = {}, [["topic", "doc_id", "assessor", "label"]]
    for topic, found in categories.most_common(topics):
        relevant = chance.sample(
            [story for story in stories if topic in story["categories"]], min(found, 73 * size // 264)
        )
        others = chance.sample(
            [story for story in stories if topic not in story["categories"]], size - len(relevant)
        )
        for story in relevant + others:
            texts[story["doc_id"]], truth = story["text"], topic in story["categories"]
            rows.append([topic, story["doc_id"], "authority", str(int(truth))])
            share = 0.63 if truth else 0.37 * len(relevant) / len(others)
            rows += [
                [topic, story["doc_id"], name, str(int(chance.random() < share))] for name in ("one", "two")
            ]
    folder.mkdir()
    documents = (json.dumps({"doc_id": doc_id, "text": text}) for doc_id, text in texts.items())
    (folder / "documents.jsonl").write_text("\n".join(documents))
    with (folder / "judgments.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder


def submit(api: Visitor, folder: Path, settings: dict[str, Any]) -> tuple[float, int]:
    """The seconds from the start of the upload to the finished report, and the number of topics in it."""
    names = {"documents": "documents.jsonl", "judgments": "judgments.csv"}
    files = {role: (name, (folder / name).read_bytes()) for role, name in names.items()}
    start = time.perf_counter()
    root = f"/api/v1/studies/{api.post('/api/v1/studies/', files=files).json()['id']}/"

    def wait_while(state: str) -> None:
        while api.get(root).json()["status"]["state"] == state:
            if time.perf_counter() - start > LONGEST_WAIT:
                raise TimeoutError(f"The study is still {state}.")
            time.sleep(0.1)

    wait_while("reading")
    api.put(root + "setup/settings/", json=settings).raise_for_status()
    api.post(root + "start/").raise_for_status()
    wait_while("running")
    report = api.get(root + "report/").json()
    if report["failed"]:
        raise RuntimeError(f"Topics failed: {report['failed']}")
    return time.perf_counter() - start, report["topics"]


def api_client(site: Stack) -> Visitor:
    """The admin, signed in and with a token, once the worker is up and warm."""
    client = site.admin()
    client.headers["Authorization"] = f"Bearer {site.python(_ISSUE_TOKEN)}"
    submit(client, write_paper_sized(site.folder / "warm", 2, seed=-1), {"authority": "authority"})
    return client


def _four_small_topics(site: Stack, seed: int) -> Iterator[Figure]:
    folder = write_paper_sized(site.folder / "small", 4, seed)
    files = ["--documents", folder / "documents.jsonl", "--judgments", folder / "judgments.csv"]
    study = partial(timed_command, site, "study", *files, "--authority=authority", "--out=small-out")
    yield Figure(
        "`evalsite study` on four small topics, every file written", study().seconds, "s", at_most=2.5
    )
    yield Figure("… with logistic regression as a variant", study("--classifier=logistic").seconds, "s")


def measure(site: Stack, label: str, seed: int) -> Iterator[Figure]:
    site.serve()
    api, fibrosis = api_client(site), STUDIES / "cystic-fibrosis"
    seconds, topics = submit(
        api, write_paper_sized(site.folder / "paper", 39, seed), {"authority": "authority"}
    )
    yield Figure(
        f"Study of the paper's size, {topics} topics, upload to report ({label})", seconds, "s", at_most=5
    )
    seconds, topics = submit(api, fibrosis, {"authority": "REW", "unjudged": "irrelevant"})
    yield Figure(
        f"Cystic fibrosis study, {topics} topics, upload to report ({label})", seconds, "s", at_most=30
    )
    if site.postgres is None:
        files = ["--documents", fibrosis / "documents.jsonl", "--judgments", fibrosis / "judgments.csv"]
        command = timed_command(
            site, "study", *files, "--authority=REW", "--unjudged-irrelevant", "--out=out"
        )
        yield Figure("… by `evalsite study`, every file written", command.seconds, "s", at_most=30)
        yield from _four_small_topics(site, seed)
        large = write_paper_sized(site.folder / "large", 1, seed, size=14_000)
        # Workers start on demand, so the processes are listed anew for each sample.
        server = partial(family, site.processes[0])
        worker = timed(lambda: submit(api, large, {"authority": "authority"}), server)
        yield Figure("One topic of 14,000 documents, upload to report", worker.seconds, "s")
        yield Figure("… peak memory of a worker", worker.megabytes, "MB", at_most=1000)
