import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from comparisons.method.pages.rules import RANGES, Rules
from comparisons.models import Click, Comparison, Output
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Upload
from tests.comparisons import voting
from tests.evalsite.api.calling import api_client

NEW = "/api/v1/comparisons/"


def file(name, lists):
    return SimpleUploadedFile(name, lists if isinstance(lists, bytes) else voting.plain_csv(lists)[1])


def create(api, a=voting.FRUIT_A, b=voting.FRUIT_B, **fields):
    files = {"files_a": [file("old.csv", a)], "files_b": [file("new.csv", b)]}
    return api.post(NEW, {"kind": "thesaurus", **files, **fields}, format="multipart")


def at(comparison, path=""):
    return f"{NEW}{comparison.pk}/{path}"


def test_two_uploads_become_a_draft_whose_setup_tells_what_was_read(api, researcher):
    made = create(api, name_b="2013", rules=json.dumps({"depth": 2}))
    assert made.status_code == 201
    assert {
        "name": "old against 2013",
        "state": "draft",
        "owner": "researcher",
    }.items() <= made.json().items()
    setup = api.get(f"{NEW}{made.json()['id']}/setup/").json()
    assert setup["ready"]
    assert setup["rules"] == vars(Rules(depth=2))
    assert setup["output_a"]["contents"]["items"] == 9
    assert setup["output_a"]["upload"]["report"]["preview"]["roles"] == {"headword": 1, "item": 2}
    assert setup["preview"]["pages"] == 3
    assert setup["preview"]["systems"][0]["examples"] == ["plum", "chive", "elm", "ash"]


def test_large_files_are_read_in_the_background(api, monkeypatch):
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    path = f"{NEW}{create(api).json()['id']}/"
    waiting = api.get(path + "setup/").json()
    assert (waiting["status"]["working"], waiting["ready"], waiting["preview"]) == (True, False, None)
    assert "still being prepared" in api.post(path + "open/").json()["error"]["message"]
    jobs.drain()
    assert api.get(path + "setup/").json()["ready"]
    assert api.post(path + "open/").json()["state"] == "open"


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"b": voting.FRUIT_A}, "identical"),
        ({"b": b""}, "new.csv"),
        ({"files_b": []}, "files_b: Send at least one file"),
        ({"files_b": ""}, "files_b: Send at least one file"),
        ({"kind": "lexicon"}, "kind:"),
        ({"rules": "{depth"}, "rules: This is not valid JSON"),
        ({"rules": '{"depht": 3}'}, "rules.depht: Unknown"),
        ({"rules": '{"depth": 0}'}, "rules.depth: Expected `int` >= 1."),
        ({"rules": "[]"}, "rules:"),
        ({"depth": 3}, "depth: Unknown"),
        ({"options_a": '{"encoding": "klingon"}'}, "klingon"),
        ({"output_a": 10**30}, "output_a:"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing_behind(api, fields, words):
    response = create(api, **fields)
    assert response.status_code == 400
    assert words in response.json()["error"]["message"]
    assert not Comparison.objects.exists()
    assert not Upload.objects.exists()


def test_only_its_owner_can_reuse_an_output(api, django_user_model):
    create(api)
    listed = {each["name"]: each["id"] for each in api.get("/api/v1/outputs/").json()["results"]}
    body = {"kind": "thesaurus", "output_a": listed["new"], "output_b": listed["old"]}
    assert api.post(NEW, body).json()["systems"] == ["new", "old"]
    assert Output.objects.count() == 2
    assert api.post(NEW, body | {"name_a": "other"}).json()["systems"] == ["other", "old"]
    other = api_client(django_user_model.objects.create_user("other"))
    assert other.post(NEW, body).json()["error"]["fields"].keys() == {"output_a", "output_b"}


def test_a_wrong_reading_can_be_corrected(api):
    table = b"headword,item,other\napple,pear,fig\napple,plum,\napple,tree,date\n"
    path = f"{NEW}{create(api, a=table).json()['id']}/setup/"
    setup = api.put(path + "a/options/", {"columns": {"headword": "1", "item": "other"}}).json()
    assert setup["preview"]["systems"][0]["examples"] == ["fig", "date"]
    skipped = api.get(path + "a/skipped.csv", HTTP_ACCEPT="text/csv")
    assert [row["line"] for row in csv.DictReader(io.StringIO(skipped.getvalue().decode("utf-8-sig")))] == [
        "3"
    ]
    refused = api.put(path + "a/options/", {"columns": {"headword": "1", "item": "nowhere"}}).json()
    assert not refused["ready"]
    assert "nowhere" in refused["output_a"]["upload"]["problem"]
    assert api.put(path + "c/options/", {}).status_code == 404


def test_rules_left_out_stay_and_opening_freezes_them(api, researcher):
    draft = voting.draft(owner=researcher, depth=2)
    setup = api.patch(at(draft, "setup/rules/"), {"headwords": ["oak"]}).json()
    assert (setup["rules"]["depth"], setup["preview"]["pages"]) == (2, 1)
    assert api.patch(at(draft, "setup/rules/"), {"depth": None}).json()["preview"]["account"]["depth"] == 3
    api.post(at(draft, "open/"))
    assert "frozen" in api.patch(at(draft, "setup/rules/"), {"depth": 1}).json()["error"]["message"]


@pytest.mark.parametrize("rule", RANGES)
def test_each_rule_is_held_to_the_methods_own_range(api, researcher, rule):
    path, (low, high) = at(voting.draft(owner=researcher), "setup/rules/"), RANGES[rule]
    for value in (low - 1, high + 1, "3", 1.5, True):
        assert list(api.patch(path, {rule: value}).json()["error"]["fields"]) == [rule]
    assert api.patch(path, {rule: high}).json()["rules"][rule] == high


def test_a_comparison_is_opened_paused_closed_duplicated_and_deleted(api, researcher):
    draft = voting.draft(owner=researcher)
    assert api.post(at(draft, "pause/")).status_code == 400
    states = [api.post(at(draft, f"{step}/")).json()["state"] for step in ("open", "pause", "open", "close")]
    assert states == ["open", "paused", "open", "closed"]
    assert api.patch(at(draft), {"name": "Fruit"}).json()["name"] == "Fruit"
    copy = api.post(at(draft, "duplicate/")).json()
    assert (copy["name"], copy["state"]) == ("Copy of Fruit", "draft")
    assert api.delete(at(draft)).status_code == 204
    assert [each["id"] for each in api.get(NEW).json()["results"]] == [copy["id"]]


def test_settings_are_checked_as_on_the_page(api, researcher):
    path = at(voting.opened(owner=researcher), "settings/")
    changed = api.patch(path, {"pages_each": 2, "questions": "Expertise | linguist | other"}).json()
    assert tuple(changed) == Comparison.SETTINGS
    for bad in [
        {"completion_url": "javascript:alert(1)"},
        {"questions": "\n".join("abcdefghijk")},
        {"name": ""},
    ]:
        assert api.patch(path, bad).status_code == 400
    assert api.get(path).json() == changed
    assert changed["pages_each"] == 2


def test_invited_evaluators_get_working_links_and_can_be_followed(api, researcher, client):
    comparison = voting.opened(owner=researcher)
    invited = api.post(at(comparison, "evaluators/"), {"count": 2, "labels": ["first"]}).json()["evaluators"]
    assert [(each["number"], each["label"]) for each in invited] == [(1, "first"), (2, "")]
    assert client.post(invited[0]["url"]).status_code == 302
    voting.vote(comparison.evaluators.get(number=1), "apple", {"plum": 2})
    first, second = api.get(at(comparison, "evaluators/")).json()["results"]
    assert (first["state"], first["pages"], first["finished"], first["clicks"]) == ("started", 3, 1, 2)
    assert second == invited[1]


def test_an_evaluator_is_excluded_revoked_restored_and_erased(api, researcher, client):
    comparison = voting.opened(owner=researcher)
    voting.vote(evaluator := voting.started(comparison), "apple", {"plum": 1})
    path = at(comparison, "evaluators/1/")
    assert api.patch(path, {"exclusion": "Too quick"}).json()["exclusion"] == "Too quick"
    assert api.patch(path, {"revoked": True}).json()["exclusion"] == "Too quick"
    assert client.get(evaluator.path).status_code == 404
    assert api.patch(path, {"revoked": False, "exclusion": ""}).json()["exclusion"] == ""
    assert client.get(evaluator.path).status_code == 200
    assert api.delete(path).status_code == 204
    assert not Click.objects.exists()
    assert api.get(path).status_code == 404


@pytest.mark.parametrize(
    ("path", "key"), [("open-link/", "open_url"), ("sharing/public-link/", "public_url")]
)
def test_a_link_works_until_it_is_revoked(api, researcher, client, path, key):
    path = at(voting.opened(owner=researcher), path)
    url = api.put(path).json()[key]
    assert api.put(path).json()[key] == url
    assert client.get(url).status_code == 200
    assert api.delete(path).status_code == 204
    assert client.get(url).status_code == 404


def test_a_colleague_reads_it_for_as_long_as_it_is_shared(api, researcher, django_user_model):
    comparison = voting.opened(owner=researcher)
    colleague = api_client(django_user_model.objects.create_user("col.league@lab"))
    assert api.post(at(comparison, "sharing/colleagues/"), {"username": "nobody"}).status_code == 400
    shared = api.post(at(comparison, "sharing/colleagues/"), {"username": "col.league@lab"}).json()
    assert shared == {"colleagues": ["col.league@lab"], "public_url": None}
    assert colleague.get(at(comparison)).status_code == 200
    assert api.delete(at(comparison, "sharing/colleagues/col.league@lab/")).status_code == 204
    assert colleague.get(at(comparison)).status_code == 404


def test_a_drafts_pages_can_be_read_and_its_systems_renamed(api, researcher):
    draft = voting.draft(owner=researcher)
    first = api.get(at(draft, "setup/pages/")).json()["results"][0]
    assert [[item[0] for item in side] for side in first["rows"][0]["sides"]] == [
        ["plum", "tree"],
        ["quince", "laptop"],
    ]
    assert api.put(at(draft, "setup/b/name/"), {"name": "2013"}).status_code == 200
    assert api.get(at(draft)).json()["systems"] == ["alpha", "2013"]
