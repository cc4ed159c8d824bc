"""A comparison from upload to deletion."""

from typing import Any, ClassVar

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from comparisons.api import adding, setting_up
from comparisons.api.serializers import (
    ComparisonSerializer,
    NewComparisonSerializer,
    OpenLinkSerializer,
    SettingsSerializer,
)
from comparisons.method.output import Kind
from comparisons.method.pages.rules import Rules
from comparisons.models import Comparison
from comparisons.services import closing, deleting, drafts, opening, running
from evalsite.workspace.api.fields import validated


class ComparisonViewSet(setting_up.SetupActions, adding.AddingActions):
    model = Comparison
    serializer_class = ComparisonSerializer
    related = ("systems",)
    takes_files: ClassVar[Any] = ("create", *setting_up.TAKES_FILES, *adding.TAKES_FILES)

    def delete_work(self, work: Comparison) -> None:
        deleting.delete(work)

    @extend_schema(request=NewComparisonSerializer, responses={201: ComparisonSerializer})
    def create(self, request: Request) -> Response:
        """Make a draft from the outputs of 2 to 12 systems.

        Read its set-up next, to see what was understood and which pages it would have.
        """
        values = validated(NewComparisonSerializer, request)
        kind, rules = Kind(values["kind"]), Rules(**values.get("rules", {}))
        made = drafts.create(
            self.user,
            kind,
            *values["given"],
            name=values["name"],
            rules=rules,
            strata=values.get("strata", []),
        )
        return self.respond(ComparisonSerializer, made, 201)

    @extend_schema(request=None, responses={201: ComparisonSerializer})
    @action(["post"], detail=True)
    def duplicate(self, request: Request, pk: int) -> Response:
        """Make a new draft with the same outputs and settings, and nobody's links or votes."""
        return self.respond(ComparisonSerializer, drafts.duplicate(self.get_object(), self.user), 201)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def open(self, request: Request, pk: int) -> Response:
        """Open voting, which freezes a draft's pages, or reopen it."""
        opening.open_voting(comparison := self.get_object())
        return self.respond(ComparisonSerializer, comparison)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def pause(self, request: Request, pk: int) -> Response:
        """Pause voting."""
        closing.set_state(comparison := self.get_object(), Comparison.State.PAUSED)
        return self.respond(ComparisonSerializer, comparison)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def close(self, request: Request, pk: int) -> Response:
        """Close voting, which makes the result final."""
        closing.set_state(comparison := self.get_object(), Comparison.State.CLOSED)
        return self.respond(ComparisonSerializer, comparison)

    @extend_schema(responses=SettingsSerializer)
    @action(detail=True, url_path="settings", url_name="settings")
    def read_settings(self, request: Request, pk: int) -> Response:
        """See how the evaluation is run."""
        return self.respond(SettingsSerializer, self.get_object())

    @extend_schema(request=SettingsSerializer, responses=SettingsSerializer)
    @read_settings.mapping.patch
    def change_settings(self, request: Request, pk: int) -> Response:
        """Change how the evaluation is run. Settings left out stay as they are."""
        comparison = self.get_object()
        running.configure(comparison, **validated(SettingsSerializer, request, partial=True))
        return self.respond(SettingsSerializer, comparison)

    @extend_schema(responses=OpenLinkSerializer)
    @action(detail=True, url_path="open-link", url_name="open-link")
    def read_open_link(self, request: Request, pk: int) -> Response:
        """See the open link, if there is one."""
        return self.respond(OpenLinkSerializer, self.get_object())

    @extend_schema(request=None, responses=OpenLinkSerializer)
    @read_open_link.mapping.put
    def make_open_link(self, request: Request, pk: int) -> Response:
        """Make one link through which anyone can become an evaluator."""
        running.set_open_link(comparison := self.get_object(), enabled=True)
        return self.respond(OpenLinkSerializer, comparison)

    @extend_schema(responses={204: None})
    @read_open_link.mapping.delete
    def revoke_open_link(self, request: Request, pk: int) -> Response:
        """Revoke the open link. Those who have started keep their own links."""
        running.set_open_link(self.get_object(), enabled=False)
        return Response(status=204)
