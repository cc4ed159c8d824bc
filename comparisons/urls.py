from collections.abc import Callable

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponseBase
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe

from comparisons.views import adding, context, evaluating, judging, managing, mending, results, setting_up


def _both(
    route: str, view: Callable[..., HttpResponseBase], own_name: str, public_name: str
) -> list[URLPattern]:
    """Route a page by the comparison's id and by its public token. Each route wraps the view for itself."""
    return [
        path(f"comparisons/<int:pk>/{route}", require_safe(view), name=own_name),
        path(f"results/<slug:token>/{route}", login_not_required(require_safe(view)), name=public_name),
    ]


app_name = "comparisons"
urlpatterns = [
    # First, because it is by far the most frequent.
    path("e/<slug:token>/save", evaluating.save, name="save"),
    path("e/<slug:token>/", evaluating.evaluate, name="evaluate"),
    path("e/<slug:token>/pages/<int:first>", evaluating.pages, name="more-pages"),
    path("e/<slug:token>/ending", evaluating.ending, name="ending"),
    path("e/<slug:token>/lines", evaluating.lines, name="lines"),
    path("join/<slug:token>/", evaluating.join, name="join"),
    path("comparisons/<int:pk>/try/", evaluating.trial, name="trial"),
    path("comparisons/<int:pk>/try/lines", evaluating.trial_lines, name="trial-lines"),
    path("comparisons/<int:pk>/evaluators/", managing.evaluator_list, name="evaluators"),
    path("comparisons/<int:pk>/evaluators/links.csv", managing.link_table, name="links"),
    path("comparisons/<int:pk>/evaluators/<int:number>/", managing.evaluator, name="evaluator"),
    path("comparisons/<int:pk>/settings/", managing.settings, name="settings"),
    path("comparisons/new/", setting_up.new, name="new"),
    path("comparisons/<int:pk>/setup/", setting_up.setup, name="setup"),
    path("comparisons/<int:pk>/setup/<int:output>/skipped.csv", setting_up.skipped, name="skipped"),
    path("comparisons/<int:pk>/setup/systems/", mending.add_system, name="add_system"),
    path("comparisons/<int:pk>/setup/systems/<int:system>/", mending.change_system, name="change_system"),
    path("comparisons/<int:pk>/setup/kind/", mending.change_kind, name="change_kind"),
    path("comparisons/<int:pk>/setup/strata/", mending.change_strata, name="change_strata"),
    path("comparisons/<int:pk>/add/", adding.add, name="add"),
    *_both("", results.results, "detail", "public"),
    *_both("tables/<slug:name>/", results.table, "results-table", "public-table"),
    *_both("pages/<int:number>/", results.page, "results-page", "public-page"),
    *_both("figures/<slug:name>.<slug:format>", results.figure, "results-figure", "public-figure"),
    path("comparisons/<int:pk>/close/", results.close, name="close"),
    path("comparisons/<int:pk>/downloads/<slug:name>.<slug:format>", results.download, name="download"),
    path("comparisons/tallies.<slug:format>", results.export_all, name="export-all"),
    path("comparisons/<int:pk>/context/", context.choose, name="context"),
    path("comparisons/<int:pk>/models/", judging.models, name="models"),
]
