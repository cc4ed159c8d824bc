"""The OpenAPI document. Its options are SPECTACULAR_SETTINGS."""

from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator

from evalsite.api.urls import endpoints
from evalsite.workspace.api.errors import STATUSES, Failure
from evalsite.workspace.api.schema import json_schema

BODY_STATUSES = {411, 413, 415}


@cache
def document() -> dict[str, Any]:
    found: dict[str, Any] = SchemaGenerator(patterns=endpoints).get_schema(public=True)  # type: ignore[no-untyped-call]
    for name, schema in found["components"]["schemas"].items():
        _tighten(schema, is_request=name.endswith("Request"))
    _add_errors(found)
    return found


def _tighten(schema: dict[str, Any], *, is_request: bool) -> None:
    """Say that a request takes no other fields, and that an answer has all of its own."""
    fields = schema.get("properties", {})
    if is_request:
        schema["additionalProperties"] = False
    else:
        schema["required"] = list(fields)
    for field in fields.values():
        # "An address or blank" as `oneOf` would fail on a blank wherever formats go unchecked.
        if "oneOf" in field:
            field["anyOf"] = field.pop("oneOf")


def _add_errors(found: dict[str, Any]) -> None:
    """Describe the shape of errors once, and list under each operation those that it can give."""
    failure = found["components"]["schemas"]["Failure"] = json_schema(Failure)
    failure["properties"]["error"]["properties"]["code"]["enum"] = [code for code, _ in STATUSES.values()]
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Failure"}}}
    found["components"]["responses"] = {
        code: {"description": message, "content": content} for code, message in STATUSES.values()
    }
    for operations in found["paths"].values():
        for operation in operations.values():
            for status, (code, _) in STATUSES.items():
                if "requestBody" in operation or status not in BODY_STATUSES:
                    operation["responses"][str(status)] = {"$ref": f"#/components/responses/{code}"}
