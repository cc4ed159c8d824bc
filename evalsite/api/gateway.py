"""The middleware in front of /api/."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase, HttpResponseNotAllowed, JsonResponse

from evalsite.server.failures import is_api
from evalsite.workspace.api.errors import error_body

View = Callable[[HttpRequest], HttpResponseBase]


def gateway(get_response: View) -> View:
    """Route the API by a URLconf of its own, so that a server that only shows pages never loads it."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not is_api(request):
            return get_response(request)
        if "\0" in request.path_info:
            return JsonResponse(error_body(404), status=404)
        from evalsite.api import urls

        request.urlconf = urls  # type: ignore[assignment]
        response = get_response(request)
        if response.status_code == 301:
            # The redirect that adds a missing slash. After a 301, clients would repeat a POST as a GET.
            response.status_code = 308
        if isinstance(response, HttpResponseNotAllowed):
            # From the docs or the schema, which are plain Django views.
            response = JsonResponse(error_body(405), status=405, headers={"Allow": response["Allow"]})
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware
