"""A study from upload to deletion."""

from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from classifier_study.api.serializers import (
    CostsSerializer,
    DisputeSerializer,
    NewStudySerializer,
    PricesSerializer,
    StudySerializer,
    StudySettingsSerializer,
    StudySetupSerializer,
    TopicSerializer,
)
from classifier_study.method.cost import ASSUMPTION, compare_costs
from classifier_study.method.results import FIGURE_FORMATS, FIGURES, TABLES, Report
from classifier_study.method.settings import Settings
from classifier_study.models import Study
from classifier_study.services import drafts, outcomes, runs
from classifier_study.views import downloads
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.core.writing.tables import CONTENT_TYPES
from evalsite.workspace.api.fields import validated
from evalsite.workspace.api.schema import download, json_schema, one_of
from evalsite.workspace.api.uploads import ReadOptionsSerializer
from evalsite.workspace.api.views import WorkViewSet

ROLES = ("documents", "judgments")


class StudyViewSet(WorkViewSet[Study]):
    model = Study
    serializer_class = StudySerializer
    for_colleagues = ("report", "topics", "disputes", "cost", "table", "figure", "archive")

    def delete_work(self, work: Study) -> None:
        drafts.delete(work)

    def finished(self) -> Study:
        study = self.get_object()
        if study.state != Study.State.FINISHED:
            raise InputError("The study has not finished, so it has no results yet.")
        return study

    @extend_schema(request=NewStudySerializer, responses={201: StudySerializer})
    def create(self, request: Request) -> Response:
        """Make a draft from documents and judgments.

        Read its set-up to see what was understood, then give it settings and start it.
        """
        given = validated(NewStudySerializer, request)
        options = {role: ReadOptions(**given.get(f"{role}_options", {})) for role in ROLES}
        documents = given.get("documents", [])
        study = drafts.create(self.user, documents, given["judgments"], name=given["name"], options=options)
        return self.respond(StudySerializer, study, 201)

    @extend_schema(request=None, responses={201: StudySerializer})
    @action(["post"], detail=True)
    def duplicate(self, request: Request, pk: int) -> Response:
        """Make a new draft of the same files, to run with other settings."""
        return self.respond(StudySerializer, drafts.duplicate(self.get_object()), 201)

    @extend_schema(responses=StudySetupSerializer)
    @action(detail=True, url_path="setup", url_name="setup")
    def read_setup(self, request: Request, pk: int) -> Response:
        """See what was read, the settings, and which topics qualify."""
        return self.respond(StudySetupSerializer, self.get_object())

    @extend_schema(request=StudySettingsSerializer, responses=StudySetupSerializer)
    @action(["put"], detail=True, url_path="setup/settings", url_name="settings")
    def change_settings(self, request: Request, pk: int) -> Response:
        """Choose the authority and the other settings, and see which topics qualify."""
        study = self.get_object()
        drafts.set_up(study, Settings(**validated(StudySettingsSerializer, request)))
        return self.respond(StudySetupSerializer, study)

    @extend_schema(
        parameters=[one_of("role", ROLES)], request=ReadOptionsSerializer, responses=StudySetupSerializer
    )
    @action(["put"], detail=True, url_path="setup/<slug:role>/options")
    def correct(self, request: Request, pk: int, role: str) -> Response:
        """Read the documents or the judgments again, with your word on the columns, encoding or questions."""
        study = self.get_object()
        if role not in ROLES:
            raise Http404
        drafts.correct(study, role, ReadOptions(**validated(ReadOptionsSerializer, request)))
        return self.respond(StudySetupSerializer, study)

    @extend_schema(parameters=[one_of("role", ROLES)], responses=download("csv"))
    @action(detail=True, url_path="setup/<slug:role>/skipped.csv")
    def skipped(self, request: Request, pk: int, role: str) -> StreamingHttpResponse:
        """Download every row that was left out of the documents or the judgments, with the reason."""
        return downloads.skipped(self.get_object(), role)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def start(self, request: Request, pk: int) -> Response:
        """Queue it for the workers."""
        runs.start(study := self.get_object())
        return self.respond(StudySerializer, study)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: int) -> Response:
        """Stop it. Its files and settings stay, ready for another start."""
        runs.cancel(study := self.get_object())
        return self.respond(StudySerializer, study)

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
        run = get_object_or_404(self.finished().runs, number=number)
        return self.respond_page(DisputeSerializer, self.page_of(outcomes.Disputes(run)))

    @extend_schema(request=PricesSerializer, responses=CostsSerializer)
    @action(["post"], detail=True)
    def cost(self, request: Request, pk: int) -> Response:
        """Work out labelling plus review under each assessor. Nothing is stored or retrained."""
        costs = compare_costs(self.finished().report, **validated(PricesSerializer, request))
        return self.respond(CostsSerializer, {"costs": costs, "assumption": ASSUMPTION})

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

    @extend_schema(responses=download("zip"))
    @action(detail=True, url_path="results.zip")
    def archive(self, request: Request, pk: int) -> StreamingHttpResponse:
        """Download the summary and every table and figure."""
        return downloads.archive(self.finished())
