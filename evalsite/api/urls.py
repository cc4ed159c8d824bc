"""The URLconf of requests under /api/. It has the pages too, so that answers can link to them."""

from typing import Any

from django.conf import settings
from django.urls import include, path
from rest_framework.routers import SimpleRouter

from classifier_study.api import StudyViewSet
from comparisons.api.comparisons import ComparisonViewSet
from comparisons.api.context import ContextViewSet, CorpusViewSet
from comparisons.api.evaluators import EvaluatorViewSet
from comparisons.api.judging import JudgeViewSet
from comparisons.api.outputs import OutputViewSet
from comparisons.api.results import ResultViewSet
from evalsite.api.accounts import AccountViewSet, NewcomerViewSet, TokenViewSet
from evalsite.api.dashboard import DashboardViewSet
from evalsite.server import failures


class Router(SimpleRouter):
    def get_routes(self, viewset: Any) -> list[Any]:
        """An address that ends in a file's name has no slash after it."""
        return [
            route._replace(url=route.url.removesuffix("{trailing_slash}")) if "." in route.url else route
            for route in super().get_routes(viewset)
        ]


router = Router(use_regex_path=False)
router.register("dashboard", DashboardViewSet, "dashboard")
router.register("tokens", TokenViewSet, "token")
router.register("accounts", AccountViewSet, "account")
router.register("newcomers", NewcomerViewSet, "newcomer")
router.register("comparisons", ComparisonViewSet, "comparison")
router.register("comparisons/<int:pk>/evaluators", EvaluatorViewSet, "evaluator")
router.register("comparisons", ResultViewSet, "results")
router.register("comparisons", ContextViewSet, "context")
router.register("comparisons/<int:pk>/models", JudgeViewSet, "model")
router.register("corpora", CorpusViewSet, "corpus")
router.register("outputs", OutputViewSet, "output")
router.register("studies", StudyViewSet, "study")

endpoints = [path("api/v1/", include((router.urls, "v1")))]
urlpatterns = [*endpoints, path("", include(settings.ROOT_URLCONF))]

handler400, handler403 = failures.bad_request, failures.forbidden
handler404, handler500 = failures.not_found, failures.server_error
