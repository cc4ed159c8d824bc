"""Schemathesis, on real work, finds no server error and no answer that the schema does not promise.

For a long run, set FUZZ_EXAMPLES to a number of requests for each operation. That adds every boundary value too.
"""

# ruff: noqa: F811 - The test takes the imported fixture by name.

import os

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from evalsite.api.openapi import document
from tests.classifier_study import studies
from tests.comparisons import voting
from tests.site.access.world import world  # noqa: F401 - A fixture.

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
THOROUGH = int(os.environ.get("FUZZ_EXAMPLES", 0))
CONFIG = {
    "seed": 1,
    "generation": {"max-examples": THOROUGH or 20, "database": "none"},
    # tests/site/test_access.py tries every method.
    "phases": {"coverage": {"enabled": bool(THOROUGH), "unexpected-methods": []}},
}

schema = schemathesis.openapi.from_dict(document(), config=schemathesis.Config.from_dict(CONFIG))
schema.app = WSGIHandler()
passed = set()


@pytest.fixture(autouse=True)
def one_connection():
    """As under Django's own test client, a request must not close the connection that holds the world."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def plausible(body, takes_files):
    """The body with real names and files in it, so that its other fields get past the first check."""
    real = {"authority": "senior", "username": "researcher"}
    found = {name: value for name, value in real.items() if name in body}
    if isinstance(prices := body.get("label_prices"), dict):
        found["label_prices"] = dict(
            zip(("senior", "junior", "Privateassessor"), [*prices.values(), 1, 1, 1], strict=False)
        )
    if takes_files and "kind" in body:
        a, b = (voting.plain_csv(lists)[1] for lists in (voting.FRUIT_A, voting.FRUIT_B))
        found |= {"kind": "thesaurus", "files_a": [a], "files_b": [b]}
    if "judgments" in body:
        found |= {role: [file.read()] for role, file in studies.files().items()}
    return {name: value for name, value in body.items() if not name.startswith("output_")} | found


def aimed(case, world):
    """The case for each real thing that it could be about, since made-up ids would all end in 404."""
    real = {
        "comparisons": [world.comparison, world.draft],
        "studies": [world.study, world.draft_study, world.running_study],
        "accounts": [world.users["researcher"]],
    }.get(case.path.split("/")[3], [])
    parameters, bodies = case.path_parameters or {}, [case.body]
    if str(parameters.get("number")).isdecimal():
        parameters["number"] = 1 + int(parameters["number"]) % 3
    if isinstance(case.body, dict) and ("id" in parameters or case.media_type != "application/json"):
        bodies.append(plausible(case.body, case.media_type != "application/json"))
    for each in real if str(parameters.get("id")).isdecimal() else [None]:
        parameters |= {"id": each.pk} if each else {}
        for case.body in bodies:
            yield case


@pytest.mark.django_db
@schema.parametrize()
def test_no_request_breaks_the_server_or_the_schema(case, world):
    token = world.tokens["admin" if "accounts" in case.path or "tallies" in case.path else "owner"]
    for each in aimed(case, world):
        request = repr([each.operation.label, each.path_parameters, each.query, each.body, each.media_type])
        if request in passed:
            continue
        with world.undone():
            response = each.call(headers={"Authorization": f"Bearer {token}", "Accept-Encoding": "identity"})
        each.validate_response(response, checks=CHECKS)
        if response.status_code != 401:
            passed.add(request)
