"""Which broker is used, and whether it is trusted."""

import pytest

from tests.servers import Redis, TlsRedis
from tests.stack import Stack

PUBLISH = """
from evalsite.server import celery
try:
    celery.publish(1)
    print(celery.app.control.purge())
except Exception as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("host", "trusted", "outcome"),
    [("localhost", True, "1"), ("localhost", False, "self-signed"), ("127.0.0.1", True, "mismatch")],
)
def test_redis_over_tls_must_show_a_trusted_certificate_for_its_name(tmp_path, host, trusted, outcome):
    with TlsRedis() as redis:
        query = f"?ssl_ca_certs={redis.folder}/certificate.pem" if trusted else ""
        printed = Stack(tmp_path, REDIS_URL=f"rediss://{host}:{redis.port}/0{query}").python(PUBLISH)
    assert printed == outcome or ("certificate verify failed" in printed and outcome in printed)


def test_another_programs_celery_variables_are_ignored(tmp_path):
    with Redis() as other:
        names = ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND")
        stack = Stack(tmp_path, CELERY_CONFIG_MODULE="absent", **{f"CELERY_{n}": other.url for n in names})
        stack.python("from evalsite.server import celery; celery.publish(1)")
    assert b"evalsite.run_jobs" in (stack.data / "broker.sqlite3").read_bytes()
