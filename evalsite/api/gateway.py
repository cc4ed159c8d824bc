"""The middleware in front of /api/."""

import json
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse

from evalsite.workspace.api.errors import error_body

View = Callable[[HttpRequest], HttpResponseBase]


def gateway(get_response: View) -> View:
    """Route the API by a URLconf of its own, so that a server that only shows pages never loads it."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/"):
            return get_response(request)
        if "\0" in request.path_info:
            return JsonResponse(error_body(404), status=404)
        from evalsite.api import urls

        request.urlconf = urls  # type: ignore[attr-defined]
        response = get_response(request)
        if response.status_code == 301:
            # The redirect that adds a missing slash. After a 301, clients would repeat a POST as a GET.
            response.status_code = 308
        if (
            response.status_code >= 400
            and isinstance(response, HttpResponse)
            and not hasattr(response, "data")
        ):
            _reshape(response)
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def _reshape(response: HttpResponse) -> None:
    """Give the API's shape to an error that arose outside the framework, whose responses have `data`."""
    detail = json.loads(response.content).get("detail", "") if isinstance(response, JsonResponse) else ""
    response.content = json.dumps(error_body(response.status_code, detail))
    response["Content-Type"], response["Content-Length"] = "application/json", len(response.content)
