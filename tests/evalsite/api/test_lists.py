import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evalsite.api.models import issue_token
from evalsite.workspace import sharing
from tests.classifier_study import studies
from tests.comparisons import voting

DASHBOARD = "/api/v1/dashboard/"


def test_the_dashboard_lists_both_kinds_of_work_and_searches_them(api, researcher):
    voting.vote(voting.started(voting.opened(owner=researcher)), "apple", {"plum": 2})
    studies.draft(researcher)
    study, comparison = api.get(DASHBOARD).json()["results"]
    assert (study["type"], study["work"]["name"]) == ("study", "Office mail")
    assert "alpha leads" in comparison["overview"]["headline"]
    assert api.get(DASHBOARD, {"search": "OFFICE"}).json()["results"] == [study]


def test_following_next_gives_each_row_once_at_the_public_address(api, researcher, settings):
    settings.PUBLIC_URL = "https://lab.example"
    path = f"/api/v1/comparisons/{voting.opened(owner=researcher).pk}/evaluators/"
    api.post(path, {"count": 5})
    numbers, link = [], f"https://lab.example{path}?page_size=2"
    while link:
        assert link.startswith("https://lab.example/api/")
        page = api.get(link).json()
        numbers, link = numbers + [each["number"] for each in page["results"]], page["next"]
    assert numbers == [1, 2, 3, 4, 5]
    assert api.get(path, {"page": 9}).status_code == 404


@pytest.mark.django_db
def test_no_number_of_queries_grows_with_the_data(django_user_model, researcher, api, admin):
    first = voting.opened(owner=researcher)
    own = ["", "setup/", "evaluators/", "sharing/", "result/", "pages/1/", "downloads/evaluators.csv"]
    paths = ["dashboard/", "comparisons/", "studies/", "outputs/", "tokens/"]
    paths += [f"comparisons/{first.pk}/{each}" for each in own]

    def grow(name):
        sharing.share(first, django_user_model.objects.create_user(name).username)
        issue_token(researcher, name)
        studies.draft(researcher)
        for comparison in (first, voting.opened(owner=researcher)):
            voting.vote(voting.started(comparison), "apple", {"plum": 1}, comment=name)

    def count(client, path):
        assert client.get(f"/api/v1/{path}").getvalue()  # Fills any cache.
        with CaptureQueriesContext(connection) as queries:
            response = client.get(f"/api/v1/{path}")
            assert response.status_code == 200
            assert response.getvalue()
        return len(queries)

    def counts():
        return {path: count(api, path) for path in paths} | {"accounts/": count(admin, "accounts/")}

    grow("one")
    before = counts()
    grow("two")
    grow("three")
    assert counts() == before
