"""The real `evalsite` command, on a data folder and a loopback port of its own."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psutil
import psycopg
import pytest
import requests

from tests.conftest import PASSWORD
from tests.servers import Postgres, Redis, free_port, wait_for

ROOT = Path(__file__).parents[1]
NOT_INHERITED = ("EVALSITE_", "DATABASE_URL", "REDIS_URL", "DJANGO_")


class Visitor(requests.Session):
    """An HTTP client that takes paths, and fills in the CSRF token as a browser's form would."""

    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url, False

    def request(self, method, url, **options):
        url = self.url + url if url.startswith("/") else url
        assert url.startswith(self.url), f"{url} is not on the server that this test started"
        return super().request(method, url, **{"timeout": 60} | options)

    def submit(self, path, data=None, **options):
        """Open the page, then post to it."""
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get(path).text)
        return self.post(path, data={"csrfmiddlewaretoken": token and token[1], **(data or {})}, **options)


class Stack:
    """`with Stack(folder) as site: site.serve()`. Keywords are environment variables."""

    def __init__(self, folder, *, postgres=None, redis=None, **variables):
        self.folder, self.data = Path(folder), Path(folder, "data")
        self.folder.mkdir(parents=True, exist_ok=True)
        self.postgres, self.redis = postgres, redis
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.program = [sys.executable, "-m", "evalsite"]
        self.processes = []
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)}
        self.env |= {"EVALSITE_DATA_DIR": str(self.data), "PYTHONPATH": str(ROOT)}
        self.env |= {"DATABASE_URL": postgres.new_database()} if postgres else {}
        self.env |= ({"REDIS_URL": redis.url} if redis else {}) | variables

    def __enter__(self):
        return self

    def __exit__(self, kind, *error):
        self.stop()
        print(self.log)

    @property
    def log(self):
        """All that the long-running commands have printed."""
        file = self.folder / "log"
        return file.read_text() if file.exists() else ""

    def run(self, *arguments, check=True, **options):
        """Run a command to its end."""
        command = [*self.program, *map(str, arguments)]
        options = {"env": self.env, "cwd": self.folder, "text": True, "timeout": 300} | options
        done = subprocess.run(command, capture_output=True, **options)
        assert done.returncode == 0 or not check, done.stderr
        return done

    def python(self, code):
        """Run code with Django set up on this stack's data, and return what it prints."""
        prepare = "from evalsite.workspace.database.schema import prepare_database; prepare_database()\n"
        return self.run("shell", "--no-imports", "-c", prepare + code).stdout.strip()

    def change(self, code):
        """Have commands run this code first, with Django set up. Spawned processes do not inherit its effect."""
        set_up = (
            "import django, os; os.environ['DJANGO_SETTINGS_MODULE'] = 'evalsite.settings'; django.setup()"
        )
        self.program = [sys.executable, "-c", f"{set_up}\n{code}\nfrom evalsite import cli; cli.main()"]

    def start(self, *arguments):
        """Start a long-running command."""
        with (self.folder / "log").open("a") as log:
            command = [*self.program, *map(str, arguments)]
            process = subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def serve(self, *options, command="serve"):
        """Start `serve` or `web`, and wait until it answers."""
        before = self.log.count("Ctrl-C")
        process = self.start(command, "--port", self.port, *options)
        wait_for(
            lambda: process.poll() is not None or self.log.count("Ctrl-C") > before, 120, lambda: self.log
        )
        assert process.poll() is None, self.log
        wait_for(self.health, what=lambda: self.log)
        return process

    def health(self):
        with Visitor(self.url) as visitor:
            answer = visitor.get("/healthz")
        return answer.ok and answer.json()

    def link(self, kind):
        """The last link of this kind that was printed: "set-up" or "demo"."""
        return re.findall(rf"http\S+/{kind}/\w+/", self.log)[-1]

    def admin(self):
        """A client signed in as "admin", who is set up on the first call."""
        visitor = Visitor(self.url)
        account = {"username": "admin", "password": PASSWORD, "again": PASSWORD}
        has_admin = self.query("SELECT 1 FROM auth_user WHERE username = 'admin'")
        answer = visitor.submit(
            "/sign-in/" if has_admin else self.link("set-up"), account, allow_redirects=False
        )
        assert answer.status_code == 302, answer.text
        return visitor

    def admin_tab(self, new_tab, **options):
        """A browser tab signed in as the admin."""
        tab = new_tab(base_url=self.url, **options)
        cookies = self.admin().cookies.items()
        tab.context.add_cookies([{"name": name, "value": value, "url": self.url} for name, value in cookies])
        return tab

    def query(self, sql):
        """Rows straight from the database."""
        if self.postgres:
            with psycopg.connect(self.env["DATABASE_URL"]) as connection:
                return connection.execute(sql).fetchall()
        with closing(sqlite3.connect(self.data / "evalsite.sqlite3", timeout=30)) as connection, connection:
            return connection.execute(sql).fetchall()

    def wait_for_jobs(self, seconds=180):
        unfinished = "SELECT task, state, attempts FROM workspace_job WHERE state IN ('waiting', 'running')"
        wait_for(lambda: not self.query(unfinished), seconds, lambda: f"{self.query(unfinished)}\n{self.log}")

    def stop(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                kill(process)


def family(process):
    """A process that the test started, and all that it has started in turn."""
    head = psutil.Process(process.pid)
    return [head, *head.children(recursive=True)]


def megabytes(process):
    """The memory of the whole family, with each shared page counted once (PSS)."""
    total = 0
    for member in family(process):
        with suppress(psutil.NoSuchProcess):
            total += member.memory_full_info().pss
    return total / 10**6


def kill(process):
    """kill -9, for the whole family."""
    for member in family(process):
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def stack(request, tmp_path):
    """Each of the two stacks in turn, with no evalsite process started yet."""
    with ExitStack() as running:
        servers = {}
        if request.param == "postgresql":
            servers = {
                "postgres": request.getfixturevalue("postgres"),
                "redis": running.enter_context(Redis()),
            }
        yield running.enter_context(Stack(tmp_path / "stack", **servers))


@pytest.fixture
def site(tmp_path):
    """`evalsite serve` as it comes, on SQLite, and running."""
    with Stack(tmp_path / "site") as stack:
        stack.serve()
        yield stack
