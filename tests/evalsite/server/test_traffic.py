"""Slow, stalled and numerous clients, with no proxy in front."""

import hashlib
import json
import resource
import socket
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import requests

from tests.evalsite.server.load import (
    Voter,
    begin_request,
    cookie_header,
    large_download,
    open_comparison,
    stalled_clients,
    stored_clicks,
)
from tests.servers import wait_for
from tests.stack import Stack, family

EXPORTS_DO = """
import os, time
from evalsite.core.writing import tables
def {0}(*unused, **more):
    yield bytes(10**6)
    {1}
tables.{0} = {0}
"""


def new_voter(stack):
    comparison = open_comparison(stack)
    return Voter(stack.port, comparison["evaluator_urls"][0], comparison["pages"])


def holds_a_transaction(stack):
    if stack.postgres:
        return stack.query(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'"
        )
    return stack.query("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]


def temporary_files(server):
    held = [each for process in family(server) for each in Path(f"/proc/{process.pid}/fd").iterdir()]
    return [each for each in held if "(deleted)" in str(each.readlink())]


def test_stalled_saves_uploads_and_downloads_hold_up_nobody_and_hold_nothing(stack):
    server = stack.serve(command="web")
    web_server = family(server)[1]
    download, voter, admin = large_download(stack, 8), new_voter(stack), stack.admin()
    whole, before = admin.get(download).content, web_server.memory_info().rss
    with stalled_clients(stack, download, saves=200, uploads=200, downloads=40):
        assert voter.save() == 204
        assert admin.get("/").ok
        assert admin.get(download).content == whole
        wait_for(lambda: not holds_a_transaction(stack), 10)
        assert web_server.memory_info().rss - before < 40 * len(whole) / 4
    wait_for(lambda: not temporary_files(server), 10)
    assert "ERROR" not in stack.log


def test_it_answers_with_more_connections_open_than_the_usual_limit_on_files(tmp_path):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with Stack(tmp_path) as stack, ExitStack() as sockets:
        stack.change(f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (1024, {most}))")
        stack.serve(command="web")
        request = ("POST /e/unknown/save", {"Content-Length": 3}, b"[")
        clients = [sockets.enter_context(begin_request(stack.port, *request)) for _ in range(2500)]
        assert new_voter(stack).save() == 204
        clients[-1].sendall(b" ]")
        assert clients[-1].recv(12) == b"HTTP/1.1 400"


def test_a_slow_upload_finishes_while_it_moves_and_a_stalled_client_is_given_up(tmp_path):
    with Stack(tmp_path) as stack:
        stack.change("from evalsite.server import traffic; traffic.STALL_SECONDS = 2")
        server = stack.serve(command="web")
        download, admin = large_download(stack, 8), stack.admin()
        content = b"item\n" + b"".join(b"term%d\n" % number for number in range(300_000))
        admin.get("/comparisons/new/")
        form = {"kind": "terms", "csrfmiddlewaretoken": admin.cookies["csrftoken"]}
        files = {"files_a": ("a.csv", content), "files_b": ("b.csv", b"item\nother\n")}
        upload = requests.Request("POST", stack.url, data=form, files=files).prepare()
        headers = cookie_header(admin) | dict(upload.headers)

        with (
            stalled_clients(stack, download, saves=1, uploads=1, downloads=1) as (*stalled, _),
            begin_request(stack.port, "POST /comparisons/new/", headers) as moving,
        ):
            for start in range(0, len(upload.body), 200_000):
                moving.sendall(upload.body[start : start + 200_000])
                time.sleep(0.25)
            assert moving.recv(12) == b"HTTP/1.1 302"
            assert [client.recv(12) for client in stalled] == [b"HTTP/1.1 408"] * 2
            wait_for(lambda: not temporary_files(server), 10)
        assert hashlib.sha256(content).hexdigest() in str(stack.query("SELECT files FROM workspace_upload"))


def test_a_save_that_is_cut_short_stores_nothing(tmp_path):
    with Stack(tmp_path) as stack:
        stack.serve(command="web")
        voter = new_voter(stack)
        assert voter.save(1) == 204
        body = json.dumps([voter.sent[0] | {"id": "cut"}]).encode()
        with begin_request(stack.port, f"POST {voter.path}save", {"Content-Length": 999}, body) as client:
            client.shutdown(socket.SHUT_WR)
            assert b"204" not in client.recv(12)
        assert list(stored_clicks(stack)) == voter.acknowledged


def test_an_export_that_fails_midway_is_an_error_and_the_next_request_is_answered(tmp_path):
    with Stack(tmp_path) as stack:
        path = f"/comparisons/{open_comparison(stack)['id']}/downloads/clicks"
        full_disk, killed = "raise OSError(28, 'No space left')", "os.kill(os.getpid(), 9)"
        stack.change(EXPORTS_DO.format("_csv", full_disk) + EXPORTS_DO.format("_xlsx", killed))
        stack.serve(command="web")
        admin = stack.admin()
        answers = [admin.get(f"{path}.{format}") for format in ("csv", "xlsx", "json")]
        assert [answer.status_code for answer in answers] == [503, 500, 200]
        assert "disk is full" in answers[0].text
        assert "Content-Disposition" not in answers[0].headers
        assert "Is memory short?" in stack.log


def test_a_workbook_that_freezes_its_process_holds_up_no_other_request(tmp_path):
    with Stack(tmp_path) as stack:
        path = f"/comparisons/{open_comparison(stack)['id']}/"
        stack.change(EXPORTS_DO.format("_xlsx", "import signal; os.kill(os.getpid(), signal.SIGSTOP)"))
        server = stack.serve(command="web")
        admin = stack.admin()
        with begin_request(stack.port, f"GET {path}downloads/clicks.xlsx", cookie_header(admin)) as export:
            (frozen,) = wait_for(lambda: [p for p in family(server) if p.status() == psutil.STATUS_STOPPED])
            assert new_voter(stack).save() == 204
            assert admin.get(path).ok
            assert admin.get(f"{path}downloads/clicks.csv").ok
            frozen.resume()
            assert export.recv(12) == b"HTTP/1.1 200"


def test_an_export_is_left_off_when_its_client_goes(stack):
    path = f"/comparisons/{open_comparison(stack)['id']}/downloads/clicks.csv"
    slowly = "os.write(2, b'Exporting'); yield from (time.sleep(0.1) or bytes(10**4) for _ in range(600))"
    stack.change(EXPORTS_DO.format("_csv", slowly))
    stack.serve(command="web")
    with begin_request(stack.port, f"GET {path}", cookie_header(stack.admin())):
        wait_for(lambda: "Exporting" in stack.log)
    wait_for(lambda: not holds_a_transaction(stack), 20)
    assert "ERROR" not in stack.log
