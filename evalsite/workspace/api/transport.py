"""JSON in and out, and lists a page at a time."""

import re
from typing import IO, Any
from urllib.parse import urlsplit

import msgspec
from rest_framework import pagination, parsers, renderers
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.request import Request

from evalsite.workspace.links import full_url

NULL_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")


def decode(content: str | bytes) -> Any:
    """Parse JSON, and refuse what a database cannot store: lone surrogates and null characters."""
    try:
        text = content if isinstance(content, str) else content.decode("utf-8-sig")
        if NULL_ESCAPE.search(text):
            raise ParseError("Text cannot hold the null character.")
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ParseError(f"This is not valid JSON in UTF-8 ({error}).") from error


class Parser(parsers.BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        return decode(parser_context["request"].body)  # Django limits the size of `body`.


class JsonRenderer(renderers.JSONRenderer):
    """Writes dataclasses, and an undefined number as null. The framework's own renderer refuses both."""

    def render(self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else msgspec.json.encode(data, enc_hook=self.encoder_class().default)


class Paging(pagination.PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 1000

    def get_page_size(self, request: Request) -> int:
        """Refuse a size out of range, which the framework would change without a word."""
        size = super().get_page_size(request) or self.page_size
        if request.query_params.get("page_size", str(size)) != str(size):
            raise ValidationError({"page_size": [f"Give a whole number from 1 to {self.max_page_size:,}."]})
        return size

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        number, size = super().get_schema_operation_parameters(view)
        number["schema"] |= {"minimum": 1}
        size["schema"] |= {"minimum": 1, "maximum": self.max_page_size, "default": self.page_size}
        return [number, size]

    def get_next_link(self) -> str | None:
        return self._public(super().get_next_link())

    def get_previous_link(self) -> str | None:
        return self._public(super().get_previous_link())

    def _public(self, link: str | None) -> str | None:
        """Put a link at the public address, since a proxy may have changed the request's host or port."""
        return link and full_url(urlsplit(link)._replace(scheme="", netloc="").geturl(), self.request)

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        """Describe a page in OpenAPI 3.1. The framework's own description is 3.0's, with `nullable`."""
        link = {"type": ["string", "null"], "format": "uri"}
        properties = {"count": {"type": "integer"}, "next": link, "previous": link, "results": schema}
        return {"type": "object", "properties": properties}
