import csv
import io
import json

import pytest

from comparisons.reports import downloads
from tests.comparisons import voting


@pytest.fixture
def path(researcher):
    comparison = voting.opened(owner=researcher)
    voting.vote(voting.started(comparison), "apple", {"plum": 3, "tree": -1, "quince": 1}, comment="Hard one")
    voting.vote(voting.started(comparison), "oak", {"cask": -2})
    return f"/api/v1/comparisons/{comparison.pk}/"


def test_the_result_has_the_sums_and_matches_its_download(api, path):
    result = api.get(path + "result/").json()
    assert [(each["name"], each["score"]) for each in result["systems"]] == [("alpha", 2), ("beta", -1)]
    assert (result["margin"], result["mean_margin"], result["provisional"]) == (3, 1.5, True)
    assert json.loads(api.get(path + "downloads/result.json").getvalue()) == result


def test_a_page_comes_with_its_votes_and_comments(api, path):
    page = api.get(path + "pages/1/").json()
    assert (page["title"], page["scores"]) == ("apple", [2, 1])
    assert page["rows"][0]["sides"][0]["items"][0] == {"text": "plum", "plus": 3, "minus": 0, "points": 3}
    assert page["ballots"][0]["comment"] == "Hard one"
    assert api.get(path + "pages/4/").status_code == 404


def test_downloads_stream_under_their_documented_types(api, path):
    names = {
        extension: name
        for name, extensions in reversed(downloads.DOWNLOADS.items())
        for extension in extensions
    }
    for extension, name in names.items():
        response = api.get(f"{path}downloads/{name}.{extension}")
        assert response.streaming
        assert response["Content-Disposition"].endswith(f'.{extension}"')
        assert response.getvalue()


def test_a_download_that_does_not_exist_is_refused_before_it_starts(api, path, researcher):
    assert api.get(path + "downloads/secrets.csv").status_code == 404
    assert "csv, xlsx, json" in api.get(path + "downloads/clicks.png").json()["error"]["message"]
    draft = f"/api/v1/comparisons/{voting.draft(owner=researcher).pk}/"
    assert "draft" in api.get(draft + "downloads/clicks.csv").json()["error"]["message"]


def test_an_admin_downloads_everyones_tallies(admin, path):
    text = admin.get("/api/v1/comparisons/tallies.csv").getvalue().decode("utf-8-sig")
    assert [(row["owner"], row["margin"]) for row in csv.DictReader(io.StringIO(text))] == [
        ("researcher", "3")
    ]
