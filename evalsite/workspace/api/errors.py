"""The one shape of every API error. A server of pages loads this too, so the framework is imported late."""

from collections.abc import Iterator
from typing import Any, TypedDict

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpResponse

from evalsite.core import limits
from evalsite.core.errors import InputError

STATUSES = {
    400: ("invalid", "The request cannot be used as it stands."),
    401: ("not_authenticated", "Send a valid API token in the header “Authorization: Bearer TOKEN”."),
    403: ("forbidden", "Your account may not do this."),
    404: ("not_found", "There is nothing at this address, or it is not yours to see."),
    405: ("method_not_allowed", "This address does not take that method."),
    411: ("length_required", "Send the body with a Content-Length header, not in chunks."),
    413: (
        "too_large",
        f"One upload can hold at most {limits.UPLOAD_BYTES // 10**6} MB in {limits.ZIP_FILES:,} files, "
        "and the rest of a request at most 2.5 MB.",
    ),
    415: ("unsupported_media_type", "Send files as multipart/form-data, and all else as application/json."),
    429: ("too_many_requests", "There have been too many requests. Wait a little and try again."),
    500: ("server_error", "The server failed. Its log says why."),
    503: ("unavailable", "The server cannot reach or write its data just now. Try again shortly."),
}


class Error(TypedDict):
    """`code` is for programs and `message` for people. `fields` has the faults of each field, if any."""

    code: str
    message: str
    fields: dict[str, list[str]]


class Failure(TypedDict):
    error: Error


def error_body(status: int, message: str = "", fields: dict[str, list[str]] | None = None) -> Failure:
    code, standard = STATUSES.get(status) or STATUSES[status // 100 * 100]
    return {"error": {"code": code, "message": message or standard, "fields": fields or {}}}


def handle(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """Answer an exception as the framework does, in our shape. Any other is left to Django's error handlers."""
    from rest_framework import exceptions, views
    from rest_framework.response import Response

    if isinstance(error, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        return Response(error_body(413), 413)
    if isinstance(error, InputError):
        error = exceptions.ParseError(str(error))
    if response := views.exception_handler(error, context):
        own_words = isinstance(
            error, exceptions.ParseError | exceptions.PermissionDenied | exceptions.NotFound
        )
        message, fields = str(error) if own_words else "", {}
        if isinstance(error, exceptions.ValidationError):
            faults = list(_faults(error.detail))
            message = " ".join(f"{name}: {text}" if name else text for name, text in faults)
            fields = {name: [text for other, text in faults if other == name] for name, _ in faults if name}
        response.data = error_body(response.status_code, message, fields)
    return response


def _faults(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Give each message with its field's dotted path, which is "" for the request as a whole."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _faults(inner, path if name == "non_field_errors" else f"{path}.{name}".lstrip("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _faults(inner, path)
    else:
        yield path, str(detail)
