"""Made-up work for a running stack, and evaluators who keep voting on it over HTTP."""

import http.client
import itertools
import json
import socket
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

from tests.servers import wait_for

MOST_SAVES = 20_000
"""For each voter, so that a test that hangs does not vote for ever."""

_STUDY = """
from pathlib import Path
from django.contrib.staticfiles import finders
from classifier_study.method.settings import Settings
from classifier_study.services import drafts, runs
files = ([Path(finders.find(f"samples/{{role}}.csv"))] for role in ("documents", "judgments"))
study = drafts.create(None, *files)
drafts.set_up(study, Settings("senior", simulations={simulations}))
runs.start(study)
print(study.pk)
"""


def start_study(stack, simulations=4):
    return int(stack.python(_STUDY.format(simulations=simulations)))


def study_numbers(stack, study):
    """All that a study has found, once it has finished."""
    ((state, report),) = stack.query(
        f"SELECT state, stored_report FROM classifier_study_study WHERE work_ptr_id = {study}"
    )
    assert state == "finished"
    topics = (
        f"SELECT number, stored_result FROM classifier_study_topicrun WHERE study_id = {study} ORDER BY 1"
    )
    return report, stack.query(topics)


def thesauri(folder, headwords=20, items=12):
    """Two files in which every headword's lists differ."""
    for side in "ab":
        with (folder / f"{side}.csv").open("w") as file:
            file.write("headword,item\n")
            file.writelines(f"word{h},{side}{h}x{i}\n" for h in range(headwords) for i in range(items))
    return folder / "a.csv", folder / "b.csv"


def open_comparison(stack, evaluators=1, headwords=20):
    files = thesauri(stack.folder, headwords)
    return json.loads(
        stack.run("compare", *files, "--kind", "thesaurus", "--evaluators", evaluators, "--json").stdout
    )


def stored_clicks(stack):
    return Counter(uid for (uid,) in stack.query("SELECT uid FROM comparisons_click"))


def tallied_clicks(stack):
    return stack.query("SELECT COALESCE(SUM(click_count), 0) FROM comparisons_assignment")[0][0]


class Voter:
    """Like the evaluator's page, it sends a save again until the server acknowledges it."""

    def __init__(self, port, link, pages):
        self.path, self.pages = urlsplit(link).path, pages
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.numbers = itertools.count()
        self.acknowledged, self.refusals, self.seconds, self.unsent = [], [], [], None
        assert self.post(self.path, "")[0] == 302
        for first in range(0, pages, 20):
            self.post(f"{self.path}pages/{first}", "")

    def post(self, path, body):
        try:
            self.connection.request("POST", path, body.encode(), {"Content-Type": "application/json"})
            response = self.connection.getresponse()
            return response.status, response.read().decode()
        except (OSError, http.client.HTTPException) as error:
            self.connection.close()
            return None, repr(error)

    def save(self, clicks=4):
        if not self.unsent:
            number = next(self.numbers)
            click = {"type": "click", "page": number % self.pages, "value": 1, "at": number}
            name = f"{self.path.split('/')[-2][:12]}-{number}"
            self.unsent = [click | {"id": f"{name}-{slot}", "slot": slot} for slot in range(clicks)]
        began = time.perf_counter()
        status, text = self.post(f"{self.path}save", json.dumps(self.unsent))
        if status == 204:
            self.seconds.append(time.perf_counter() - began)
            self.acknowledged += [click["id"] for click in self.unsent]
            self.sent, self.unsent = self.unsent, None
        else:
            self.refusals.append((status, text))
        return status


class Crowd:
    """Every evaluator of a comparison, voting at once for as long as the `with` block lasts."""

    def __init__(self, stack, comparison, pause=0.05):
        self.voters = [Voter(stack.port, link, comparison["pages"]) for link in comparison["evaluator_urls"]]
        self.pause, self.done = pause, threading.Event()
        self.threads = [threading.Thread(target=self._vote, args=[voter]) for voter in self.voters]

    def _vote(self, voter):
        for _ in range(MOST_SAVES):
            if self.done.wait(self.pause if voter.save() == 204 else 0.1):
                return

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self.done.set()
        for thread, voter in zip(self.threads, self.voters, strict=True):
            thread.join()
            voter.connection.close()

    def all(self, name):
        return [each for voter in self.voters for each in getattr(voter, name)]

    def wait_until_all_have_saved(self, times=3):
        wanted = [len(voter.seconds) + times for voter in self.voters]
        wait_for(
            lambda: all(len(voter.seconds) >= n for voter, n in zip(self.voters, wanted, strict=True)),
            what=lambda: self.all("refusals")[-3:],
        )


def large_download(stack, megabytes):
    """The path of an export of about this size, on a running site. A long title on each row makes it large."""
    comparison = open_comparison(stack)
    voter = Voter(stack.port, comparison["evaluator_urls"][0], comparison["pages"])
    for _ in range(megabytes):
        assert voter.save(8) == 204
    stack.python("from comparisons.models import Page; Page.objects.update(title='x' * 125_000)")
    return f"/comparisons/{comparison['id']}/downloads/clicks.csv"


def begin_request(port, line, headers=None, body=b""):
    """A socket that has sent this much of a request, and has room for little of the answer."""
    client = socket.socket()
    client.settimeout(60)
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.connect(("127.0.0.1", port))
    lines = [f"{line} HTTP/1.1", "Host: 127.0.0.1", *(f"{k}: {v}" for k, v in (headers or {}).items())]
    client.sendall("\r\n".join([*lines, "", ""]).encode() + body)
    return client


def cookie_header(visitor):
    return {"Cookie": "; ".join(f"{name}={value}" for name, value in visitor.cookies.items())}


@contextmanager
def stalled_clients(stack, download, *, saves, uploads, downloads):
    """Clients that have stopped in mid-request, or have stopped reading their download."""
    signed_in = cookie_header(stack.admin())
    upload = signed_in | {"Content-Type": "multipart/form-data; boundary=x", "Content-Length": 10**8}
    requests = [
        *[("POST /e/unknown/save", {"Content-Length": 100}, b"[{")] * saves,
        *[("POST /comparisons/new/", upload, b"--x\r\n")] * uploads,
        *[(f"GET {download}", signed_in)] * downloads,
    ]
    with ExitStack() as sockets:
        clients = [sockets.enter_context(begin_request(stack.port, *each)) for each in requests]
        for client in clients[saves + uploads :]:
            assert client.recv(12) == b"HTTP/1.1 200"
        yield clients


def vote_beside_heavy_work(stack, *, headwords, simulations):
    """Sixteen people vote while the site imports two large files, opens them, exports and runs a study."""
    comparison, admin = open_comparison(stack, 16, 200), stack.admin()
    (stack.folder / "large").mkdir()
    a, b = thesauri(stack.folder / "large", headwords, 100)
    with Crowd(stack, comparison) as crowd:
        study = start_study(stack, simulations)
        files = {"files_a": ("a.csv", a.read_bytes()), "files_b": ("b.csv", b.read_bytes())}
        draft = admin.submit("/comparisons/new/", {"kind": "thesaurus"}, files=files)
        assert draft.url.endswith("/setup/"), draft.text
        exported = stack.run("export", comparison["id"], "--table", "clicks").stdout
        stack.run("backup", stack.folder / "beside.zip")
        stack.wait_for_jobs(600)
        stack.python(
            "from comparisons.models import Comparison\nfrom comparisons.services import opening\n"
            "opening.open_voting(Comparison.objects.get(state='draft'))"
        )
        crowd.wait_until_all_have_saved()
    assert exported.count("\n") > 1
    assert study_numbers(stack, study)
    assert stack.query("SELECT COUNT(*) FROM comparisons_page") == [(headwords + 200,)]
    return crowd
