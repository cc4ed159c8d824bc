"""docker-compose.yml with no engine: Compose reads it, and its commands are run here on other ports."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.conftest import require
from tests.evalsite.server.load import Voter, open_comparison, start_study, study_numbers
from tests.servers import Postgres, Redis, program, wait_for
from tests.stack import ROOT, Stack

GIVEN = {"EVALSITE_URL": "https://eval.example.org", "POSTGRES_PASSWORD": "madeup"}


def configuration(variables):
    has_plugin = (
        shutil.which("docker") and not subprocess.run(["docker", "compose"], capture_output=True).returncode
    )
    require(has_plugin or shutil.which("docker-compose"), "Docker Compose is not installed")
    compose = ["docker", "compose"] if has_plugin else ["docker-compose"]
    return subprocess.run(
        [*compose, "--env-file", os.devnull, "config", "--format", "json"],
        env={name: os.environ.get(name, "") for name in ("PATH", "HOME")} | variables,
        cwd=ROOT,
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def services():
    done = configuration(GIVEN)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


@pytest.mark.parametrize("missing", GIVEN)
def test_there_is_no_default_secret_or_address(missing):
    done = configuration({name: value for name, value in GIVEN.items() if name != missing})
    assert done.returncode
    assert missing in done.stderr


def test_only_the_web_server_is_published_and_what_matters_is_on_a_volume(services):
    assert {name: [p["host_ip"] for p in s["ports"]] for name, s in services.items() if "ports" in s} == {
        "web": ["127.0.0.1"]
    }
    assert services["web"]["volumes"] == services["worker"]["volumes"]
    assert services["postgres"]["volumes"]
    dockerfile = (ROOT / "Dockerfile").read_text()
    assert f"EVALSITE_DATA_DIR={services['web']['volumes'][0]['target']} " in dockerfile
    assert "\nUSER evalsite\n" in dockerfile


def test_the_commands_and_health_checks_run_a_whole_site(services, tmp_path):
    class ComposedRedis(Redis):
        def command(self):
            name, *options = services["redis"]["command"]
            return [
                program(name),
                *(each.replace("6379", str(self.port)) for each in options),
                "--bind",
                "127.0.0.1",
            ]

    class ComposedPostgres(Postgres):
        def command(self):
            return [*super().command(), *services["postgres"]["command"][1:]]

    with ComposedPostgres() as postgres, ComposedRedis() as redis, Stack(tmp_path) as stack:
        here = {
            "postgres:5432": f"127.0.0.1:{postgres.port}",
            "redis:6379": f"127.0.0.1:{redis.port}",
            "5432": postgres.port,
            "6379": redis.port,
            "8000": stack.port,
            "0.0.0.0": "127.0.0.1",
        }

        def local(text):
            there = next((each for each in here if each in text), None)
            return text.replace(there, str(here[there])) if there else text

        def healthy(name):
            command, *options = map(local, services[name]["healthcheck"]["test"][1:])
            found = shutil.which(command, path=Path(sys.executable).parent) or program(command)
            return not subprocess.run([found, *options], env=stack.env, capture_output=True).returncode

        assert services["web"]["environment"] == services["worker"]["environment"]
        stack.env |= {name: local(value) for name, value in services["web"]["environment"].items()}
        stack.postgres = postgres
        postgres.execute(f"CREATE DATABASE {urlsplit(stack.env['DATABASE_URL']).path[1:]}")
        assert [healthy(name) for name in ("postgres", "redis", "web")] == [True, True, False]

        for name in ("web", "worker"):
            assert services[name]["command"][0] == "evalsite"
            stack.start(*map(local, services[name]["command"][1:]))
        wait_for(lambda: healthy("web") and healthy("worker"), 120, lambda: stack.log)
        assert stack.link("set-up").startswith(GIVEN["EVALSITE_URL"])
        comparison, study = open_comparison(stack), start_study(stack)
        assert Voter(stack.port, comparison["evaluator_urls"][0], 1).save() == 204
        stack.wait_for_jobs()
        assert study_numbers(stack, study)

        stack.stop()
        assert [process.returncode for process in stack.processes] == [0, 0]
        assert not healthy("worker")
