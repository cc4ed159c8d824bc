"""Things going wrong with real processes. Every server here is one that the test started."""

import errno
import os
import subprocess
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
import redis as redis_client

from evalsite.server.lanes import THREADS
from tests.conftest import require
from tests.evalsite.server.load import (
    Crowd,
    Voter,
    open_comparison,
    start_study,
    stored_clicks,
    study_numbers,
    tallied_clicks,
    vote_beside_heavy_work,
)
from tests.servers import Postgres, Redis, wait_for
from tests.stack import Stack, Visitor, family, kill

RUNNING_TOPICS = "SELECT id FROM workspace_job WHERE task = 'classifier_study.topic' AND state = 'running'"

SECOND_TOPIC_FIRST_DOES = """
import os, time
from evalsite.workspace.jobs import running
def topic(job, run=running._handlers["classifier_study.topic"]):
    if job.arguments["number"] == 2:
        {}
    run(job)
running.handler("classifier_study.topic")(topic)
"""
DEADLY_TOPIC = SECOND_TOPIC_FIRST_DOES.format("os.kill(os.getpid(), 9)")
LONG_TOPIC = SECOND_TOPIC_FIRST_DOES.format(
    "os.write(2, b'In mid-topic'); [time.sleep(0.1) for _ in range(600)]"
)


def assert_nothing_lost(stack, acknowledged):
    stored = stored_clicks(stack)
    assert acknowledged
    assert stored == Counter(acknowledged)
    assert set(stored.values()) == {1}
    assert tallied_clicks(stack) == len(stored)


def freeze_in_mid_topic(stack, worker):
    def frozen():
        if not stack.query(RUNNING_TOPICS):
            return False
        for process in family(worker):
            process.suspend()
        if not (running := stack.query(RUNNING_TOPICS)):
            for process in family(worker):
                process.resume()
        return running

    return wait_for(frozen, 180, lambda: stack.log)


def test_every_acknowledged_click_survives_kill_9_of_the_web_server_once(stack):
    comparison, web = open_comparison(stack, 16), stack.serve(command="web")
    with Crowd(stack, comparison, pause=0) as crowd:
        for _ in range(2):
            crowd.wait_until_all_have_saved()
            kill(web)
            assert set(crowd.all("acknowledged")) <= set(stored_clicks(stack))
            web = stack.serve(command="web")
        crowd.wait_until_all_have_saved()
    assert {status for status, _ in crowd.all("refusals")} == {None}
    assert_nothing_lost(stack, crowd.all("acknowledged"))


def test_a_study_outlives_kill_9_of_its_worker_and_repeated_messages_with_the_same_numbers(stack):
    interrupted, worker = start_study(stack, 100), stack.start("worker")
    ((job,), *_) = freeze_in_mid_topic(stack, worker)
    # Children first: the kernel wakes stopped orphans with SIGHUP, and they would hand their topics back.
    for process in reversed(family(worker)):
        process.kill()
    worker.wait()

    stack.start("worker", "--worker-processes", 1)
    stack.start("worker", "--worker-processes", 1)
    wait_for(lambda: stack.query("SELECT COUNT(*) FROM workspace_heartbeat")[0][0] >= 2)
    undisturbed = start_study(stack, 100)
    stack.python("from evalsite.server.celery import run_jobs\nfor _ in range(30): run_jobs.delay()")
    wait_for(lambda: stack.query(f"SELECT 1 FROM workspace_job WHERE id = {job} AND attempts = 2"), 60)
    stack.wait_for_jobs()

    assert study_numbers(stack, interrupted) == study_numbers(stack, undisturbed)
    assert stack.query(f"SELECT DISTINCT attempts FROM workspace_job WHERE work_id = {undisturbed}") == [(1,)]


def test_a_worker_that_is_stopped_hands_its_topic_back_at_no_cost(tmp_path):
    with Stack(tmp_path) as stack:
        start_study(stack)
        stack.change(LONG_TOPIC)
        worker = stack.start("worker", "--worker-processes", 1)
        wait_for(lambda: "In mid-topic" in stack.log, 180)
        worker.terminate()
        assert worker.wait(20) == 0
        unfinished = stack.query("SELECT DISTINCT state, attempts FROM workspace_job WHERE state != 'done'")
        assert unfinished == [("waiting", 0)]
        assert stack.run("worker", "--check", check=False).returncode == 1


def test_a_topic_that_keeps_killing_its_worker_fails_with_a_message_and_the_rest_finish(stack):
    study, program = start_study(stack), stack.program
    stack.change(DEADLY_TOPIC)
    stack.start("worker", "--worker-processes", 1)
    stack.program = program
    for attempt in (1, 2, 3):
        wait_for(lambda n=attempt: stack.log.count("signal 9") >= n and stack.query(RUNNING_TOPICS), 180)
        # The test above sits through a real lease. This one would have to sit through three.
        stack.query(
            "UPDATE workspace_job SET lease_until = '2000-01-01' "
            f"WHERE state = 'running' AND attempts = {attempt} AND id = "
            "(SELECT MIN(id) FROM workspace_job WHERE state = 'running') RETURNING id"
        )
        wait_for(lambda n=attempt: not stack.query(f"{RUNNING_TOPICS} AND lease_until < '2001-01-01'"))
    stack.wait_for_jobs()

    ((attempts, error),) = stack.query("SELECT attempts, error FROM workspace_job WHERE state = 'failed'")
    assert (attempts, error) == (3, "The worker stopped 3 times while on this. It may be short of memory.")
    assert [number for number, _ in study_numbers(stack, study)[1]][:2] == [1, 3]
    stack.serve(command="web")
    assert "The worker stopped 3 times" in stack.admin().get(f"/studies/{study}/").text


def test_with_redis_down_or_wiped_voting_goes_on_and_a_study_waits_and_then_runs(tmp_path, postgres):
    with Redis() as redis, Stack(tmp_path, postgres=postgres, redis=redis) as stack:
        # A child that lingers would find the next study with no message.
        stack.change("from evalsite.server import celery; celery.LINGER_SECONDS = 0")
        comparison, server = open_comparison(stack, 4), stack.serve()
        admin, first = stack.admin(), start_study(stack)
        stack.wait_for_jobs()

        with Crowd(stack, comparison, pause=0.2) as crowd:
            redis.stop()
            second = start_study(stack)
            crowd.wait_until_all_have_saved()
            assert "waiting" in admin.get(f"/studies/{second}/").text.lower()
            assert stack.query("SELECT task FROM workspace_job WHERE state = 'waiting'")
            redis.start()
            stack.wait_for_jobs()

            workers = family(server)
            client = redis_client.Redis.from_url(redis.url)
            with frozen_workers(stack, workers):
                third = start_study(stack)
                assert client.llen("evalsite") <= 8
                client.client_kill_filter(_type="normal")
                client.flushall()
            stack.wait_for_jobs()

        assert study_numbers(stack, first) == study_numbers(stack, second) == study_numbers(stack, third)
        assert not crowd.all("refusals")
        assert_nothing_lost(stack, crowd.all("acknowledged"))


@contextmanager
def frozen_workers(stack, processes):
    """Workers are the processes that run at a lower priority."""
    workers = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):  # A child ends once it has no job.
            if process.nice() > psutil.Process().nice():
                process.suspend()
                workers.append(process)
    assert workers
    try:
        yield
    finally:
        for process in workers:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def test_while_postgresql_is_away_nothing_is_called_saved_and_afterwards_all_recovers_unaided(tmp_path):
    with Postgres() as postgres, Redis() as redis, Stack(tmp_path, postgres=postgres, redis=redis) as stack:
        comparison, _ = open_comparison(stack, 8), stack.serve()
        admin, study = stack.admin(), start_study(stack, 100)
        wait_for(lambda: stack.query(RUNNING_TOPICS), 180)
        with Crowd(stack, comparison) as crowd:
            crowd.wait_until_all_have_saved()
            postgres.stop()
            wait_for(lambda: all(voter.refusals for voter in crowd.voters))
            before = len(crowd.all("acknowledged"))
            answers = [admin.get(path) for path in ("/", "/healthz", crowd.voters[0].path)]
            command = stack.run("account", check=False)
            assert len(crowd.all("acknowledged")) == before
            postgres.start()
            crowd.wait_until_all_have_saved()

        for answer in answers:
            assert (answer.status_code, "The database cannot be reached." in answer.text) == (503, True)
        assert command.stderr.startswith("evalsite account: The database cannot be reached.")
        assert {(status, text[:42]) for status, text in crowd.all("refusals")} == {
            (503, '{"detail": "The database cannot be reached')
        }
        assert_nothing_lost(stack, crowd.all("acknowledged"))
        assert admin.get("/").ok
        stack.wait_for_jobs()
        assert not stack.query("SELECT error FROM workspace_job WHERE state = 'failed'")
        assert study_numbers(stack, study)
        assert "has stopped" not in stack.log
        for link in comparison["evaluator_urls"]:
            assert link.split("/")[-2] not in stack.log


@contextmanager
def small_disk(folder):
    folder.mkdir(parents=True)
    mount = ["mount", "-t", "tmpfs", "-o", "size=48m,mode=700", "evalsite-test", folder]
    require(os.geteuid() == 0 and subprocess.call(mount) == 0, "only root can make a disk to fill")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(2**16))
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        (disk / "more").write_bytes(b"x")


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_full_disk_gives_a_clear_error_and_no_false_saved_and_mends_with_no_restart(tmp_path, database):
    with ExitStack() as running:
        if database == "sqlite":
            disk = running.enter_context(small_disk(tmp_path / "data"))
            stack = running.enter_context(Stack(tmp_path))
        else:
            postgres = running.enter_context(Postgres())
            disk = running.enter_context(small_disk(postgres.folder / "small"))
            os.chown(disk, postgres.folder.stat().st_uid, -1)
            postgres.execute(f"CREATE TABLESPACE small LOCATION '{disk}'")
            postgres.execute("ALTER ROLE evalsite SET default_tablespace = small")
            running.callback(postgres.stop)
            stack = running.enter_context(Stack(tmp_path, postgres=postgres))
        comparison, _ = open_comparison(stack), stack.serve(command="web")
        voter = Voter(stack.port, comparison["evaluator_urls"][0], comparison["pages"])
        assert voter.save() == 204

        fill(disk)
        assert 503 in (voter.save(16) for _ in range(2000))
        assert "The server's disk is full." in voter.refusals[0][1]
        assert_nothing_lost(stack, voter.acknowledged)

        (disk / "filler").unlink()
        assert voter.save() == 204
        assert_nothing_lost(stack, voter.acknowledged)
        assert Visitor(stack.url).get("/healthz").ok


def test_an_upload_to_a_full_file_store_says_so_and_leaves_nothing_half_made(tmp_path):
    with small_disk(tmp_path / "data" / "files") as disk, Stack(tmp_path) as stack:
        stack.serve(command="web")
        admin = stack.admin()
        files = {f"files_{side}": (f"{side}.csv", f"item\n{side}1\n{side}2\n") for side in "ab"}
        fill(disk)
        refused = admin.submit("/comparisons/new/", {"kind": "terms"}, files=files)
        assert (refused.status_code, "disk is full" in refused.text) == (503, True)
        assert not stack.query("SELECT id FROM workspace_upload UNION SELECT id FROM workspace_work")
        (disk / "filler").unlink()
        assert admin.submit("/comparisons/new/", {"kind": "terms"}, files=files).url.endswith("/setup/")


def test_saves_are_stored_by_threads_whose_downloads_were_broken_off(stack):
    stack.serve("--web-processes", 1, command="web")
    comparison, admin = open_comparison(stack, 8), stack.admin()
    # A long name on each row makes the download far larger than the sockets' buffers.
    stack.python("from comparisons.models import Page; Page.objects.update(title='x' * 30_000)\n")
    with Crowd(stack, comparison, pause=0) as crowd:
        crowd.wait_until_all_have_saved(40)
    path = f"/comparisons/{comparison['id']}/downloads/clicks.csv"
    for _ in range(THREADS):
        with admin.get(path, stream=True) as download:
            next(download.iter_content(1000))
    voters = crowd.voters
    assert {voter.save() for voter in voters for _ in range(5)} == {204}
    assert_nothing_lost(stack, crowd.all("acknowledged"))


def test_heavy_work_beside_voting_on_sqlite_locks_nobody_out_and_loses_nothing(site):
    crowd = vote_beside_heavy_work(site, headwords=1000, simulations=20)
    assert not crowd.all("refusals")
    assert "locked" not in site.log
    assert_nothing_lost(site, crowd.all("acknowledged"))
