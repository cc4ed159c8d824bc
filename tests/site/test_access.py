"""Every route, by every method, as everyone. access/rules.py says who may do what."""

# ruff: noqa: F811 - Tests take the imported fixture by name.

import io
import json
import zipfile
from dataclasses import dataclass
from urllib.parse import urlencode

import pytest
from django.conf import settings
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from tests.site.access.rule import MANAGERS, ROLES
from tests.site.access.rules import RULES, secrets
from tests.site.access.world import world  # noqa: F401 - A fixture.

pytestmark = pytest.mark.django_db

URLCONF = "evalsite.api.urls"
"""It holds the API's routes and all of the pages'."""
READING = ("GET", "HEAD")
METHODS = (*READING, "OPTIONS", "POST", "PUT", "PATCH", "DELETE")


def route_names(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from route_names(
                each.url_patterns, f"{prefix}{each.namespace}:" if each.namespace else prefix
            )
        else:
            yield f"{prefix}{each.name or each.pattern}"


@dataclass
class Answer:
    status: int
    text: str
    """The headers and the body, unpacked."""
    writes: list[str]
    sent_to_sign_in: bool

    @property
    def refused(self):
        return self.status in (401, 403, 404) or self.sent_to_sign_in


def unpacked(content):
    if not content.startswith(b"PK\3\4"):
        return content.decode(errors="replace")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return "".join(name + unpacked(archive.read(name)) for name in archive.namelist())


def client_of(world, role, **options):
    """Each brings all that they have: an evaluator tries their link's token as an API token and a session."""
    token = world.tokens.get(role, world.evaluator.token if role == "evaluator" else "")
    client = Client(headers={"Authorization": f"Bearer {token}"} if token else {}, **options)
    if token:
        client.cookies[settings.SESSION_COOKIE_NAME] = world.sessions.get(role, token)
    return client


def ask(world, role, method, path, body=None, *, download=True, **options):
    if method in READING:
        path, content = f"{path}?{urlencode(body if isinstance(body, dict) else {})}", ()
    elif path.startswith("/api/") or isinstance(body, str):
        content = (body if isinstance(body, str) else json.dumps(body or {}), "application/json")
    else:
        content = (urlencode(body or {}), "application/x-www-form-urlencoded")
    with world.undone() as writes:
        response = client_of(world, role, **options).generic(method, path, *content)
        content = response.getvalue() if download or not response.streaming else b""
    text = f"{response.headers}{response.cookies}{unpacked(content)}"
    to_sign_in = response.get("Location", "").startswith(f"{reverse('accounts:login')}?next=")
    return Answer(response.status_code, text, writes, to_sign_in)


def addresses(world, name):
    found = [[part(world) if callable(part) else part for part in target] for target in RULES[name].targets]
    return [(reverse(name, URLCONF, arguments), arguments) for arguments in found]


def leaks(known, answer, audience, path):
    """A secret that is part of the address is no news to whoever asked."""
    return [
        each
        for each, who in known.items()
        if audience not in who and each in answer.text and each not in path
    ]


def test_every_route_has_one_rule():
    assert sorted(route_names(get_resolver(URLCONF).url_patterns)) == sorted(RULES)


@pytest.mark.parametrize("name", RULES)
def test_a_route_serves_those_whom_its_rule_names_and_nobody_else(world, name):
    rule, known = RULES[name], secrets(world)
    # Archives are slow to make, so a download is read through only for the least trusted who gets it.
    least = min(rule.who, key=ROLES.index, default=None)
    for number, (path, _) in enumerate(addresses(world, name)):
        changes = rule.changes if number == 0 else []
        # What would change something is also tried as a GET, which must not.
        requests = [
            *((method, None) for method in METHODS),
            *changes,
            *(("GET", body) for _, body in changes),
        ]
        for role in ROLES:
            served = False
            for method, body in requests:
                answer = ask(world, role, method, path, body, download=(role, method) == (least, "GET"))
                asked = f"{method} {path} {body or ''} as {role}"
                may = role in (rule.who if method in READING else rule.who_changes or rule.who)
                assert answer.status < 500, asked
                assert answer.status == 405 or answer.refused != may, f"{asked}: {answer.status}"
                assert not leaks(known, answer, rule.link or role, path), asked
                if method in READING or not may:
                    assert not answer.writes, asked
                elif (method, body) in changes:
                    assert answer.writes, f"{asked} changes nothing, so its refusal would prove nothing"
                served |= answer.status != 405 and not answer.refused
            assert served == (role in rule.who), f"{path} as {role}"


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if rule.link])
def test_a_link_opens_nothing_but_what_it_was_made_for(world, name):
    rule, known, comparison = RULES[name], secrets(world), world.comparison
    _, (own, *rest) = addresses(world, name)[0]
    tokens = {world.evaluator.token, world.revoked.token, comparison.open_token, comparison.public_token}
    tokens |= {world.study.public_token, world.invitation, comparison.secret, own[:-1], own.upper(), "0"}
    for token in tokens - {own}:
        path = reverse(name, URLCONF, [token, *rest])
        for method, body in [("GET", None), *rule.changes]:
            answer = ask(world, "stranger", method, path, body)
            assert answer.status in (404, 405, 409), f"{method} {path}"
            assert not answer.writes
            assert not leaks(known, answer, "stranger", path)


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if rule.changes and not rule.link])
def test_another_site_cannot_make_a_change_with_an_admins_cookie(world, name):
    path, _ = addresses(world, name)[0]
    for method, body in RULES[name].changes:
        forger = Client(enforce_csrf_checks=True)
        forger.cookies[settings.SESSION_COOKIE_NAME] = world.sessions["admin"]
        assert forger.generic(method, path, urlencode(body)).status_code in (401, 403)


def test_ones_own_comparison_is_no_way_into_another(world):
    own, theirs = world.others_comparison.pk, world.comparison.outputs[0].pk
    assert ask(world, "researcher", "GET", reverse("comparisons:skipped", args=[own, theirs])).refused
    reuse = {"kind": "thesaurus", "output_a": theirs, "output_b": world.others_comparison.outputs[1].pk}
    for path in (reverse("comparisons:new"), "/api/v1/comparisons/"):
        assert not ask(world, "researcher", "POST", path, reuse).writes
        assert ask(
            world, "researcher", "POST", path, reuse | {"output_a": world.others_comparison.outputs[0].pk}
        ).writes


def test_an_evaluators_number_finds_nobody_in_another_comparison(world):
    own, number = world.others_comparison.pk, world.rival.number
    for path in (
        f"/comparisons/{own}/evaluators/{number}/",
        f"/api/v1/comparisons/{own}/evaluators/{number}/",
    ):
        assert ask(world, "researcher", "GET", path).status == 404


@pytest.mark.parametrize("table", ["comments", "clicks"])
def test_the_public_link_has_no_table_of_comments_or_raw_votes(world, table):
    path = reverse("comparisons:public-table", args=[world.comparison.public_token, table])
    assert ask(world, "stranger", "GET", path).refused


def test_a_number_too_large_for_the_database_is_no_server_error(world):
    for name in RULES:
        _, arguments = addresses(world, name)[0]
        for place in [place for place, each in enumerate(arguments) if isinstance(each, int)]:
            path = reverse(name, URLCONF, [*arguments[:place], 10**30, *arguments[place + 1 :]])
            for method in ("GET", "POST"):
                assert ask(world, "admin", method, path, raise_request_exception=False).status < 500, path


def test_the_walk_would_see_a_leak(world):
    """Each secret of the work that its managers may see does turn up in what they are sent."""
    paths = [path for name in RULES if not RULES[name].link for path, _ in addresses(world, name)]
    seen = "".join(ask(world, "admin", "GET", path, download=False).text for path in paths)
    assert [each for each, who in secrets(world).items() if who >= MANAGERS and each not in seen] == []
