from tests.stack import Stack

CONSUME = """
import socket
from evalsite.server import celery
from evalsite.workspace.database.forking import sqlite_in_use

def receive(body, message):
    print(message.headers["task"], sqlite_in_use.locked())
    message.ack()

celery.publish(2)
queues = [celery.app.amqp.queues[celery.QUEUE]]
with celery.app.connection_for_read() as broker, broker.Consumer(queues, callbacks=[receive]):
    for _ in range(3):
        try:
            broker.drain_events()
        except socket.timeout:
            print("none left")
    print(broker.default_channel.session.query(broker.default_channel.message_cls).count())
"""


def test_each_message_is_delivered_once_outside_the_lock_and_leaves_no_row(tmp_path):
    assert Stack(tmp_path).python(CONSUME).splitlines() == [
        *["evalsite.run_jobs False"] * 2,
        "none left",
        "0",
    ]
