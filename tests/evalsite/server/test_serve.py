"""`evalsite serve`, as a user starts and stops it."""

import signal
import socket
import sqlite3
import stat
import sys
from contextlib import closing, suppress

import psutil
import pytest

from tests.evalsite.server.load import open_comparison, start_study, study_numbers
from tests.servers import listening, wait_for
from tests.stack import Stack, Visitor, family

# A spawned process runs the top of its parent's script again, so this reaches the worker too.
AS_ON_MACOS = """
import billiard
from evalsite import cli
from evalsite.server import processes
billiard.set_start_method("spawn", force=True)
processes.START_METHOD = "spawn"
if __name__ == "__main__":
    cli.main()
"""


@pytest.fixture
def idle(tmp_path):
    with Stack(tmp_path) as stack:
        yield stack


def alive(processes):
    return [each for each in processes if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]


def settled(server):
    """The supervisor, the web server, and the worker with its two children."""
    return wait_for(lambda: len(found := family(server)) == 5 and found, 180)


def serve(stack):
    return stack.serve("--worker-processes", 2)


def test_the_first_start_is_private_and_its_link_sets_up_one_admin(idle):
    idle.data.mkdir(mode=0o755)
    idle.serve()
    link = idle.link("set-up")
    assert not idle.query("SELECT * FROM auth_user")
    assert Visitor(idle.url).get("/").url.endswith("/sign-in/?next=/")
    assert "Everyone" in idle.admin().get("/").text
    assert Visitor(idle.url).get(link).status_code == 404
    wait_for(lambda: idle.health()["worker"])
    assert idle.run("account", "admin").stdout.startswith(f"{idle.url}/welcome/")
    for name in ("", "secret-key", "evalsite.sqlite3", "evalsite.sqlite3-wal", "files"):
        assert stat.S_IMODE((idle.data / name).stat().st_mode) & 0o077 == 0, name
    # It listens on loopback only, and calls nobody.
    sockets = [each for process in family(idle.processes[0]) for each in process.net_connections()]
    assert {each.laddr for each in sockets} == {("127.0.0.1", idle.port)}

    idle.stop()
    assert not (idle.data / "evalsite.sqlite3-wal").exists()
    idle.serve()
    assert idle.log.count("/set-up/") == 1
    assert "WARNING" not in idle.log
    assert "Traceback" not in idle.log


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_however_it_is_stopped_no_process_is_left(idle, number):
    server = serve(idle)
    everyone = settled(server)
    server.send_signal(number)
    assert server.wait(20) == (0 if number == signal.SIGINT else -signal.SIGKILL)
    # A killed process is a zombie a moment before its last thread lets go of the port.
    assert wait_for(lambda: not alive(everyone) and not listening(idle.port), 10)


def test_the_web_server_and_the_worker_come_back_and_the_worker_gives_way(idle):
    server = serve(idle)
    supervisor, *before = settled(server)
    assert sorted(each.nice() - supervisor.nice() for each in before) == [0, 10, 10, 10]
    for child in supervisor.children():
        child.kill()
    wait_for(lambda: not alive(before), 10)
    wait_for(idle.health)
    settled(server)

    idle.python(
        "from evalsite.workspace import jobs, models\njobs.enqueue(models.Work.objects.create(), 'unknown')"
    )
    idle.wait_for_jobs()
    with closing(sqlite3.connect(idle.data / "broker.sqlite3")) as broker:
        wait_for(lambda: broker.execute("SELECT COUNT(*) FROM kombu_message").fetchall() == [(0,)], 10)


def test_the_memory_of_results_exports_and_a_study_is_given_back(idle):
    comparison = open_comparison(idle)
    idle.change("from evalsite.server import celery, lanes; celery.LINGER_SECONDS = lanes.IDLE_SECONDS = 1")
    server = serve(idle)
    admin, study = idle.admin(), start_study(idle)
    for page in ("", "downloads/tally.csv", "downloads/tally.xlsx"):
        assert admin.get(f"/comparisons/{comparison['id']}/{page}").ok
    idle.wait_for_jobs()
    assert study_numbers(idle, study)

    def light():
        with suppress(psutil.NoSuchProcess):
            maps = [each.path for process in family(server) for each in process.memory_maps()]
            return len(family(server)) == 5 and not any("numpy" in path for path in maps)

    wait_for(light, 30)
    assert admin.get(f"/studies/{study}/").ok
    assert "WARNING" not in idle.log
    assert "ERROR" not in idle.log


def test_jobs_run_and_pages_are_served_where_processes_are_spawned_as_on_macos(stack):
    script = stack.folder / "as_on_macos.py"
    script.write_text(AS_ON_MACOS)
    study, stack.program = start_study(stack), [sys.executable, str(script)]
    server = stack.serve("--worker-processes", 1)
    stack.wait_for_jobs()
    assert study_numbers(stack, study)
    assert any("billiard.spawn" in " ".join(each.cmdline()) for each in family(server))
    assert stack.admin().get(f"/studies/{study}/").ok
    assert "Traceback" not in stack.log


def test_a_busy_port_gets_one_plain_message(idle):
    with socket.create_server(("127.0.0.1", idle.port), reuse_port=True):
        done = idle.run("serve", "--port", idle.port, check=False)
    assert done.returncode == 1
    assert done.stderr == (
        f"evalsite serve: Port {idle.port} is in use. Stop the program that has it, or choose another with --port.\n"
    )


def test_listening_for_other_computers_asks_for_the_address_that_links_need(idle):
    done = idle.run("serve", "--host", "0.0.0.0", "--port", idle.port, check=False)
    assert done.returncode == 1
    assert f"EVALSITE_URL=http://{socket.gethostname()}:{idle.port}" in done.stderr


def test_the_demo_is_one_click_away_is_made_once_and_keeps_apart_from_real_data(idle, new_tab):
    # The first time without forking, as on macOS.
    code = "from evalsite import cli; import evalsite.server.processes as p; p.START_METHOD = 'spawn'; cli.main()"
    program, idle.program = idle.program, [sys.executable, "-c", code]
    idle.serve("--demo")
    idle.program = program
    first, tab = idle.link("demo"), new_tab()
    tab.goto(first)
    assert tab.url == f"{idle.url}/"
    works = tab.locator(".works h2").all_inner_texts()
    assert len(works) >= 5
    assert "made up" in tab.locator(".demo").inner_text()

    idle.stop()
    assert "Traceback" not in idle.log
    idle.serve("--demo")
    assert Visitor(idle.url).get(first).status_code == 404
    tab.goto(idle.link("demo"))
    assert tab.locator(".works h2").all_inner_texts() == works
    assert idle.run("account").stdout == ""
    assert not idle.query("SELECT * FROM workspace_work")


def test_commands_that_start_together_on_a_new_database_migrate_it_once(stack):
    started = [stack.start("account", f"person{number}", "--create") for number in range(3)]
    assert [process.wait(120) for process in started] == [0, 0, 0], stack.log
    assert len(stack.query("SELECT * FROM auth_user")) == 3


def test_sqlite_is_copied_before_it_is_migrated(idle):
    idle.run("account", "ada", "--create")
    assert not (idle.data / "before-upgrade").exists()
    idle.run("migrate", "sessions", "zero")
    idle.serve(command="web")
    (copy,) = (idle.data / "before-upgrade").iterdir()
    sessions = "SELECT name FROM sqlite_master WHERE name = 'django_session'"
    with closing(sqlite3.connect(copy)) as old:
        assert old.execute("SELECT username FROM auth_user").fetchall() == [("ada",)]
        assert not old.execute(sessions).fetchall()
    assert idle.query(sessions)


def test_a_database_from_a_newer_release_is_left_alone(idle):
    idle.run("account")
    idle.query(
        "INSERT INTO django_migrations (app, name, applied) VALUES ('workspace', '0999_x', '2099-01-01')"
    )
    assert "comes from a newer release" in idle.run("serve", "--port", idle.port, check=False).stderr
