import errno
import os
import threading
import time
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from evalsite.core.errors import InputError
from evalsite.server import celery
from evalsite.workspace import jobs
from evalsite.workspace.jobs import heartbeats, leases, running, waiting
from evalsite.workspace.models import Heartbeat, Job, Work
from tests.servers import wait_for
from tests.stack import Stack

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def work():
    return Work.objects.create(name="work")


@pytest.fixture
def task(monkeypatch):
    """Makes a function the handler of the task "test"."""
    return lambda function: monkeypatch.setitem(running._handlers, "test", function)


@pytest.fixture
def messages():
    """Takes the messages that are waiting in the broker, and says how many there were."""
    celery.app.control.purge()
    return celery.app.control.purge


def expire_leases():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def store_once(job):
    with jobs.finishing(job):
        Heartbeat.objects.create(worker=f"result {job.pk} {job.attempts}", seen_at=timezone.now())


def test_imports_go_first_and_other_work_takes_turns_stage_by_stage(task):
    order = []
    task(lambda job: order.append((job.work.name, job.stage)))
    first, second, third = (Work.objects.create(name=name) for name in "abc")
    for work, stages in [(first, (4, 3)), (second, (3,)), (third, (1, 0))]:
        for stage in stages:
            jobs.enqueue(work, "test", stage=stage)
    jobs.drain()
    assert order == [("c", 0), ("c", 1), ("a", 3), ("a", 4), ("b", 3)]


def test_workers_that_race_run_each_job_once(work, task):
    def drain():
        jobs.drain(work)
        connection.close()

    task(store_once)
    jobs.enqueue(work, "test", [{}] * 40)
    threads = [threading.Thread(target=drain) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert Heartbeat.objects.count() == 40
    assert set(Job.objects.values_list("state", "attempts")) == {("done", 1)}


def test_a_worker_that_was_overtaken_stores_nothing(work, task):
    @task
    def slow_at_first(job):
        if job.attempts == 1:
            expire_leases()
            jobs.drain()
        store_once(job)

    jobs.enqueue(work, "test")
    jobs.drain()
    assert [each.worker for each in Heartbeat.objects.all()] == [f"result {Job.objects.get().pk} 2"]


def test_a_cancelled_job_stores_nothing(work, task):
    refused = []

    @task
    def cancelled_meanwhile(job):
        jobs.cancel(work)
        try:
            store_once(job)
        except jobs.LeaseLostError:
            refused.append(job.task)
            raise

    jobs.enqueue(work, "test")
    jobs.drain()
    assert refused == ["test"]
    assert not Heartbeat.objects.exists()


def test_stages_keep_the_numbers_that_waiting_jobs_were_stored_with():
    numbers = {stage.name: stage.value for stage in jobs.Stage}
    assert numbers == {"READ": 0, "COMBINE": 1, "PREPARE": 2, "COMPUTE": 3, "REPORT": 4}


def test_a_clock_set_back_leaves_no_killed_job_running_and_no_dead_worker_alive(work, task, monkeypatch):
    task(store_once)
    jobs.enqueue(work, "test")
    jobs.sweep("killed")
    assert leases.claim(Q())
    assert (jobs.drain(), jobs.worker_running()) == (False, True)
    earlier = timezone.now() - timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: earlier)
    assert not jobs.worker_running()
    jobs.drain()
    assert list(Job.objects.values_list("state", "attempts")) == [("done", 2)]


def test_a_second_core_shares_the_reading_and_leaves_later_stages_alone(work, task):
    parent = os.getpid()

    @task
    def note_process(job):
        with jobs.finishing(job):
            Job.objects.filter(pk=job.pk).update(arguments={"in_child": os.getpid() != parent})

    jobs.enqueue(work, "test", [{}] * 3)
    jobs.enqueue(work, "test", stage=jobs.Stage.COMBINE)
    with jobs.second_core(work):
        wait_for(lambda: Job.objects.filter(state="done").count() == 3)
        jobs.finish(work)
    assert [job.arguments["in_child"] for job in Job.objects.order_by("pk")] == [True, True, True, False]


def test_a_long_job_keeps_its_lease_and_shows_its_progress(work, task, monkeypatch):
    monkeypatch.setattr(leases, "RENEW_SECONDS", 0.01)
    seen = []

    @task
    def long(job):
        job.advance(0.5)
        expire_leases()
        seen.clear()
        while len(seen) < 2:
            time.sleep(0.01)
        assert (jobs.ready().count(), Job.objects.get().progress) == (0, 0.5)

    jobs.enqueue(work, "test")
    jobs.finish(work, lambda job: seen.append(job.progress))
    assert (Job.objects.get().state, Job.objects.get().error, seen[1]) == ("done", "", 0.5)


@pytest.mark.parametrize(
    ("error", "message"), [(InputError("Mend it."), "Mend it."), (KeyError("x"), "KeyError: 'x'")]
)
def test_a_failure_is_kept_with_its_message_and_later_stages_go_on(work, task, error, message):
    @task
    def fail_first(job):
        if job.stage == 0:
            raise error

    jobs.enqueue(work, "test")
    jobs.enqueue(work, "test", stage=1)
    jobs.drain()
    assert list(Job.objects.order_by("pk").values_list("state", "error")) == [
        ("failed", message),
        ("done", ""),
    ]


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), SystemExit()])
def test_an_outage_or_a_stop_costs_no_attempt_however_often_it_comes(work, task, error):
    @task
    def interrupted(job):
        raise error

    jobs.enqueue(work, "test")
    for _ in range(leases.MAX_ATTEMPTS + 2):
        with pytest.raises(type(error)):
            jobs.drain()
        expire_leases()
    task(store_once)
    jobs.drain()
    assert list(Job.objects.values_list("state", "attempts")) == [("done", 1)]


def test_sweeps_make_up_for_lost_messages_and_never_pile_them_up(work, messages):
    jobs.sweep("worker")
    assert not messages()
    jobs.enqueue(work, "test", [{}] * 50)
    for _ in range(5):
        jobs.sweep("worker")
    assert messages() == waiting.MAX_WAKE_UPS


def test_a_worker_counts_as_running_until_it_falls_silent_or_signs_off():
    jobs.sweep("1@here")
    assert (jobs.worker_running(), jobs.worker_running("@there")) == (True, False)
    Heartbeat.objects.update(seen_at=timezone.now() - heartbeats.WORKER_SILENCE)
    assert not jobs.worker_running()
    jobs.sweep("2@here")
    jobs.sign_off("2@here")
    assert not Heartbeat.objects.exists()


def test_every_task_of_the_first_release_has_its_handler_once_django_has_started(tmp_path):
    code = "from evalsite.workspace.jobs.running import _handlers; print(*_handlers)"
    study = {f"classifier_study.{name}" for name in ("read", "features", "topic", "report")}
    assert study | {"comparisons.read", "comparisons.plan"} <= set(Stack(tmp_path).python(code).split())
