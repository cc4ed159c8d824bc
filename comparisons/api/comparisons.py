"""A comparison from upload to deletion."""

from dataclasses import replace

from django.http import Http404, StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from comparisons.api.serializers import (
    ComparisonSerializer,
    NewComparisonSerializer,
    OpenLinkSerializer,
    PlannedPageSerializer,
    RulesSerializer,
    SettingsSerializer,
    SetupSerializer,
    SystemNameSerializer,
)
from comparisons.method.output import Kind
from comparisons.method.pages.rules import Rules
from comparisons.models import Comparison, System
from comparisons.services import closing, deleting, drafts, opening, outputs, preparing, running
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import uploads
from evalsite.workspace.api.fields import validated
from evalsite.workspace.api.schema import download, one_of
from evalsite.workspace.api.uploads import ReadOptionsSerializer
from evalsite.workspace.api.views import WorkViewSet
from evalsite.workspace.downloads import table_attachment

SIDE = one_of("side", "ab")


def _system(comparison: Comparison, side: str) -> System:
    if side not in ("a", "b"):
        raise Http404
    return comparison.systems.all()[side == "b"]


class ComparisonViewSet(WorkViewSet[Comparison]):
    model = Comparison
    serializer_class = ComparisonSerializer

    def delete_work(self, work: Comparison) -> None:
        deleting.delete(work)

    @extend_schema(request=NewComparisonSerializer, responses={201: ComparisonSerializer})
    def create(self, request: Request) -> Response:
        """Make a draft from two systems' outputs.

        Read its set-up next, to see what was understood and which pages it would have.
        """
        given = validated(NewComparisonSerializer, request)
        rules = Rules(**given.get("rules", {}))
        made = drafts.create(
            self.user, Kind(given["kind"]), given["a"], given["b"], name=given["name"], rules=rules
        )
        return self.respond(ComparisonSerializer, made, 201)

    @extend_schema(request=None, responses={201: ComparisonSerializer})
    @action(["post"], detail=True)
    def duplicate(self, request: Request, pk: int) -> Response:
        """Make a new draft with the same outputs and settings, and nobody's links or votes."""
        return self.respond(ComparisonSerializer, drafts.duplicate(self.get_object(), self.user), 201)

    @extend_schema(responses=SetupSerializer)
    @action(detail=True, url_path="setup", url_name="setup")
    def read_setup(self, request: Request, pk: int) -> Response:
        """See what was read, the rules, and the preview of the pages."""
        return self.respond(SetupSerializer, self.get_object())

    @extend_schema(request=RulesSerializer, responses=SetupSerializer)
    @action(["patch"], detail=True, url_path="setup/rules", url_name="rules")
    def change_rules(self, request: Request, pk: int) -> Response:
        """Change a draft's rules. Those left out stay as they are."""
        comparison = self.get_object()
        drafts.set_rules(comparison, replace(comparison.rules, **validated(RulesSerializer, request)))
        return self.respond(SetupSerializer, comparison)

    @extend_schema(responses=PlannedPageSerializer(many=True))
    @action(detail=True, url_path="setup/pages")
    def planned_pages(self, request: Request, pk: int) -> Response:
        """List the pages that a draft would open with."""
        comparison = self.get_object()
        if comparison.state != Comparison.State.DRAFT:
            raise InputError("Voting has been opened. Read each page with its votes, under pages/.")
        return self.respond_page(
            PlannedPageSerializer, self.page_of(preparing.load_pages(comparison).contents)
        )

    @extend_schema(parameters=[SIDE], request=SystemNameSerializer)
    @action(["put"], detail=True, url_path="setup/<slug:side>/name")
    def rename_system(self, request: Request, pk: int, side: str) -> Response:
        """Rename a system in this comparison."""
        comparison = self.get_object()
        outputs.rename(_system(comparison, side), **validated(SystemNameSerializer, request))
        return self.respond(ComparisonSerializer, comparison)

    @extend_schema(parameters=[SIDE], request=ReadOptionsSerializer, responses=SetupSerializer)
    @action(["put"], detail=True, url_path="setup/<slug:side>/options")
    def correct(self, request: Request, pk: int, side: str) -> Response:
        """Read one system's files again, with your word on the columns, encoding or questions."""
        comparison = self.get_object()
        output = _system(comparison, side).output
        drafts.correct(comparison, output, ReadOptions(**validated(ReadOptionsSerializer, request)))
        return self.respond(SetupSerializer, comparison)

    @extend_schema(parameters=[SIDE], responses=download("csv"))
    @action(detail=True, url_path="setup/<slug:side>/skipped.csv")
    def skipped(self, request: Request, pk: int, side: str) -> StreamingHttpResponse:
        """Download every row that was left out of one system's files, with the reason."""
        output = _system(self.get_object(), side).output
        return table_attachment(uploads.skipped_rows(output.upload), output.name, "csv")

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
