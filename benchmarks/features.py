"""Each feature through each interface, at the usual size or a multiple of it.

The usual comparison is 200 thesaurus headwords of 20 items, with 16,000 clicks. The usual study is 4 topics of
264 documents.
"""

import itertools
import random
import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.inputs import write_pair, write_systems
from benchmarks.stopwatch import Timing, timed, timed_command
from benchmarks.study import api_client, submit, write_paper_sized
from tests.stack import Stack, family

RUNS = 3
Rows = Iterator[tuple[str, Timing]]


class Tour:
    def __init__(self, site: Stack, times: int, seed: int) -> None:
        self.site, self.times, self.seed = site, times, seed
        self.server = site.serve()
        self.client = api_client(site)
        self.client.hooks["response"].append(lambda response, **_: response.raise_for_status())

    def time(self, action: Callable[[], object], runs: int = RUNS) -> Timing:
        return timed(action, partial(family, self.server), runs)

    def get(self, path: str) -> Timing:
        return self.time(partial(self.client.get, path))

    def post(self, path: str, data: dict[str, Any], **options: Any) -> Any:
        token = self.client.cookies["csrftoken"]
        return self.client.post(path, data={"csrfmiddlewaretoken": token, **data}, **options)

    def newest(self) -> int:
        return self.site.query("SELECT max(id) FROM workspace_work")[0][0]

    def settle(self, _: object = None) -> None:
        while self.site.query("SELECT 1 FROM workspace_job WHERE state IN ('waiting', 'running')"):
            time.sleep(0.05)

    def setting_up(self) -> Rows:
        a, b = write_pair(self.site.folder, "thesaurus", 200 * self.times, 20, self.seed)
        files = {"files_a": (a.name, a.read_bytes()), "files_b": (b.name, b.read_bytes())}
        yield "Read one output | command", timed_command(self.site, "read", a)
        yield "Upload to open voting | command", timed_command(self.site, "compare", a, b, "--kind=thesaurus")
        for interface, path in [("API", "/api/v1/comparisons/"), ("page", "/comparisons/new/")]:
            data = {"kind": "thesaurus"}
            send = partial(self.post if interface == "page" else self.client.post, path, data, files=files)
            yield f"Upload to preview | {interface}", self.time(lambda send=send: self.settle(send()))
        page, depths = f"/comparisons/{self.newest()}/", itertools.count(15)
        rules = {"seed": 0, "checks": 0, "click_cap": 99}

        def by_page() -> None:
            self.settle(self.post(f"{page}setup/", rules | {"depth": next(depths)}))

        def by_api() -> None:
            self.settle(self.client.patch(f"/api/v1{page}setup/rules/", json={"depth": next(depths)}))

        yield "Change a rule, new preview | page", self.time(by_page)
        yield "Change a rule, new preview | API", self.time(by_api)
        yield "Open voting | API", self.time(partial(self.client.post, f"/api/v1{page}open/"), 1)

    def voting(self) -> Rows:
        pk = self.newest()
        page, api = f"/comparisons/{pk}/", f"/api/v1/comparisons/{pk}/"
        self.site.python(f"from benchmarks.crowd import fill; fill({pk}, {16_000 * self.times}, {self.seed})")
        invited = self.client.post(f"{api}evaluators/", json={"count": RUNS}).json()["evaluators"]
        links = (evaluator["url"] for evaluator in invited)
        (wording,) = re.findall('name="wording" value="([^"]+)"', self.client.get(invited[0]["url"]).text)
        yield "Press Start | page", self.time(lambda: self.client.post(next(links), {"wording": wording}))
        for feature, on_page, in_api in [
            ("Dashboard", "/", "/api/v1/dashboard/"),
            ("Evaluators", f"{page}evaluators/", f"{api}evaluators/"),
            ("Result", page, f"{api}result/"),
        ]:
            yield f"{feature} | page", self.get(on_page)
            yield f"{feature} | API", self.get(in_api)
        yield "Result | command", timed_command(self.site, "export", pk, "--format=json")
        yield "Table of items | page", self.get(f"{page}tables/items/")
        for feature, name, format in [
            ("Figure as PDF", "figure-pages", "pdf"),
            ("Clicks as CSV", "clicks", "csv"),
            ("Archive", "archive", "zip"),
        ]:
            yield (
                f"{feature} | page",
                self.time(partial(self.client.get, f"{page}downloads/{name}.{format}"), 1),
            )
            option = "--table" if name == "clicks" else "--download"
            yield (
                f"{feature} | command",
                timed_command(self.site, "export", pk, option, name, "--format", format),
            )
        yield "Clicks as XLSX | API", self.time(partial(self.client.get, f"{api}downloads/clicks.xlsx"), 1)

    def ranking(self) -> Rows:
        site, headwords = self.site, 200 * self.times
        *first, late, later = write_systems(site.folder, 6, headwords, self.seed)
        files = [("files", (path.name, path.read_bytes())) for path in first]
        yield (
            "Four systems: upload to open voting | command",
            timed_command(site, "compare", *first, "--kind=thesaurus"),
        )
        pk = self.newest()
        page, api = f"/comparisons/{pk}/", f"/api/v1/comparisons/{pk}/"
        send = partial(self.client.post, "/api/v1/comparisons/", {"kind": "thesaurus"}, files=files)
        yield "Four systems: upload to preview | API", self.time(lambda: self.settle(send()), 1)
        site.python(f"from benchmarks.crowd import fill; fill({pk}, {16_000 * self.times}, {self.seed})")
        yield "Ranking | page", self.get(page)
        yield "Ranking | API", self.get(f"{api}result/")
        yield "Ranking as LaTeX | command", timed_command(site, "export", pk, "--download=latex")
        yield "Add a system | command", timed_command(site, "add", pk, late)

        def add() -> None:
            self.settle(
                self.client.put(f"{api}next-round/", files={"files": (later.name, later.read_bytes())})
            )
            self.client.post(f"{api}next-round/open/")

        yield "Add a system | API", self.time(add, 1)
        yield from self.judging(pk)

    def judging(self, pk: int) -> Rows:
        page, api, chance = f"/comparisons/{pk}/", f"/api/v1/comparisons/{pk}/", random.Random(self.seed)
        yield (
            "Sheet of six systems | page",
            self.time(partial(self.client.get, f"{page}downloads/sheet.csv"), 1),
        )
        ids = [
            line.split(",")[0] for line in self.client.get(f"{api}downloads/sheet.csv").text.splitlines()[1:]
        ]
        votes = self.site.folder / "votes.csv"
        votes.write_text("id,vote\n" + "".join(f"{id},{chance.choice([-1, 0, 1])}\n" for id in ids))
        send = partial(
            self.client.post, f"{api}models/", {"name": "m"}, files={"votes": ("v.csv", votes.read_bytes())}
        )
        yield "A model's votes on it | API", self.time(send, 1)
        yield (
            "A model's votes on it | command",
            timed_command(self.site, "judge", pk, "--name=m", "--votes", votes),
        )
        yield "Ranking with a model | page", self.get(page)

    def studying(self) -> Rows:
        folder = write_paper_sized(self.site.folder / "study", 4, self.seed, size=264 * self.times)
        paths: dict[str, Path] = {
            "documents": folder / "documents.jsonl",
            "judgments": folder / "judgments.csv",
        }
        files = {role: (path.name, path.read_bytes()) for role, path in paths.items()}
        yield (
            "Study: upload to set-up | page",
            self.time(lambda: self.settle(self.post("/studies/new/", {}, files=files))),
        )
        yield (
            "Study: upload to report | API",
            self.time(partial(submit, self.client, folder, {"authority": "authority"}), 1),
        )
        options = [part for role, path in paths.items() for part in (f"--{role}", path)]
        yield (
            "Study: files to report | command",
            timed_command(self.site, "study", *options, "--authority=authority", "--out=out"),
        )
        page = f"/studies/{self.newest()}/"
        yield "Study: report | page", self.get(page)
        yield "Study: report | API", self.get(f"/api/v1{page}report/")
        yield "Study: list to recheck | page", self.get(f"{page}recheck/")
        yield "Study: disputed documents | page", self.get(f"{page}topics/1/")
        yield (
            "Study: everything as a zip | page",
            self.time(partial(self.client.get, f"{page}results.zip"), 1),
        )

    def backing_up(self) -> Rows:
        yield "Back up all of the above | command", timed_command(self.site, "backup", "backup.zip")
        self.site.stop()
        yield "Restore it | command", timed_command(self.site, "restore", "backup.zip", "--force")


def measure(site: Stack, times: int, seed: int) -> dict[str, Timing]:
    tour = Tour(site, times, seed)
    return dict(
        itertools.chain(tour.setting_up(), tour.voting(), tour.ranking(), tour.studying(), tour.backing_up())
    )
