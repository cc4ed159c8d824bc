import pytest

from evalsite.accounts import services as accounts
from tests.comparisons import voting


@pytest.mark.parametrize(("name", "typed"), [("Émile", "émile"), ("ada", "ADA"), ("Žofie", "z\u030cofie")])
def test_a_colleague_is_added_and_removed_in_any_letter_case(api, researcher, name, typed):
    accounts.create(name)
    sharing = f"/api/v1/comparisons/{voting.draft(owner=researcher).pk}/sharing/"
    assert api.post(f"{sharing}colleagues/", {"username": typed}).json()["colleagues"] == [name]
    assert api.delete(f"{sharing}colleagues/{typed}/").status_code == 204
    assert api.get(sharing).json()["colleagues"] == []


@pytest.mark.parametrize("name", ["nobody", "researcher"])
def test_removing_someone_who_is_no_colleague_is_an_error(api, researcher, name):
    answer = api.delete(f"/api/v1/comparisons/{voting.draft(owner=researcher).pk}/sharing/colleagues/{name}/")
    assert (answer.status_code, answer.json()["error"]["message"]) == (
        404,
        f"This is not shared with “{name}”.",
    )
