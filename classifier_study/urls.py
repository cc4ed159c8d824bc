from django.urls import include, path

from classifier_study.views import cost, downloads, results, setup

app_name = "classifier_study"

_one_study = [
    path("", results.detail, name="detail"),
    path("set-up/", setup.set_up, name="setup"),
    path("skipped-<slug:role>.csv", setup.skipped, name="skipped"),
    path("files/<slug:role>/", setup.files, name="files"),
    path("rechecked/", setup.rechecked, name="rechecked"),
    path("settings/", setup.manage, name="manage"),
    path("cancel/", setup.cancel, name="cancel"),
    path("again/", setup.again, name="again"),
    path("delete/", setup.delete, name="delete"),
    path("topics/", results.topics, name="topics"),
    path("topics/<int:number>/", results.topic, name="topic"),
    path("recheck/", results.recheck, name="recheck"),
    path("cost/", cost.cost, name="cost"),
    path("figures/<slug:key>.<slug:format>", results.download, {"send": downloads.figure}, name="figure"),
    path("tables/<slug:name>.<slug:format>", results.download, {"send": downloads.table}, name="table"),
    path("paper/<slug:name>.<slug:extension>", results.download, {"send": downloads.passage}, name="passage"),
    path("summary.json", results.download, {"send": downloads.summary}, name="summary"),
    path("results.zip", results.download, {"send": downloads.archive}, name="archive"),
]

urlpatterns = [
    path("studies/new/", setup.new, name="new"),
    path("studies/<int:pk>/", include(_one_study)),
    path("studies/public/<slug:token>/", results.public, name="public"),
    path("studies/public/<slug:token>/<slug:key>.<slug:format>", results.public_figure, name="public-figure"),
]
