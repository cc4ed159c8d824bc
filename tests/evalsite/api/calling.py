"""A client for the API that holds every answer to the schema."""

import re
from functools import cache

from jsonschema import Draft202012Validator
from rest_framework.test import APIClient

from evalsite.api.models import issue_token
from evalsite.api.openapi import document


@cache
def _operations():
    return [
        (re.compile(re.sub(r"\\{\w+\\}", "[^/]+", re.escape(path))), method.upper(), operation)
        for path, methods in sorted(document()["paths"].items(), key=lambda each: each[0].count("{"))
        for method, operation in methods.items()
    ]


def assert_documented(method, path, response):
    found = [each for pattern, verb, each in _operations() if verb == method and pattern.fullmatch(path)]
    if not found:
        return
    promised = found[0]["responses"][str(response.status_code)]
    components = document()["components"]
    if "$ref" in promised:
        promised = components["responses"][promised["$ref"].rpartition("/")[2]]
    if response.status_code != 204:
        schema = promised["content"][response["Content-Type"].partition(";")[0]]["schema"]
        if not response.streaming:
            Draft202012Validator({"allOf": [schema], "components": components}).validate(response.json())


class Client(APIClient):
    default_format = "json"

    def request(self, **environ):
        response = super().request(**environ)
        assert_documented(environ["REQUEST_METHOD"], environ["PATH_INFO"], response)
        return response


def api_client(user):
    client = Client()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {issue_token(user, 'tests')}")
    return client
