"""What docs/api.md says, run against the real server under a sub-path."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from evalsite.workspace.api.errors import STATUSES
from tests.classifier_study import studies
from tests.comparisons import voting
from tests.conftest import require
from tests.evalsite.api.browsing import authorize, execute
from tests.stack import ROOT, Stack, Visitor

MANUAL = (ROOT / "docs" / "api.md").read_text()
MAKE_TOKEN = (
    "from evalsite.accounts.services import create; from evalsite.api.models import issue_token;"
    "print(issue_token(create('researcher'), 'manual'))"
)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("manual")) as site:
        site.url = site.env["EVALSITE_URL"] = f"{site.url}/lab"
        site.serve(command="web")
        site.env |= {"EVALSITE_TOKEN": site.python(MAKE_TOKEN), "no_proxy": "127.0.0.1"}
        for name, lists in [("A.csv", voting.FRUIT_A), ("B.csv", voting.FRUIT_B)]:
            (site.folder / name).write_bytes(voting.plain_csv(lists)[1])
        for file in studies.files().values():
            (site.folder / file.name).write_bytes(file.read())
        yield site


def run(lab, *command):
    return subprocess.run(command, env=lab.env, cwd=lab.folder, capture_output=True, text=True, timeout=120)


def test_the_example_script_gives_working_links_and_the_votes(lab):
    done = run(lab, sys.executable, ROOT / "docs" / "api_example.py", "A.csv", "B.csv")
    assert done.returncode == 0, done.stderr
    *links, verdict = done.stdout.splitlines()
    with Visitor(lab.url) as visitor:
        assert ["Start" in visitor.get(link).text for link in links] == [True] * 3
    assert "vote" in verdict.lower()
    assert "evaluator" in (lab.folder / "clicks.csv").read_text()


def test_the_example_script_stops_with_the_servers_message(lab):
    done = run(lab, sys.executable, ROOT / "docs" / "api_example.py", "A.csv", "A.csv")
    assert done.returncode == 1
    assert "identical" in done.stderr


def test_the_curl_commands_work_as_written(lab):
    require(shutil.which("curl"), "curl is not on PATH")
    made = [
        json.loads(run(lab, "sh", "-c", each).stdout)
        for each in re.findall(r"(?s)```sh\n(curl.*?)```", MANUAL)
    ]
    assert [each["owner"] for each in made] == ["researcher"] * 2
    assert all(each["page_url"].startswith(lab.url) for each in made)


def test_the_reference_works_under_a_sub_path(lab, new_tab):
    tab = new_tab()
    tab.goto(f"{lab.url}/api/v1/docs/")
    authorize(tab, lab.env["EVALSITE_TOKEN"])
    tab.get_by_role("button", name="Dismiss").click()
    assert '"username": "researcher"' in execute(tab, "See whose token this is")


def test_the_manual_lists_every_error():
    listed = re.findall(r"^\| (\d{3}) \| `(\w+)`", MANUAL, re.MULTILINE)
    assert listed == [(str(status), code) for status, (code, _) in STATUSES.items()]
