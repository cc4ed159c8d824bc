import io
import re
from datetime import datetime, timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.management import call_command
from django.db.models import F
from django.test import Client

from evalsite.accounts import services
from evalsite.core.errors import InputError
from evalsite.workspace import sharing
from tests.accessibility import assert_accessible
from tests.comparisons import voting
from tests.conftest import PASSWORD

pytestmark = pytest.mark.django_db

NEW = {"password": "four new made-up words", "again": "four new made-up words"}


def sign_in(username, password=PASSWORD, **options):
    return Client(**options).post("/sign-in/", {"username": username, "password": password}).status_code


def link_on(response):
    return re.search(r"/welcome/[\w-]+/", response.client.get(response.url).text)[0]


def account(*arguments):
    call_command("account", *arguments, stdout=(printed := io.StringIO()), stderr=io.StringIO())
    return printed.getvalue().strip()


@pytest.fixture
def admin():
    client = Client()
    client.force_login(services.create("boss", admin=True, password=PASSWORD))
    return client


def test_only_the_printed_link_sets_up_the_admin_and_opening_it_changes_nothing(client):
    assert client.post(f"/set-up/{'0' * 32}/", {"username": "eve", **NEW}).status_code == 404
    assert client.get(services.set_up_path()).status_code == 200
    assert not User.objects.exists()
    assert client.post(services.set_up_path(), {"username": "ada", **NEW}).url == "/"
    assert Client().post(services.set_up_path(), {"username": "eve", **NEW}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("ada", True)]


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"username": "ada", "password": "password", "again": "password"}, "too common"),
        ({"username": "ada", **NEW, "again": "other"}, "The two passwords differ."),
        ({"username": "ada <b>", **NEW}, "no spaces"),
        ({"username": "ada\0", **NEW}, "Null characters"),
    ],
)
def test_a_refused_set_up_says_why_and_leaves_the_link_working(client, form, message):
    assert message in client.post(services.set_up_path(), form).text
    assert not User.objects.exists()


def test_an_invitation_survives_a_preview_and_works_once(admin, client):
    link = link_on(admin.post("/people/", {"username": "Zoë"}))
    assert Client().get(link).status_code == 200
    assert client.post(link, NEW).url == "/"
    assert client.get("/people/").status_code == 403
    assert Client().post(link, NEW).status_code == 404
    assert sign_in("ZOË", NEW["password"]) == 302


def test_an_invitation_lapses_after_a_week_and_fits_one_account(admin, client, monkeypatch):
    link, other = link_on(admin.post("/people/", {"username": "ada"})), User.objects.get(username="boss")
    assert client.get(re.sub(r"/\d+-", f"/{other.pk}-", link)).status_code == 404
    monkeypatch.setattr(PasswordResetTokenGenerator, "_now", lambda _: datetime.now() + timedelta(days=7.1))
    assert client.get(link).status_code == 404


@pytest.mark.parametrize("token", ["x", "-", "1-", "1-a-b", "9" * 40 + "-a-b", "²-a-b", "%00", "é" * 32])
@pytest.mark.parametrize("route", ["welcome", "set-up", "demo"])
def test_a_mangled_link_is_told_that_it_does_not_work(researcher, client, route, token):
    assert client.get(f"/{route}/{token}/").status_code == 404


def test_the_demo_link_is_dead_on_a_real_site(client):
    services.create(services.DEMO_USER)
    assert client.get(services.new_demo_path()).status_code == 404


def test_an_admin_can_create_an_account_with_a_password_but_no_lookalike(admin):
    admin.post("/people/", {"username": "ada", "password": PASSWORD})
    assert sign_in("ada") == 302
    assert "already" in admin.post("/people/", {"username": "ＡDA"}).text


def test_disabling_ends_sessions_and_links_for_good(admin, signed_in, researcher):
    link = link_on(admin.post(f"/people/{researcher.pk}/", {"action": "link"}))
    admin.post(f"/people/{researcher.pk}/", {"action": "disable"})
    assert sign_in("researcher") == 200
    assert Client().get(link).status_code == 404
    admin.post(f"/people/{researcher.pk}/", {"action": "enable"})
    assert (signed_in.get("/").status_code, Client().get(link).status_code) == (302, 404)
    assert (sign_in("researcher"), admin.get("/").status_code) == (302, 200)


def test_an_account_that_an_older_version_disabled_gets_nothing_back(signed_in, researcher):
    link = f"/welcome/{researcher.pk}-{PasswordResetTokenGenerator().make_token(researcher)}/"
    assert Client().get(link).status_code == 200
    User.objects.update(is_active=False)
    services.change(User.objects.get(), active=True)
    assert (signed_in.get("/").status_code, Client().get(link).status_code) == (302, 404)


def test_a_new_link_cancels_the_one_before_and_a_reload_cancels_nothing(admin, researcher):
    old = link_on(admin.post(f"/people/{researcher.pk}/", {"action": "link"}))
    new = link_on(made := admin.post(f"/people/{researcher.pk}/", {"action": "link"}))
    assert "shown only once" in admin.get(made.url).text
    assert (Client().get(old).status_code, Client().get(new).status_code) == (404, 200)


def test_people_lists_what_a_disabled_account_leaves_live(admin, researcher):
    live = voting.opened(owner=researcher)
    voting.draft(owner=researcher)
    sharing.publish(live, public=True)
    sharing.share(live, "boss")
    assert "is still" not in admin.get("/people/").text
    page = admin.post(f"/people/{researcher.pk}/", {"action": "disable"}, follow=True).text
    assert re.findall(r"is still (.*)\.", page) == [
        "open for voting, published by a results link and shared with 1 colleague"
    ]


@pytest.mark.parametrize("action", ["disable", "demote"])
def test_the_last_admin_stays(admin, action):
    answer = admin.post(f"/people/{User.objects.get().pk}/", {"action": action}, follow=True)
    assert "is the only admin" in answer.text
    assert User.objects.filter(is_active=True, is_superuser=True).exists()


def test_a_researcher_cannot_manage_accounts(signed_in, researcher):
    assert signed_in.post(f"/people/{researcher.pk}/", {"action": "promote"}).status_code == 403
    assert signed_in.post("/people/", {"username": "eve"}).status_code == 403
    assert list(User.objects.values_list("is_superuser", flat=True)) == [False]


def test_changing_a_password_needs_the_old_one_and_signs_other_browsers_out(signed_in, researcher):
    (other := Client()).force_login(researcher)
    assert "not your present password" in signed_in.post("/password/", {"present": "wrong", **NEW}).text
    assert signed_in.post("/password/", {"present": PASSWORD, **NEW}).url == "/"
    assert (signed_in.get("/").status_code, other.get("/").status_code) == (200, 302)
    assert (sign_in("researcher"), sign_in("researcher", NEW["password"])) == (200, 302)


def test_guessing_pauses_one_name_for_a_while_and_not_the_classroom(researcher):
    services.create("neighbour", password=PASSWORD)
    guesses = [sign_in(name, "a wrong guess") for name in ["researcher", "RESEARCHER"] * 5]
    assert guesses == [200] * 9 + [429]
    assert sign_in("researcher") == sign_in("researcher", headers={"X-Forwarded-For": "192.0.2.1"}) == 429
    assert sign_in("neighbour") == 302
    assert "a wrong guess" not in AccessAttempt.objects.get().post_data
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in("researcher") == 302


def test_signing_in_never_leads_to_another_site(researcher, client):
    form = {"username": "researcher", "password": PASSWORD, "next": "https://elsewhere.example/"}
    assert client.post("/sign-in/", form).url == "/"


def test_a_locked_out_admin_recovers_from_the_command_line(admin, client):
    for _ in range(10):
        sign_in("boss", "forgotten")
    User.objects.update(is_active=False)
    assert account() == "boss\tadmin\tdisabled"
    assert client.post(account("Boss"), NEW, headers={"host": "127.0.0.1:8000"}).url == "/"
    assert sign_in("boss", NEW["password"]) == 302


def test_the_command_makes_no_account_from_a_typo_or_with_a_weak_password(monkeypatch):
    with pytest.raises(InputError, match="Add --create"):
        account("ada")
    monkeypatch.setattr("sys.stdin", io.StringIO(f"short\n{PASSWORD}\n"))
    with pytest.raises(InputError, match="too short"):
        account("ada", "--create", "--password")
    account("ada", "--create", "--admin", "--password")
    assert (account(), sign_in("ada")) == ("ada\tadmin\tenabled", 302)


@pytest.mark.django_db(transaction=True)
def test_every_account_page_works_in_a_browser_and_is_accessible(live_server, new_tab):
    def choose_password(tab, button):
        tab.get_by_label("New password").fill(PASSWORD)
        tab.get_by_label("The same again").fill(PASSWORD)
        assert_accessible(tab)
        tab.get_by_role("button", name=button).click()
        tab.wait_for_url("/")

    tab, guest = new_tab(base_url=live_server.url), new_tab(base_url=live_server.url)
    tab.goto(services.set_up_path())
    tab.get_by_label("User name").fill("ada")
    choose_password(tab, "Create the account")
    tab.get_by_role("link", name="People").click()
    tab.get_by_label("User name").fill("grace")
    tab.get_by_role("button", name="Add").click()
    link = tab.get_by_role("textbox", name="the link").input_value()
    assert_accessible(tab)
    guest.goto(link)
    choose_password(guest, "Save and sign in")
    tab.goto("/people/")
    assert_accessible(tab)
    for path in (link, "/people/", "/nowhere/", "/password/"):
        guest.goto(path)
        assert_accessible(guest)

    guest.get_by_role("button", name="Sign out grace").click()
    for tries in (1, 9):
        for _ in range(tries):
            guest.get_by_label("User name").fill("grace")
            guest.get_by_label("Password").fill("wrong")
            with guest.expect_navigation():
                guest.get_by_role("button", name="Sign in").click()
        assert_accessible(guest)
    assert guest.locator("h1").inner_text() == "Too many tries"
