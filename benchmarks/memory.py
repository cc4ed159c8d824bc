"""The memory of all the site's processes together, with each shared page counted once (PSS)."""

import re
import time
from collections.abc import Iterator
from html import unescape

from benchmarks.figure import Figure
from tests.evalsite.server.load import Crowd, open_comparison, start_study
from tests.servers import wait_for
from tests.stack import Stack, megabytes

TARGET = 220
SETTLING_SECONDS = 35
"""A little longer than a lane stays after its last request."""


def measure(site: Stack, label: str, seed: int) -> Iterator[Figure]:
    comparison, server = open_comparison(site, 16, 200), site.serve()
    wait_for(lambda: site.health()["worker"])
    time.sleep(2)  # For the worker's children to start.
    yield Figure(f"Memory with no study running, all processes ({label})", megabytes(server), "MB", TARGET)
    with Crowd(site, comparison, pause=0) as crowd:
        crowd.wait_until_all_have_saved(200)
        yield Figure("… while 16 evaluators vote", megabytes(server), "MB", TARGET)

    admin, home = site.admin(), f"/comparisons/{comparison['id']}/"
    for path in re.findall('<img src="([^"]+)"', admin.get(home).text):
        admin.get(unescape(path)).raise_for_status()
    yield Figure("… while a researcher reads the results", megabytes(server), "MB")
    for format in ("csv", "xlsx"):
        admin.get(f"{home}downloads/clicks.{format}").raise_for_status()
    study = start_study(site)
    site.wait_for_jobs()
    admin.get(f"/studies/{study}/").raise_for_status()
    yield Figure("… just after two exports and a study as well", megabytes(server), "MB")
    time.sleep(SETTLING_SECONDS)
    yield Figure(f"… {SETTLING_SECONDS} s later", megabytes(server), "MB", TARGET)
