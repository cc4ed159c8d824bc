"""Middleware that compresses pages, limits bodies and raises the web server's errors."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.deprecation import MiddlewareMixin

from evalsite.core import limits
from evalsite.server import failures

# A form may carry two uploads, and each file comes with a header.
MAX_BODY_BYTES = 2 * limits.UPLOAD_BYTES + 500 * limits.ZIP_FILES

FAILURE = "evalsite.failure"
"""The key, in a request's environ, of an error that the web server met outside Django."""


class RaiseFailure(MiddlewareMixin):
    """Raise the web server's error, so that it is logged and answered like any other."""

    def process_request(self, request: HttpRequest) -> None:
        if error := request.META.get(FAILURE):
            raise error


class CompressPages(GZipMiddleware):
    """Gzip everything but downloads, where it would cost a large export more time than it saves."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.get("Content-Disposition", "").startswith("attachment"):
            return response
        return super().process_response(request, response)


class LimitBodies(MiddlewareMixin):
    """Refuse a body by its headers, before a byte of it is stored."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *rest: Any) -> HttpResponse | None:
        if "HTTP_TRANSFER_ENCODING" in request.META:
            # Django would take the body for empty, and the user would be told to choose a file.
            detail = "Send this with a Content-Length header, not in chunks."
            return failures.failure(request, 411, "Length required", detail)
        length = int(request.META.get("CONTENT_LENGTH") or 0)
        if length <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return None
        # The API checks its token before it reads the body.
        takes_files = failures.is_api(request) or getattr(view, "login_required", True)
        if length > MAX_BODY_BYTES or not takes_files:
            return failures.too_large(request, takes_files=takes_files)
        if not failures.is_api(request) and not request.user.is_authenticated:
            return failures.failure(request, 403, "Not signed in", "Sign in, then send the files again.")
        return None
