"""Results and downloads."""

from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from comparisons.method.statistics.result import Result
from comparisons.models import Comparison
from comparisons.reports import downloads
from comparisons.reports.overlay import Ballot, Side, overlay
from evalsite.workspace.api.fields import DataclassSerializer, Typed
from evalsite.workspace.api.schema import download, one_of
from evalsite.workspace.api.views import IsAdmin, Resource
from evalsite.workspace.downloads import attachment, table_attachment

DOWNLOADS = "\n".join(f"- `{name}`: {', '.join(formats)}" for name, formats in downloads.DOWNLOADS.items())


class ResultSerializer(DataclassSerializer):
    """Every margin is the earlier system's less the later one's. Only two systems have one at the top level."""

    dataclass = Result
    help_texts = {
        "margin": "The paper's sum. Null with more than two systems.",
        "mean_margin": "The mean margin of one evaluator on one page.",
        "interval": "The 95% interval of the mean margin, for other people on other words.",
        "winner": "The system with the highest rating (of two, the higher sum), whether or not by more than chance.",
        "beyond_chance": "Whether one system beats every other by more than chance.",
        "rule": "Which rule for chance holds: watching until voting is closed, and after votes that came later.",
        "pairs": "For each pair, the difference of the ratings, its own interval, and p adjusted by Holm's method.",
        "rounds": "Each earlier round's outcome, as it was when the next system was added.",
        "first_closings": "The outcome at the first closing of each round that was reopened.",
        "provisional": "True until voting is closed.",
        "these_evaluators": "The narrower answer: would the same people agree on other words?",
    }


class VotedRowSerializer(serializers.Serializer[Any]):
    relation = serializers.CharField()
    sides = Typed(list[Side | None], help_text="A's, then B's. Null for a system that lacks the relation.")


class VotedPageSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    title = serializers.CharField()
    systems = Typed(tuple[str, str], help_text="The names of this page's A and B.")
    scores = Typed(tuple[int, int])
    rows = VotedRowSerializer(many=True)
    ballots = Typed(list[Ballot])


@extend_schema(tags=["results"])
class ResultViewSet(Resource):
    @extend_schema(responses=ResultSerializer)
    @action(detail=True)
    def result(self, request: Request, pk: int) -> Response:
        """Read the verdict, the sums, the ratings, the intervals, and how solid they are."""
        return self.respond(ResultSerializer, downloads.result(self.readable(Comparison)))

    @extend_schema(responses=VotedPageSerializer)
    @action(detail=True, url_path="pages/<int:number>")
    def page(self, request: Request, pk: int, number: int) -> Response:
        """Read one page, with everyone's votes and comments laid over it."""
        comparison = self.readable(Comparison)
        shown, names = get_object_or_404(comparison.real_pages, number=number), comparison.system_names
        votes = overlay(shown, anonymous=False)
        rows = [{"relation": row.name, "sides": sides} for row, sides in votes.rows]
        page = {
            "number": number,
            "title": shown.title,
            "systems": (names[shown.system_a], names[shown.system_b]),
        }
        return self.respond(VotedPageSerializer, page | vars(votes) | {"rows": rows})

    @extend_schema(
        description=f"These are the names and their formats:\n\n{DOWNLOADS}",
        parameters=[one_of("name", downloads.DOWNLOADS), one_of("extension", downloads.FORMATS)],
        responses=download(*downloads.FORMATS),
    )
    @action(detail=True, url_path="downloads/<slug:name>.<slug:extension>")
    def export(self, request: Request, pk: int, name: str, extension: str) -> StreamingHttpResponse:
        """Download a table, a figure, the report or the archive."""
        comparison = self.readable(Comparison)
        if name not in downloads.DOWNLOADS:
            raise Http404
        found = downloads.download(comparison, name, extension)
        return attachment(found.chunks, found.name, found.format)

    @extend_schema(
        parameters=[one_of("extension", downloads.TABLE_FORMATS)],
        responses=download(*downloads.TABLE_FORMATS),
    )
    @action(detail=False, url_path="tallies.<slug:extension>", permission_classes=[IsAdmin])
    def tallies(self, request: Request, extension: str) -> StreamingHttpResponse:
        """Download the tally of everyone's comparisons, a row for each pair of systems (admins only)."""
        return table_attachment(downloads.all_tallies(), "evalsite", extension)
