from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path
from django.utils.module_loading import import_string
from django.views.decorators.http import require_safe


def _view(name: str) -> Callable[..., HttpResponseBase]:
    """Imported on first use, so that a process that only takes votes never loads NumPy."""

    @require_safe
    def view(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        response: HttpResponseBase = import_string(f"comparisons.views.results.{name}")(request, **arguments)
        return response

    return view


def _both(route: str, view: str, own_name: str = "", public_name: str = "") -> list[URLPattern]:
    return [
        path(f"comparisons/<int:pk>/{route}", _view(view), name=own_name or f"results-{view}"),
        path(
            f"results/<slug:token>/{route}",
            login_not_required(_view(view)),
            name=public_name or f"public-{view}",
        ),
    ]


urlpatterns = [
    *_both("", "results", "detail", "public"),
    *_both("tables/<slug:name>/", "table"),
    *_both("pages/<int:number>/", "page"),
    *_both("figures/<slug:name>.<slug:format>", "figure"),
    path("comparisons/<int:pk>/downloads/<slug:name>.<slug:format>", _view("download"), name="download"),
    path("comparisons/tallies.<slug:format>", _view("export_all"), name="export-all"),
]
