from collections.abc import Callable

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponseBase
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe

from comparisons.views import results


def _both(
    route: str, view: Callable[..., HttpResponseBase], own_name: str, public_name: str
) -> list[URLPattern]:
    """Route a page by the comparison's id and by its public token. Each route wraps the view for itself."""
    return [
        path(f"comparisons/<int:pk>/{route}", require_safe(view), name=own_name),
        path(f"results/<slug:token>/{route}", login_not_required(require_safe(view)), name=public_name),
    ]


urlpatterns = [
    *_both("", results.results, "detail", "public"),
    *_both("tables/<slug:name>/", results.table, "results-table", "public-table"),
    *_both("pages/<int:number>/", results.page, "results-page", "public-page"),
    *_both("figures/<slug:name>.<slug:format>", results.figure, "results-figure", "public-figure"),
    path("comparisons/<int:pk>/close/", results.close, name="close"),
    path("comparisons/<int:pk>/downloads/<slug:name>.<slug:format>", results.download, name="download"),
    path("comparisons/tallies.<slug:format>", results.export_all, name="export-all"),
]
