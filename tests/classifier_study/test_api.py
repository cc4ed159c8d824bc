import pytest

from classifier_study.models import Study
from evalsite.workspace import jobs, sharing
from tests.classifier_study.studies import draft, files, finished
from tests.evalsite.api.calling import api_client

pytestmark = pytest.mark.django_db


def test_a_study_goes_from_upload_to_deletion(researcher):
    api = api_client(researcher)
    made = api.post("/api/v1/studies/", files(), format="multipart").json()
    root = f"/api/v1/studies/{made['id']}/"
    assessors = api.get(root + "setup/").json()["contents"]["assessors"]
    assert [each["name"] for each in assessors] == ["contractor", "junior", "senior"]
    plan = api.put(root + "setup/settings/", {"authority": "senior", "simulations": 3}).json()["plan"]
    assert [topic["documents"] for topic in plan["topics"]] == [240, 240]
    states = [api.post(f"{root}{step}/").json()["status"]["state"] for step in ("start", "cancel", "start")]
    assert states == ["running", "cancelled", "running"]
    assert api.get(root + "report/").status_code == 400
    jobs.drain()

    report = api.get(root + "report/").json()
    assert api.get("/api/v1/studies/").json()["results"][0]["answer"] == report["answer"]
    topics = api.get(root + "topics/").json()["results"]
    assert sum(each["conditions"]["self"]["f1"] for each in topics) / 2 == report["means"]["self"]["f1"]
    assert api.get(root + "topics/1/disputes/").json()["results"][0]["opinions"][0]["assessor"] == "senior"
    prices = {
        "label_prices": {"senior": 4, "junior": 1, "contractor": 2},
        "review_price": 0,
        "collection_size": 9,
    }
    assert [each["saving"] for each in api.post(root + "cost/", prices).json()["costs"]] == [480, 720]
    for path, start in {"tables/topics.xlsx": b"PK", "figures/effort.png": b"\x89PNG"}.items():
        assert api.get(root + path).getvalue().startswith(start)

    again = api.post(root + "duplicate/").json()
    assert again["status"]["state"] == "draft"
    assert api.delete(root).status_code == 204
    assert Study.objects.get().pk == again["id"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"authority": "nobody"}, "contractor, junior and senior"),
        ({"authority": "senior", "simulations": 1001}, "1000"),
        ({"authority": "senior", "c": 0}, "from 0.01"),
        ({"authority": "senior", "simulation": 3}, "Unknown"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(researcher, settings, message):
    answer = api_client(researcher).put(f"/api/v1/studies/{draft(researcher).pk}/setup/settings/", settings)
    assert answer.status_code == 400
    assert message in answer.text


def test_a_colleague_reads_the_results_and_nothing_else(researcher, django_user_model):
    study, api = finished(researcher), api_client(django_user_model.objects.create_user("other"))
    root = f"/api/v1/studies/{study.pk}/"
    assert api.get(root + "report/").status_code == 404
    sharing.share(study, "other")
    assert api.get(root + "report/").status_code == 200
    refused = [api.get(root + "setup/"), api.post(root + "duplicate/"), api.delete(root)]
    assert {each.status_code for each in refused} == {403}
