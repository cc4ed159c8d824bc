import io
import json
import zipfile

import pytest
from django.core.management import call_command

from evalsite.core.errors import InputError
from tests.comparisons.reports.crowds import SKETCH_A, SKETCH_B, csv_rows
from tests.comparisons.voting import opened, started, vote

pytestmark = pytest.mark.django_db


@pytest.fixture
def voted():
    vote(started(comparison := opened(SKETCH_A, SKETCH_B)), "eat", {"-ing": 2, "cat": -1})
    return comparison


@pytest.fixture
def export(capsysbinary):
    def run(*arguments):
        call_command("export", *map(str, arguments))
        return capsysbinary.readouterr().out

    return run


def test_json_with_no_table_is_the_result(export, voted):
    found = json.loads(export(voted.pk, "--format", "json"))
    assert [(each["name"], each["score"]) for each in found["systems"]] == [("alpha", 2), ("beta", -1)]
    assert (found["margin"], found["mean_margin"], found["interval"]) == (3, 3, None)


def test_the_default_is_the_tally_as_csv(export, voted):
    (row,) = csv_rows(export(voted.pk))
    assert (row["score_a"], row["score_b"], row["winner"]) == ("2", "-1", "alpha")


def test_a_plain_csv_has_the_exact_text(export, voted):
    assert csv_rows(export(voted.pk, "--table", "clicks"))[0]["item"] == "'-ing"
    plain = export(voted.pk, "--table", "clicks", "--plain")
    assert plain.startswith(b"evaluator,")
    assert csv_rows(plain)[0]["item"] == "-ing"


def test_all_gives_every_comparisons_tally(export, voted):
    opened()
    assert [row["margin"] for row in json.loads(export("--all", "--format", "json"))] == [3, 0]


def test_other_downloads_come_in_their_own_format(export, voted):
    assert "clicks.csv" in zipfile.ZipFile(io.BytesIO(export(voted.pk, "--download", "archive"))).namelist()
    assert export(voted.pk, "--download", "figure-margin", "--format", "pdf").startswith(b"%PDF")


def test_what_cannot_be_exported_gets_a_plain_message(export, voted):
    for arguments, message in [
        ([10**30], "There is no comparison"),
        ([voted.pk, "--format", "pdf"], "comes as csv, xlsx, json"),
        (["--all", "--table", "clicks"], "give an ID"),
    ]:
        with pytest.raises(InputError, match=message):
            export(*arguments)
