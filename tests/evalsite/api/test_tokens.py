import pytest
from django.core import serializers
from django.urls import reverse
from knox.models import AuthToken

from evalsite.api.models import Token, issue_token
from tests.accessibility import assert_accessible

ME = "/api/v1/accounts/me/"


def status_with(client, token):
    return client.get(ME, headers={"Authorization": f"Bearer {token}"}).status_code


def test_a_token_is_made_shown_once_and_revoked_in_the_browser(researcher_tab, client):
    tab = researcher_tab
    tab.goto("/")
    tab.get_by_role("link", name="API").click()
    assert_accessible(tab)
    tab.get_by_label("Name").fill("<b>laptop</b>")
    tab.get_by_role("button", name="Make a token").click()
    token = tab.get_by_role("textbox", name="the new token").input_value()
    assert_accessible(tab)
    assert status_with(client, token) == 200
    tab.reload()
    assert (token in tab.content(), Token.objects.count()) == (False, 1)
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.get_by_role("button", name="Revoke <b>laptop</b>").click()
    tab.get_by_text("“<b>laptop</b>” is revoked.").wait_for()
    assert status_with(client, token) == 401


def test_the_database_does_not_hold_the_token(researcher):
    token = issue_token(researcher, "script")
    assert token not in serializers.serialize("json", [*AuthToken.objects.all(), *Token.objects.all()])


@pytest.mark.parametrize("change", [lambda t: t[:15], lambda t: t + "0", lambda t: "\xff" + t, lambda t: ""])
def test_anything_but_the_whole_token_is_refused(researcher, client, change):
    assert status_with(client, change(issue_token(researcher, "script"))) == 401


def test_a_session_does_not_open_the_api(signed_in):
    response = signed_in.get(ME)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_each_person_lists_and_revokes_only_their_own_tokens(api, admin, researcher, signed_in):
    (own,), (theirs,) = (each.get("/api/v1/tokens/").json()["results"] for each in (api, admin))
    assert api.delete(f"/api/v1/tokens/{theirs['key']}/").status_code == 404
    signed_in.post(reverse("api:tokens"), {"revoke": theirs["key"]})
    assert admin.get(ME).status_code == 200
    assert api.delete(f"/api/v1/tokens/{own['key']}/").status_code == 204
    assert api.get(ME).status_code == 401
