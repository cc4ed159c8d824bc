"""PostgreSQL, PgBouncer and Redis for tests: each in a folder of its own, on a free loopback port."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import psycopg

from tests.conftest import require


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


def wait_for(condition, seconds=60, what=None):
    """Returns the condition's first true value. A server that is not up yet counts as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, psycopg.OperationalError):
            if value := condition():
                return value
        time.sleep(0.05)
    raise AssertionError(f"Still waiting after {seconds} s. {what() if what else ''}")


def listening(port):
    with socket.socket() as trial:
        return trial.connect_ex(("127.0.0.1", port)) == 0


def program(name):
    debian = [str(folder) for folder in sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)]
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", *debian]))
    require(found, f"{name} is not installed")
    return found


class Server:
    stop_signal = signal.SIGTERM
    user = None

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="evalsite-server-"))
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command(), cwd=self.folder, user=self.user, **quiet)
        wait_for(self.is_up)
        return self

    def is_up(self):
        return listening(self.port)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(30)


class Redis(Server):
    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


def certify(folder):
    """Write key.pem, and certificate.pem for the name localhost, signed by itself."""
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "key.pem"]
    name = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    command = [program("openssl"), "req", "-x509", *key, *name, "-out", "certificate.pem"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


class TlsRedis(Server):
    def command(self):
        certify(self.folder)
        tls = ["--tls-cert-file", "certificate.pem", "--tls-key-file", "key.pem", "--tls-auth-clients", "no"]
        ports = ["--port", "0", "--tls-port", str(self.port)]
        return [program("redis-server"), "--bind", "127.0.0.1", *ports, *tls, "--save", ""]


class Postgres(Server):
    stop_signal = signal.SIGINT
    user = "postgres" if os.geteuid() == 0 else None

    def __init__(self, *, synced=False):
        """Tests are quicker if it does not wait for the disk, but a benchmark has to."""
        initdb = program("initdb")
        super().__init__()
        self.options = ["-k", "", "-c", f"fsync={synced}"]
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["-D", "data", "-U", "evalsite", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        subprocess.run([initdb, *options], cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        return [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), *self.options]

    def url(self, database="postgres"):
        return f"postgresql://evalsite@127.0.0.1:{self.port}/{database}"

    def execute(self, sql):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            return connection.execute(sql)

    def is_up(self):
        return self.execute("SELECT 1")

    def new_database(self):
        name = f"site_{uuid.uuid4().hex[:12]}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class PgBouncer(Server):
    """In transaction mode. Give it to a `Stack` in place of the `Postgres` behind it."""

    user = Postgres.user
    stop_signal = signal.SIGKILL  # It holds no data, and its versions disagree on which other signal ends it.

    def __init__(self, postgres):
        self.pgbouncer, self.postgres = program("pgbouncer"), postgres
        super().__init__()
        if self.user:
            shutil.chown(self.folder, self.user)

    def command(self):
        (self.folder / "users").write_text('"evalsite" ""\n')
        lines = [
            *("[databases]", f"* = host=127.0.0.1 port={self.postgres.port}", "[pgbouncer]"),
            *("listen_addr = 127.0.0.1", f"listen_port = {self.port}", "unix_socket_dir ="),
            *("auth_type = trust", "auth_file = users", "pool_mode = transaction"),
            # Wiping the session after each transaction makes anything that relies on it fail every time.
            *("server_reset_query = DISCARD ALL", "server_reset_query_always = 1"),
        ]
        (self.folder / "pgbouncer.ini").write_text("\n".join([*lines, ""]))
        return [self.pgbouncer, "pgbouncer.ini"]

    def new_database(self):
        return self.postgres.new_database().replace(f":{self.postgres.port}/", f":{self.port}/")
