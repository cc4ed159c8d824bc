from django.urls import path

from comparisons.views import setting_up

urlpatterns = [
    path("comparisons/new/", setting_up.new, name="new"),
    path("comparisons/<int:pk>/setup/", setting_up.setup, name="setup"),
    path("comparisons/<int:pk>/setup/<int:output>/skipped.csv", setting_up.skipped, name="skipped"),
]
