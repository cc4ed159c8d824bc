"""The Celery app. A message only wakes a worker: the jobs themselves are rows in the database."""

import logging
from typing import Any

from celery import Celery
from django.conf import settings
from django.db import connections

from evalsite.core.private_files import private_file
from evalsite.workspace import jobs
from evalsite.workspace.database.outages import outage

QUEUE = "evalsite"
TIMEOUT_SECONDS = 2

logger = logging.getLogger(__name__)

app = Celery("evalsite", fixups=[])
app.conf.update(
    task_default_queue=QUEUE,
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # Affects none of ours, and stops a warning.
    worker_proc_alive_timeout=60,
    worker_max_memory_per_child=800_000,  # In kB. A child that a large import has swollen is replaced after it.
)
if settings.REDIS_URL:
    app.conf["broker_url"] = settings.REDIS_URL
    app.conf["broker_transport_options"] = {
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        "socket_keepalive": True,
    }
else:
    from kombu.transport import TRANSPORT_ALIASES
    from sqlalchemy import URL, NullPool

    TRANSPORT_ALIASES["sqla"] = "evalsite.server.broker:Transport"
    _file = private_file(settings.DATA_DIR / "broker.sqlite3")
    app.conf["broker_url"] = f"sqla+{URL.create('sqlite', database=str(_file))}"
    app.conf["broker_transport_options"] = {
        "poolclass": NullPool,
        "connect_args": {"timeout": TIMEOUT_SECONDS},
    }


@app.task(name="evalsite.run_jobs")
def run_jobs() -> None:
    try:
        jobs.drain()
    except Exception as error:
        if not outage(error):
            raise
        logger.warning("Jobs are waiting", exc_info=True)
    finally:
        connections.close_all()


def publish(count: int) -> None:
    """See that `count` messages are waiting. However long the workers are busy or away, no more pile up."""
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
        channel: Any = broker.default_channel
        waiting = channel.queue_declare(QUEUE, durable=True, auto_delete=False).message_count
        for _ in range(count - waiting):
            app.send_task(run_jobs.name, connection=broker, ignore_result=True)
