"""The actions that read and change a comparison's set-up."""

from dataclasses import replace

from django.http import Http404, StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from msgspec.structs import asdict
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from comparisons.api.serializers import (
    ComparisonSerializer,
    FilesSerializer,
    KindSerializer,
    PreparedPageSerializer,
    RulesSerializer,
    SetupSerializer,
    SystemNameSerializer,
)
from comparisons.api.systems import SystemSerializer
from comparisons.method.output import Kind
from comparisons.method.pages.rules import LETTERS
from comparisons.models import Comparison, System
from comparisons.services import drafts, mending, outputs, preparing
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import uploads
from evalsite.workspace.api.fields import validated
from evalsite.workspace.api.schema import download, one_of
from evalsite.workspace.api.uploads import ReadOptionsSerializer
from evalsite.workspace.api.views import WorkViewSet
from evalsite.workspace.downloads import table_attachment

SIDE = one_of("side", LETTERS.lower())
TAKES_FILES = ("add_system", "replace_system", "add_files", "set_strata")


class SetupActions(WorkViewSet[Comparison]):
    def system(self, side: str) -> System:
        """Find the system with this letter in the comparison that the address names."""
        for system in self.get_object().systems.all():
            if system.letter.lower() == side:
                return system
        raise Http404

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

    @extend_schema(responses=PreparedPageSerializer(many=True))
    @action(detail=True, url_path="setup/pages")
    def prepared_pages(self, request: Request, pk: int) -> Response:
        """List the pages that a draft, or a round that is being prepared, would open with."""
        comparison = self.get_object()
        if not comparison.is_draft and not preparing.addition_of(comparison):
            raise InputError("Voting has been opened. Read each page with its votes, under pages/.")
        made = preparing.load_pages(comparison)
        places = {at: made.places[at] for at in self.page_of(range(len(made.pages)))}
        pages = [
            asdict(made.contents[at]) | {"systems": (place.a, place.b), "stratum": place.stratum}
            for at, place in places.items()
        ]
        return self.respond_page(PreparedPageSerializer, pages)

    @extend_schema(request=KindSerializer, responses=SetupSerializer)
    @action(["put"], detail=True, url_path="setup/kind")
    def set_kind(self, request: Request, pk: int) -> Response:
        """Read a draft's files as another kind."""
        mending.set_kind(comparison := self.get_object(), Kind(validated(KindSerializer, request)["kind"]))
        return self.respond(SetupSerializer, comparison)

    @extend_schema(request=FilesSerializer, responses=SetupSerializer)
    @action(["put"], detail=True, url_path="setup/strata")
    def set_strata(self, request: Request, pk: int) -> Response:
        """Draw a draft's sample by strata: a table of headwords with a frequency, a pos or a stratum."""
        drafts.set_strata(comparison := self.get_object(), validated(FilesSerializer, request)["files"])
        return self.respond(SetupSerializer, comparison)

    @extend_schema(responses={204: None})
    @set_strata.mapping.delete
    def remove_strata(self, request: Request, pk: int) -> Response:
        """Draw a draft's sample without strata."""
        drafts.set_strata(self.get_object(), [])
        return Response(status=204)

    @extend_schema(request=SystemSerializer, responses=SetupSerializer)
    @action(["post"], detail=True, url_path="setup/systems")
    def add_system(self, request: Request, pk: int) -> Response:
        """Add a system to a draft."""
        mending.add_systems(comparison := self.get_object(), [validated(SystemSerializer, request)["given"]])
        return self.respond(SetupSerializer, comparison)

    @extend_schema(parameters=[SIDE], request=SystemSerializer, responses=SetupSerializer)
    @action(["put"], detail=True, url_path="setup/systems/<slug:side>")
    def replace_system(self, request: Request, pk: int, side: str) -> Response:
        """Put other files, or an earlier upload, in the place of one of a draft's systems."""
        mending.replace_system(system := self.system(side), validated(SystemSerializer, request)["given"])
        return self.respond(SetupSerializer, system.comparison)

    @extend_schema(parameters=[SIDE], responses={204: None})
    @replace_system.mapping.delete
    def remove_system(self, request: Request, pk: int, side: str) -> Response:
        """Remove a system from a draft. The later ones move up a letter."""
        mending.remove_system(self.system(side))
        return Response(status=204)

    @extend_schema(parameters=[SIDE], request=FilesSerializer, responses=SetupSerializer)
    @action(["post"], detail=True, url_path="setup/<slug:side>/files")
    def add_files(self, request: Request, pk: int, side: str) -> Response:
        """Give one of a draft's systems more files. One with the name of an earlier file takes its place."""
        mending.add_files(system := self.system(side), validated(FilesSerializer, request)["files"])
        return self.respond(SetupSerializer, system.comparison)

    @extend_schema(parameters=[SIDE], request=SystemNameSerializer)
    @action(["put"], detail=True, url_path="setup/<slug:side>/name")
    def rename_system(self, request: Request, pk: int, side: str) -> Response:
        """Rename a system in this comparison."""
        outputs.rename(system := self.system(side), **validated(SystemNameSerializer, request))
        return self.respond(ComparisonSerializer, system.comparison)

    @extend_schema(parameters=[SIDE], request=ReadOptionsSerializer, responses=SetupSerializer)
    @action(["put"], detail=True, url_path="setup/<slug:side>/options")
    def correct(self, request: Request, pk: int, side: str) -> Response:
        """Read one system's files again, with your word on the columns, encoding or questions."""
        system = self.system(side)
        mending.correct(
            system.comparison, system.output, ReadOptions(**validated(ReadOptionsSerializer, request))
        )
        return self.respond(SetupSerializer, system.comparison)

    @extend_schema(parameters=[SIDE], responses=download("csv"))
    @action(detail=True, url_path="setup/<slug:side>/skipped.csv")
    def skipped(self, request: Request, pk: int, side: str) -> StreamingHttpResponse:
        """Download every row that was left out of one system's files, with the reason."""
        output = self.system(side).output
        return table_attachment(uploads.skipped_rows(output.upload), output.name, "csv")
