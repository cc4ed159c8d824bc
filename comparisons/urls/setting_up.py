from django.urls import path

from comparisons.views import adding, mending, setting_up

urlpatterns = [
    path("comparisons/new/", setting_up.new, name="new"),
    path("comparisons/<int:pk>/setup/", setting_up.setup, name="setup"),
    path("comparisons/<int:pk>/setup/<int:output>/skipped.csv", setting_up.skipped, name="skipped"),
    path("comparisons/<int:pk>/setup/systems/", mending.add_system, name="add_system"),
    path("comparisons/<int:pk>/setup/systems/<int:system>/", mending.change_system, name="change_system"),
    path("comparisons/<int:pk>/setup/kind/", mending.change_kind, name="change_kind"),
    path("comparisons/<int:pk>/setup/strata/", mending.change_strata, name="change_strata"),
    path("comparisons/<int:pk>/add/", adding.add, name="add"),
]
