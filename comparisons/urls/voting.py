from django.urls import path

from comparisons.views import evaluating, managing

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
]
