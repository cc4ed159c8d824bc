import re
import subprocess
import sys

import schemathesis
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from evalsite.api import openapi


def test_the_schema_is_valid_and_is_generated_without_a_warning(client):
    openapi.document.cache_clear()
    GENERATOR_STATS.reset()
    document = client.get("/api/v1/schema/").json()
    assert not GENERATOR_STATS
    validate_schema(document)
    schemathesis.openapi.from_dict(document).validate()


def test_every_operation_has_a_summary_and_needs_a_token():
    operations = [each for methods in openapi.document()["paths"].values() for each in methods.values()]
    assert len(operations) > 60
    assert all(each["summary"] and each["security"] == [{"token": []}] for each in operations)


def test_no_address_has_two_parts_of_one_name():
    assert not [path for path in openapi.document()["paths"] if re.search(r"(\{\w+\}).*\1", path)]


def test_serving_pages_does_not_load_the_api():
    code = (
        "import sys, django; django.setup();"
        "from django.test import Client; from django.template import engines; engines.all();"
        "from django.urls import reverse; reverse('api:docs');"
        "assert Client().get('/dashboard-that-is-not-there', SERVER_NAME='localhost').status_code == 404;"
        "print([name for name in sys.modules if name.startswith(('drf_spectacular.', 'rest_framework.views'))])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
