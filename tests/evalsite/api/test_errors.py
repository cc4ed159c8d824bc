import pytest
from django.db import OperationalError
from rest_framework.exceptions import Throttled

from comparisons.services import opening
from evalsite.workspace.api.errors import STATUSES
from tests.comparisons import voting

JSON = "application/json"


def assert_error(response, status):
    assert response.status_code == status
    assert list(response.json()) == ["error"]
    error = response.json()["error"]
    assert (list(error), error["code"]) == (["code", "message", "fields"], STATUSES[status][0])
    assert error["message"]


@pytest.fixture
def path(researcher):
    return f"/api/v1/comparisons/{voting.draft(owner=researcher).pk}/"


@pytest.mark.parametrize(
    "address",
    [
        "/api/",
        "/api/v2/comparisons/",
        "/api/v1/comparisons/x/",
        f"/api/v1/comparisons/{10**30}/",
        "/api/v1/%00",
    ],
)
def test_an_unknown_address_is_answered_in_json(api, address):
    assert_error(api.get(address, HTTP_ACCEPT="text/html"), 404)


@pytest.mark.parametrize("address", ["/api/v1/dashboard/", "/api/v1/schema/"])
def test_a_wrong_method_is_told_the_right_ones(api, address):
    assert_error(response := api.put(address), 405)
    assert "GET" in response["Allow"]


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"null",
        b"\xff",
        b"[" * 100_000,
        b'{"name": "\\ud800"}',
        b'{"name": "\\u0000"}',
        b'{"name": NaN}',
    ],
    ids=lambda body: repr(body[:20]),
)
def test_a_body_that_cannot_be_stored_is_refused(api, path, body):
    assert_error(api.patch(path, body, content_type=JSON), 400)


@pytest.mark.parametrize("field", ["name", "practice", "language", "open_cap", "questions", "unknown"])
def test_a_value_nested_to_any_depth_is_refused(api, path, field):
    for depth in range(1_000, 100_000, 6_000):  # Where the stack ends depends on the platform.
        for start, end in ("[]", ('{"a":', "}")):
            body = f'{{"{field}": {start * depth}1{end * depth}}}'
            assert_error(api.patch(path, body, content_type=JSON), 400)


def test_text_that_only_looks_like_a_null_is_kept(api, path):
    assert api.patch(path, {"name": "\\u0000"}).json()["name"] == "\\u0000"


@pytest.mark.parametrize(
    "body", [{"practice": "no"}, {"completion_code": 7}, {"open_cap": "5"}, {"open_cap": True}]
)
def test_a_value_of_the_wrong_type_is_not_guessed_at(api, path, body):
    assert api.patch(path + "settings/", body).json()["error"]["fields"].keys() == body.keys()


@pytest.mark.parametrize("size", ["0", "1001", "many", ""])
def test_a_page_size_out_of_range_is_refused(api, size):
    assert list(api.get("/api/v1/dashboard/", {"page_size": size}).json()["error"]["fields"]) == ["page_size"]


def test_each_field_at_fault_is_named(api, path):
    error = api.patch(path + "settings/", {"open_cap": 0, "language": "xx"}).json()["error"]
    assert error["fields"].keys() == {"open_cap", "language"}
    assert "open_cap: " in error["message"]


def test_a_body_is_refused_for_its_type_length_or_size(api, path, settings):
    assert_error(api.patch(path, {"name": "x"}, format="multipart"), 415)
    assert_error(api.post("/api/v1/comparisons/", HTTP_TRANSFER_ENCODING="chunked"), 411)
    assert_error(api.post("/api/v1/comparisons/", {}, CONTENT_LENGTH=str(10**10)), 413)
    assert_error(api.patch(path, {"name": "x" * settings.DATA_UPLOAD_MAX_MEMORY_SIZE}), 413)
    assert_error(api.post("/api/v1/comparisons/", {"name": ["x"] * 2000}, format="multipart"), 413)


@pytest.mark.parametrize(
    ("fault", "status"),
    [(KeyError("a secret"), 500), (OperationalError("database or disk is full"), 503), (Throttled(7), 429)],
)
def test_a_failure_inside_has_the_same_shape_and_tells_no_secrets(api, path, monkeypatch, fault, status):
    def fail(comparison):
        raise fault

    monkeypatch.setattr(opening, "open_voting", fail)
    api.raise_request_exception = False
    assert_error(response := api.post(path + "open/"), status)
    assert "secret" not in response.text
    assert response.has_header("Retry-After") == (status != 500)


def test_a_missing_slash_is_redirected_in_a_way_that_keeps_the_method(api, path):
    response = api.post(path + "open")
    assert (response.status_code, response["Location"]) == (308, path + "open/")
