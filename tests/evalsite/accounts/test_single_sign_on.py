"""Against npm's oidc-provider, on loopback."""

import os
import re
import shutil
import socket
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
import requests
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from evalsite.accounts import newcomers, openid, services
from evalsite.accounts.models import Identity
from evalsite.accounts.provider import Provider, from_environment
from tests.accessibility import assert_accessible
from tests.conftest import require
from tests.servers import Server, program
from tests.stack import Stack

PACKAGE = "oidc-provider@9.17.0"
CALLBACK = "/sign-in/sso/callback/"
ADA = {"sub": "u1", "name": "Ada <b>", "email": "ada@example.edu", "email_verified": True}


class University(Server):
    def __init__(self, *sites):
        super().__init__()
        self.sites, self.url = sites, f"http://127.0.0.1:{self.port}"
        install = [program("npm"), "install", "--prefix", ".", "--ignore-scripts", "--no-audit", PACKAGE]
        done = subprocess.run(install, cwd=self.folder, capture_output=True, text=True, timeout=120)
        require(done.returncode == 0, f"npm could not install {PACKAGE}: {done.stderr}")
        shutil.copy(Path(__file__).with_name("provider.mjs"), self.folder)

    def command(self):
        return [program("node"), "provider.mjs", str(self.port), *(site + CALLBACK for site in self.sites)]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("lab")) as site:
        site.url = site.env["EVALSITE_URL"] = f"{site.url}/lab"
        yield site


@pytest.fixture(scope="module")
def running(live_server, lab):
    with University("http://testserver", live_server.url, lab.url) as server:
        yield server


@pytest.fixture
def university(running, settings, db):
    settings.OIDC = Provider(running.url, "evalsite", "a made-up secret", "Example University", frozenset())
    return running


def way_back(client, claims, onward="", alter=str):
    """Go to the provider as the person with these claims, and give the address that it sends them back to."""
    with requests.Session() as there:
        page = there.get(alter(client.get("/sign-in/sso/", {"next": onward}).url))
        return there.get(there.post(page.url, json=claims).text, allow_redirects=False).headers["Location"]


def sign_in(claims, onward=""):
    client = Client()
    return client, client.get(way_back(client, claims, onward), follow=True)


def who(client):
    return client.get("/").wsgi_request.user.get_username()


def test_a_newcomer_gets_nothing_until_an_admin_admits_them(university, admin):
    client, page = sign_in(ADA)
    assert ("An admin has to admit you" in page.text, who(client), User.objects.count()) == (True, "", 1)
    sign_in(ADA)
    (waiting,) = admin.get("/api/v1/newcomers/").json()["results"]
    assert (waiting["issuer"], waiting["subject"], waiting["email_verified"]) == (university.url, "u1", True)
    account = admin.post(f"/api/v1/newcomers/{waiting['id']}/admit/").json()
    assert (account["username"], account["admin"], account["has_password"]) == ("ada", False, False)
    client, page = sign_in(ADA, "/tokens/")
    assert (who(client), page.redirect_chain) == ("ada", [("/tokens/", 302)])
    assert sign_in(ADA, "https://elsewhere.example/")[1].redirect_chain == [("/", 302)]


def test_people_are_known_by_issuer_and_subject_and_never_by_name_or_address(university, settings):
    settings.OIDC = replace(settings.OIDC, domains=frozenset({"example.edu"}))
    local = User.objects.create_superuser("Ada", "ada@example.edu")
    Identity.objects.create(issuer="https://other.example", subject="u1", user=local)
    assert who(sign_in(ADA)[0]) == "ada-2"
    assert who(sign_in(ADA | {"sub": "U1"})[0]) == "ada-3"
    assert who(sign_in({"sub": "u1", "name": "Married", "email": "new@example.org"})[0]) == "ada-2"


@pytest.mark.parametrize(
    ("email", "verified", "expected"),
    [
        ("Ada@EXAMPLE.edu", True, "Ada"),
        ("ada@example.edu", False, ""),
        ("ada@example.edu", "false", ""),
        ("ada@example.edu", None, ""),
        ("ada@students.example.edu", True, ""),
        ("ada@example.edu@example.org", True, ""),
        ("ada@exam\u200bple.edu", True, ""),
        ("example.edu", True, ""),
        (["ada@example.edu"], True, ""),
    ],
)
def test_only_a_verified_address_at_an_allowed_domain_needs_no_admin(
    university, settings, email, verified, expected
):
    settings.OIDC = replace(settings.OIDC, domains=frozenset({"example.edu"}))
    assert who(sign_in(ADA | {"email": email, "email_verified": verified})[0]) == expected


def test_an_existing_account_can_be_connected_disabled_and_disconnected(university, researcher):
    sign_in(ADA)
    newcomers.admit(newcomers.waiting().get(), "RESEARCHER")
    services.change(researcher, active=False)
    client, page = sign_in(ADA)
    assert ("Your account here is disabled" in page.text, who(client)) == (True, "")
    services.change(researcher, active=True)
    assert who(client := sign_in(ADA)[0]) == "researcher"
    newcomers.disconnect(researcher)
    assert who(client) == who(sign_in(ADA)[0]) == ""


def test_a_refusal_is_explained(university):
    client, page = sign_in({})
    assert ("cancelled or refused" in page.text, who(client), Identity.objects.count()) == (True, "", 0)


def test_a_wrong_state_another_browser_and_a_second_use_are_refused(university, client):
    address = way_back(client, ADA)
    for browser, tried in [
        (client, address.replace("state=", "state=x")),
        (Client(), address),
        (client, CALLBACK),
    ]:
        assert "not started in this browser" in browser.get(tried, follow=True).text
    assert not Identity.objects.exists()
    assert client.get(address).url == "/sign-in/waiting/"
    assert "not started in this browser" in client.get(address, follow=True).text


def test_a_token_for_another_nonce_is_refused(university, client):
    address = way_back(client, ADA, alter=lambda url: url.replace("nonce=", "nonce=x"))
    assert "Single sign-on failed" in client.get(address, follow=True).text
    assert not Identity.objects.exists()


def test_a_wrong_secret_is_explained_in_the_log(university, settings, caplog):
    settings.OIDC = replace(settings.OIDC, client_secret="mistyped")
    assert "Single sign-on failed" in sign_in(ADA)[1].text
    assert ("invalid_client" in caplog.text, "mistyped" in caplog.text) == (True, False)


def test_a_provider_that_is_down_is_named_at_either_step_and_is_used_again_once_up(university, client):
    address = way_back(client, ADA)
    university.stop()
    pages = [client.get(path, follow=True).text for path in (address, "/sign-in/sso/")]
    university.start()
    assert all("Example University cannot be reached" in page and 'type="password"' in page for page in pages)
    assert "An admin has to admit you" in sign_in(ADA)[1].text


def test_a_provider_that_never_answers_is_given_up_on(university, settings, client, monkeypatch):
    monkeypatch.setattr(openid, "TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.OIDC = replace(settings.OIDC, issuer=f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert "cannot be reached" in client.get("/sign-in/sso/", follow=True).text


def test_signing_in_and_being_admitted_work_in_a_browser(
    university, researcher, researcher_tab, new_tab, live_server
):
    services.change(researcher, admin=True)
    guest = new_tab(base_url=live_server.url)
    guest.goto("/")
    assert_accessible(guest)
    guest.get_by_role("link", name="Sign in with Example University").click()
    guest.get_by_text("Who are you?").wait_for()
    guest.goto(guest.request.post(guest.url, data=ADA).text())
    assert_accessible(guest)
    researcher_tab.goto("/people/")
    assert_accessible(researcher_tab)
    researcher_tab.get_by_role("button", name="Admit Ada <b>").click()
    researcher_tab.get_by_text("Ada <b> is admitted, as ada.").wait_for()
    guest.get_by_role("link", name="Try again").click()
    guest.get_by_role("button", name="Sign out ada").wait_for()


def test_the_real_server_signs_in_under_a_sub_path_and_shows_a_token_once(running, lab, new_tab):
    given = {"ISSUER": running.url, "CLIENT_ID": "evalsite", "CLIENT_SECRET": "a made-up secret"}
    lab.env |= {
        f"EVALSITE_OIDC_{name}": value for name, value in (given | {"DOMAINS": "example.edu"}).items()
    }
    lab.serve(command="web")
    (tab := new_tab()).goto(f"{lab.url}/tokens/")
    tab.get_by_role("link", name="Sign in with your institution").click()
    tab.get_by_text("Who are you?").wait_for()
    tab.goto(tab.request.post(tab.url, data=ADA).text())
    tab.get_by_label("Name").fill("laptop")
    tab.get_by_role("button", name="Make a token").click()
    token = tab.get_by_role("textbox", name="the new token").input_value()
    tab.reload()
    assert (token in tab.content(), lab.query("SELECT name FROM api_token")) == (False, [("laptop",)])


SET_UP = {"ISSUER": "https://login.example.edu", "CLIENT_ID": "id", "CLIENT_SECRET": "hidden"}


def configured(monkeypatch, variables):
    monkeypatch.setattr(os, "environ", {f"EVALSITE_OIDC_{name}": value for name, value in variables.items()})
    return from_environment()


def test_the_provider_comes_from_the_environment(monkeypatch):
    assert configured(monkeypatch, {"ISSUER": ""}) is None
    provider = configured(monkeypatch, SET_UP | {"DOMAINS": "Example.edu, @example.org"})
    assert provider.domains == {"example.edu", "example.org"}
    assert "hidden" not in repr(provider)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"CLIENT_SECRET": ""}, "needs EVALSITE_OIDC_CLIENT_SECRET"),
        ({"ISSUER": "http://login.example.edu"}, "should look like https://"),
        ({"ISSUER": "https://["}, "should look like https://"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, change, message):
    with pytest.raises(ImproperlyConfigured, match=re.escape(message)):
        configured(monkeypatch, SET_UP | change)
