"""What every request meets: headers, limits, error pages and the log."""

import errno
import http.client
import logging
import sqlite3

import pytest
from django.db import OperationalError, connection
from django.test import Client

from evalsite.server import logs
from evalsite.server.middleware import MAX_BODY_BYTES
from evalsite.workspace import jobs
from evalsite.workspace.database.outages import outage
from evalsite.workspace.models import new_token
from tests.evalsite.server.load import begin_request, cookie_header, open_comparison
from tests.stack import Stack, Visitor


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("web")) as stack:
        stack.serve(command="web")
        yield stack


def headers_only(stack, path, headers):
    """The answer to a POST whose body is never sent."""
    client = http.client.HTTPConnection("127.0.0.1", stack.port, timeout=30)
    client.putrequest("POST", path)
    for header in ({"Content-Type": "multipart/form-data; boundary=x"} | headers).items():
        client.putheader(*header)
    client.endheaders()
    answer = client.getresponse()
    return answer.status, answer.read().decode()


@pytest.mark.parametrize("path", ["/sign-in/", "/nowhere", "/e/unknown/", "/healthz"])
def test_every_answer_has_a_strict_policy_and_gives_no_path_away(web, path):
    headers = Visitor(web.url).get(path).headers
    policy = dict(part.split(" ", 1) for part in headers["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    sources = {source for source in " ".join(policy.values()).split() if not source.startswith("'sha256-")}
    assert sources == {"'none'", "'self'", "data:"}
    assert (headers["Referrer-Policy"], headers["X-Content-Type-Options"]) == ("strict-origin", "nosniff")


def test_a_body_past_the_limit_is_refused_before_it_is_sent(web):
    cookies = cookie_header(web.admin())
    status, text = headers_only(web, "/comparisons/new/", cookies | {"Content-Length": MAX_BODY_BYTES + 1})
    assert (status, "500 MB" in text) == (413, True)
    assert MAX_BODY_BYTES > 2 * 500 * 10**6


@pytest.mark.parametrize(
    ("path", "status"),
    [("/sign-in/", 413), ("/e/unknown/", 413), ("/studies/new/", 403), ("/api/v1/studies/", 401)],
)
def test_a_stranger_cannot_make_the_server_store_a_large_body(web, path, status):
    headers = {"Content-Length": 10**8, "Cookie": f"csrftoken={'a' * 32}"}
    assert headers_only(web, path, headers)[0] == status


def test_a_chunked_upload_is_told_to_give_its_length(web):
    answer = web.admin().post("/comparisons/new/", data=iter([b"some", b"chunks"]))
    assert (answer.status_code, "Content-Length" in answer.text) == (411, True)


@pytest.mark.parametrize(
    ("line", "headers", "status"),
    [
        ("GET /sign-in/?next=/é", {"Cookie": "other=café", "User-Agent": "žluťoučký"}, 200),
        ("GET /%ff%00%C3%A9", {}, 404),
        ("GET /e/%ff/", {}, 404),
        ("OPTIONS *", {}, 404),
        ("POST /e/unknown/save", {}, 400),
        ("POST /e/unknown/save", {"Content-Length": "many"}, 400),
        ("GET /e/unknown/save", {}, 405),
    ],
)
def test_an_odd_request_gets_an_ordinary_answer(web, line, headers, status):
    with begin_request(web.port, line, headers) as client:
        assert client.recv(12) == f"HTTP/1.1 {status}".encode()


@pytest.mark.parametrize("path", ["/sign-in/", "/static/evalsite.css"])
def test_a_head_request_gets_the_length_and_no_body(web, path):
    visitor, plain = Visitor(web.url), {"Accept-Encoding": "identity"}
    head, whole = visitor.head(path, headers=plain), visitor.get(path, headers=plain)
    assert (head.content, int(head.headers["Content-Length"])) == (b"", len(whole.content))


def test_a_wrong_host_or_origin_is_told_what_to_set(web):
    visitor = Visitor(web.url)
    answers = [
        visitor.get("/sign-in/", headers={"Host": "tunnel.example"}),
        visitor.submit("/sign-in/", headers={"Origin": "https://tunnel.example"}),
    ]
    assert [(each.status_code, "EVALSITE_URL" in each.text) for each in answers] == [(400, True), (403, True)]


def test_no_link_token_reaches_the_log_even_when_its_request_fails(tmp_path):
    with Stack(tmp_path) as stack:
        (link,) = open_comparison(stack)["evaluator_urls"]
        stack.serve(command="web")
        welcome, visitor = stack.run("account", "ada", "--create").stdout.strip(), Visitor(stack.url)
        tokens = [link.split("/")[-2], welcome.split("/")[-2]]
        stack.query("ALTER TABLE comparisons_evaluator RENAME TO gone")
        stack.query("ALTER TABLE auth_user RENAME TO gone_too")
        answers = [visitor.get(path) for path in (f"/e/{tokens[0]}/", f"/welcome/{tokens[1]}/")]
        visitor.get(f"/E/{tokens[0]}/.")
        assert [(each.status_code, "Traceback" in each.text) for each in answers] == [(500, False)] * 2
        assert "Internal Server Error: /e/…/" in stack.log
        assert not any(token in stack.log for token in tokens)


@pytest.mark.parametrize("line", ["/lab/results/{}/x.svg", "/studies/public/{}/", "Key (token)=({}) exists"])
def test_a_token_is_cut_from_a_traceback_too(line):
    error = ValueError(line.format(token := new_token()))
    record = logging.makeLogRecord({"msg": "failed", "exc_info": (ValueError, error, None)})
    assert logs.Formatter().format(record).endswith(str(error).replace(token, "…"))


@pytest.mark.django_db
def test_a_program_is_told_of_an_outage_in_json_and_a_person_on_a_page(monkeypatch):
    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(jobs, "worker_running", fail)
    client = Client(raise_request_exception=False)
    page, data = client.get("/healthz"), client.get("/healthz", headers={"Accept": "application/json"})
    assert (page.status_code, page["Retry-After"], "<h1>Unavailable" in page.text) == (503, "5", True)
    assert data.json()["detail"].startswith("The server's disk is full.")


@pytest.mark.django_db
def test_a_faulty_query_is_not_taken_for_an_outage():
    with pytest.raises(Exception, match="nothing") as fault, connection.cursor() as cursor:
        cursor.execute("SELECT * FROM nothing")
    assert not outage(fault.value)
    assert not outage(FileNotFoundError(errno.ENOENT, "gone"))


def test_a_database_that_stays_locked_is_an_outage(tmp_path):
    holder, waiter = (sqlite3.connect(tmp_path / "db", timeout=0) for _ in range(2))
    holder.execute("BEGIN IMMEDIATE")
    with pytest.raises(sqlite3.OperationalError) as refusal:
        waiter.execute("BEGIN IMMEDIATE")
    wrapped = OperationalError()
    wrapped.__cause__ = refusal.value
    assert outage(wrapped)
