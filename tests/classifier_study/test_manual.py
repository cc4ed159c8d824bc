import re
import shlex
from pathlib import Path

import pytest
from django.core.management import call_command

from classifier_study.method.report.outcome import Outcome
from tests.classifier_study.studies import files

MANUAL = (Path(__file__).parents[2] / "docs" / "first-study.md").read_text(encoding="utf-8")


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """The outcomes that get saved, in a folder that holds the samples. Drawing is tested elsewhere."""
    outcomes = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Outcome, "save", lambda outcome, *where: outcomes.append(outcome))
    for file in files().values():
        Path(file.name).write_bytes(file.read())
    return outcomes


def test_the_manuals_command_and_script_give_the_same_report(saved):
    command, script = (
        re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1] for language in ("sh", "python")
    )
    call_command(*shlex.split(command)[1:])
    exec(script, {})
    assert saved[0].report == saved[1].report
