"""A finished study's results: the report, its documents, its costs and its files."""

from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from classifier_study.method.cost import ASSUMPTION, LARGEST_COLLECTION, Cost, Prices, costs_at
from classifier_study.method.report.catalogue import FIGURE_FORMATS, FIGURES, TABLES
from classifier_study.method.report.documents import LONGEST_TEXT, Opinion
from classifier_study.method.results import Pair, Report, Scores, Simulated
from classifier_study.models import Study, TopicRun
from classifier_study.services import outcomes
from classifier_study.views import downloads
from evalsite.core.errors import InputError
from evalsite.core.writing.tables import CONTENT_TYPES
from evalsite.workspace.api.fields import Strict, Typed, validated
from evalsite.workspace.api.schema import download, json_schema, one_of
from evalsite.workspace.api.views import WorkViewSet

_TEXT = f"Cut after {LONGEST_TEXT:,} characters, with an ellipsis."


class TopicSerializer(serializers.Serializer[TopicRun]):
    number = serializers.IntegerField()
    topic = serializers.CharField(source="result.topic")
    documents = serializers.IntegerField(source="result.documents")
    relevant = serializers.IntegerField(source="result.relevant")
    conditions = Typed(dict[str, Scores], source="result.conditions")
    pairs = Typed(list[Pair], source="result.pairs")
    stability = Typed(float | None, source="result.stability")
    simulated = Typed(Simulated | None, source="result.simulated")
    variant = Typed(dict[str, Scores] | None, source="result.variant.conditions", default=None)


class DisputeSerializer(serializers.Serializer[Any]):
    doc_id = serializers.CharField()
    text = serializers.CharField(allow_blank=True, help_text=_TEXT)
    opinions = Typed(list[Opinion], help_text="The authority's first.")


class DoubtedSerializer(serializers.Serializer[Any]):
    topic = serializers.CharField()
    assessor = serializers.CharField()
    doc_id = serializers.CharField()
    relevant = serializers.BooleanField()
    doubt = serializers.FloatField(
        help_text="Above 0, the stand-in's own classifier would give the other label."
    )
    text = serializers.CharField(allow_blank=True, help_text=_TEXT)

    def get_fields(self) -> dict[str, Any]:
        # As an attribute, `label` would hide the serializer's own.
        return {**super().get_fields(), "label": serializers.CharField(help_text="The stand-in's.")}


class TopicChoiceSerializer(Strict):
    topic = serializers.CharField(default="", allow_blank=True, help_text="Only the topic of this name.")


class PricesSerializer(Strict):
    label_prices = Typed(dict[str, float], help_text="Each assessor's price for one label.")
    review_price = Typed(float, help_text="For one document.")
    collection_size = serializers.IntegerField(min_value=1, max_value=LARGEST_COLLECTION)


class CostsSerializer(serializers.Serializer[Any]):
    prices = Typed(Prices | None)
    costs = Typed(list[Cost])
    assumption = serializers.CharField()


class StudyResults(WorkViewSet[Study]):
    for_colleagues = (
        "report",
        "topics",
        "disputes",
        "recheck",
        "cost",
        "prices",
        "table",
        "passage",
        "figure",
        "archive",
    )

    def finished(self) -> Study:
        study = self.get_object()
        if study.state != Study.State.FINISHED:
            raise InputError("The study has not finished, so it has no results yet.")
        return study

    @extend_schema(responses={200: json_schema(Report)})
    @action(detail=True)
    def report(self, request: Request, pk: int) -> Response:
        """Read the answer, each experiment, and how the study was run."""
        return Response(self.finished().report)

    @extend_schema(responses=TopicSerializer(many=True))
    @action(detail=True)
    def topics(self, request: Request, pk: int) -> Response:
        """List each topic's agreement and scores."""
        return self.respond_page(TopicSerializer, self.page_of(self.finished().runs.defer("rankings")))

    @extend_schema(responses=DisputeSerializer(many=True))
    @action(detail=True, url_path="topics/<int:number>/disputes")
    def disputes(self, request: Request, pk: int, number: int) -> Response:
        """List a topic's disputed documents, with their texts, labels and margins."""
        study = self.finished()
        run = get_object_or_404(study.runs, number=number)
        return self.respond_page(DisputeSerializer, self.page_of(outcomes.disputes(study, run)))

    @extend_schema(parameters=[TopicChoiceSerializer], responses=DoubtedSerializer(many=True))
    @action(detail=True)
    def recheck(self, request: Request, pk: int) -> Response:
        """List the stand-ins' labels that the authority has not checked, most doubted first.

        The report's `recheck.doubt_helps` says whether that order beat a random one on this data.
        """
        labels = outcomes.recheck_list(self.finished(), **validated(TopicChoiceSerializer, request))
        return self.respond_page(DoubtedSerializer, self.page_of(labels))

    def _costs(self, study: Study, prices: Prices | None) -> Response:
        costs = costs_at(study.report, prices)
        return self.respond(CostsSerializer, {"prices": prices, "costs": costs, "assumption": ASSUMPTION})

    @extend_schema(responses=CostsSerializer)
    @action(detail=True)
    def prices(self, request: Request, pk: int) -> Response:
        """Read the kept prices, and the costs that they give."""
        study = self.finished()
        return self._costs(study, outcomes.prices(study))

    @extend_schema(request=PricesSerializer, responses=CostsSerializer)
    @prices.mapping.put
    def keep_prices(self, request: Request, pk: int) -> Response:
        """Keep prices for the Cost page and the table of costs."""
        study, prices = self.finished(), Prices(**validated(PricesSerializer, request))
        outcomes.keep_prices(study, prices)
        return self._costs(study, prices)

    @extend_schema(request=PricesSerializer, responses=CostsSerializer)
    @action(["post"], detail=True)
    def cost(self, request: Request, pk: int) -> Response:
        """Work out labelling plus review under each assessor. Nothing is stored or retrained."""
        return self._costs(self.finished(), Prices(**validated(PricesSerializer, request)))

    @extend_schema(
        parameters=[one_of("table", TABLES), one_of("extension", CONTENT_TYPES)],
        responses=download(*CONTENT_TYPES),
    )
    @action(detail=True, url_path="tables/<slug:table>.<slug:extension>")
    def table(self, request: Request, pk: int, table: str, extension: str) -> StreamingHttpResponse:
        """Download a table."""
        return downloads.table(self.finished(), table, extension)

    @extend_schema(
        parameters=[one_of("figure", FIGURES), one_of("extension", FIGURE_FORMATS)],
        responses=download(*FIGURE_FORMATS),
    )
    @action(detail=True, url_path="figures/<slug:figure>.<slug:extension>")
    def figure(self, request: Request, pk: int, figure: str, extension: str) -> StreamingHttpResponse:
        """Download a figure. An experiment that was left out has none."""
        return downloads.figure(self.finished(), figure, extension)

    @extend_schema(
        parameters=[one_of("passage", ["methods", "table"]), one_of("extension", ["txt", "tex"])],
        responses=download("txt", "tex"),
    )
    @action(detail=True, url_path="paper/<slug:passage>.<slug:extension>")
    def passage(self, request: Request, pk: int, passage: str, extension: str) -> StreamingHttpResponse:
        """Download `methods.txt`, a methods paragraph, or `table.tex`, every experiment as a LaTeX table."""
        return downloads.passage(self.finished(), passage, extension)

    @extend_schema(responses=download("zip"))
    @action(detail=True, url_path="results.zip")
    def archive(self, request: Request, pk: int) -> StreamingHttpResponse:
        """Download the summary and every table and figure."""
        return downloads.archive(self.finished())
