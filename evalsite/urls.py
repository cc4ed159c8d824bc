from django.urls import include, path

from evalsite.dashboard import dashboard
from evalsite.server import failures
from evalsite.server.health import healthz

urlpatterns = [
    path("", dashboard, name="dashboard"),
    path("healthz", healthz, name="healthz"),
    path("", include("evalsite.accounts.urls")),
    path("", include("evalsite.workspace.urls")),
    path("", include("evalsite.api.pages")),
    path("", include("comparisons.urls")),
    path("", include("classifier_study.urls")),
]

handler400 = failures.bad_request
handler403 = failures.forbidden
handler404 = failures.not_found
handler500 = failures.server_error
