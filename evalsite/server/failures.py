"""Answers to requests that fail. None of them needs the database."""

import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from evalsite.core import limits
from evalsite.workspace.api.errors import error_body
from evalsite.workspace.database.outages import outage


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def failure(request: HttpRequest, status: int, title: str, detail: str) -> HttpResponse:
    """Return an error page for a person, or JSON for a program."""
    if is_api(request):
        return JsonResponse(error_body(status, detail), status=status)
    wants_json = request.get_preferred_type(["text/html", "application/json"]) == "application/json"
    if wants_json or request.content_type == "application/json":
        return JsonResponse({"detail": detail}, status=status)
    return HttpResponse(render_to_string("failure.html", {"title": title, "detail": detail}), status=status)


def host_advice() -> str:
    """Say how to mend a request whose Host header is not ours."""
    if not settings.PUBLIC_URL:
        return "If that is the site's address, start it with EVALSITE_URL set to it."
    return (
        "If a proxy is in front, have it pass on the browser's Host header (nginx: proxy_set_header Host $host). "
        "Otherwise open the address in EVALSITE_URL."
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return failure(request, 400, "Wrong address", f"This site does not answer here. {host_advice()}")
    if isinstance(exception, TooManyFilesSent):
        return failure(request, 413, "Too many files", f"Send at most {limits.ZIP_FILES:,} files at once.")
    if isinstance(exception, RequestDataTooBig):
        return too_large(request, takes_files=False)
    return failure(
        request, 400, "Bad request", "The server could not make sense of this. Reload and try again."
    )


def too_large(request: HttpRequest, *, takes_files: bool) -> HttpResponse:
    detail = f"One upload can hold at most {limits.UPLOAD_BYTES // 10**6} MB. A zip of the files may fit."
    return failure(
        request, 413, "Too large", detail if takes_files else "This is more than the page can take."
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, 403, "Not allowed", str(exception) or "Your account may not do this.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = "Nothing was changed. Go back, reload the page and try again. This site needs cookies."
    if reason.startswith("Origin checking failed"):
        detail = "It came from another address. If that is this site's address, set EVALSITE_URL to it."
    return failure(request, 403, "The form was not accepted", detail)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = (
        "There is nothing here that you can see. Check that the whole link was copied, or ask for a new one."
    )
    return failure(request, 404, "Not found", detail)


def server_error(request: HttpRequest) -> HttpResponse:
    if cause := outage(sys.exception()):
        detail = f"{cause} What was saved before is safe. Try again shortly, and tell the admin if it lasts."
        response = failure(request, 503, "Unavailable for now", detail)
        response["Retry-After"] = "5"
        return response
    detail = "This is a fault in evalsite. The server's log has the details, so please tell the admin."
    return failure(request, 500, "Something went wrong", detail)
