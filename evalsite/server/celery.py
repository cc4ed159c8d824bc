"""The Celery app. A message only wakes a worker: the jobs themselves are rows in the database.

Where a worker's children are spawned and not forked, each imports this module before Django is set up.
"""

import logging
import os
import time
from typing import Any

import django
from celery import Celery, signals
from django.conf import settings
from django.db import connections

from evalsite.core.private_files import private_file
from evalsite.workspace.database.outages import outage

QUEUE = "evalsite"
TIMEOUT_SECONDS = 2
LINGER_SECONDS = 15.0
"""How long a child keeps the libraries of its last job, in case another follows."""
LIGHT_CHILD_KB = 110_000
"""A child that has grown past this is replaced once it is idle, which gives its memory back."""

logger = logging.getLogger(__name__)

# Celery prefers these to its configuration, and they would be meant for another program.
for _name in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[_name]

app = Celery("evalsite", fixups=[], include=[__name__])
app.conf.update(
    task_default_queue=QUEUE,
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # Affects none of ours, and stops a warning.
    worker_proc_alive_timeout=60,
    worker_max_memory_per_child=LIGHT_CHILD_KB,
)
if settings.REDIS_URL:
    app.conf["broker_url"] = settings.REDIS_URL
    app.conf["broker_transport_options"] = {
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        "socket_keepalive": True,
    }
else:
    from sqlalchemy import URL, NullPool

    from evalsite.server.broker import Transport

    _file = private_file(settings.DATA_DIR / "broker.sqlite3")
    app.conf["broker_transport"] = Transport
    app.conf["broker_url"] = str(URL.create("sqlite", database=str(_file)))
    app.conf["broker_transport_options"] = {
        "poolclass": NullPool,
        "connect_args": {"timeout": TIMEOUT_SECONDS},
    }


@signals.setup_logging.connect
def _keep_our_logging(**unused: Any) -> None:
    """Do nothing: Celery leaves logging alone if this signal has a receiver."""


@signals.worker_process_init.connect
def _set_up_child(**unused: Any) -> None:
    django.setup()
    # Celery warns whenever it replaces a child that has grown.
    logging.getLogger("multiprocessing").setLevel(logging.ERROR)


@app.task(name="evalsite.run_jobs")
def run_jobs() -> None:
    """Run the jobs that are ready, and any that follow soon after them."""
    from evalsite.workspace import jobs

    try:
        leave_at = 0.0
        while (busy := jobs.drain()) or time.monotonic() < leave_at:
            if busy:
                leave_at = time.monotonic() + LINGER_SECONDS
            time.sleep(0.05)
    except Exception as error:
        if not outage(error):
            raise
        logger.warning("Jobs are waiting", exc_info=True)
    finally:
        connections.close_all()


def publish(count: int) -> None:
    """Send messages until `count` are waiting. However long the workers are busy or away, no more pile up."""
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
        channel: Any = broker.default_channel
        waiting = channel.queue_declare(QUEUE, durable=True, auto_delete=False).message_count
        for _ in range(count - waiting):
            app.send_task(run_jobs.name, connection=broker, ignore_result=True)
