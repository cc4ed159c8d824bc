from django.urls import include, path

from comparisons.views import evaluating, managing, setting_up

app_name = "comparisons"
urlpatterns = [
    # First, because it is by far the most frequent.
    path("e/<slug:token>/save", evaluating.save, name="save"),
    path("e/<slug:token>/", evaluating.evaluate, name="evaluate"),
    path("e/<slug:token>/pages/<int:first>", evaluating.pages, name="more-pages"),
    path("e/<slug:token>/ending", evaluating.ending, name="ending"),
    path("join/<slug:token>/", evaluating.join, name="join"),
    path("comparisons/new/", setting_up.new, name="new"),
    path("comparisons/<int:pk>/setup/", setting_up.setup, name="setup"),
    path("comparisons/<int:pk>/setup/<int:output>/skipped.csv", setting_up.skipped, name="skipped"),
    path("comparisons/<int:pk>/try/", evaluating.trial, name="trial"),
    path("comparisons/<int:pk>/evaluators/", managing.evaluator_list, name="evaluators"),
    path("comparisons/<int:pk>/evaluators/links.csv", managing.link_table, name="links"),
    path("comparisons/<int:pk>/evaluators/<int:number>/", managing.evaluator, name="evaluator"),
    path("comparisons/<int:pk>/settings/", managing.settings, name="settings"),
    path("", include("comparisons.urls.results")),
]
