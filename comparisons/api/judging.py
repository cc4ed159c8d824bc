"""Models' votes."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from comparisons.method.judging.prompt import Question
from comparisons.models import Comparison, Judge
from comparisons.services.judging import judges, pages
from evalsite.core import limits
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import uploads
from evalsite.workspace.api.fields import Files, Strict, Typed, validated
from evalsite.workspace.api.uploads import ReadOptionsSerializer
from evalsite.workspace.api.views import Resource


class JudgeSerializer(serializers.Serializer[Judge]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    model = serializers.CharField()
    prompt = serializers.CharField(
        help_text="What it is told before each page. Empty for votes from a table."
    )
    pages_judged = serializers.IntegerField(source="pages.count")
    pages = serializers.IntegerField(
        source="comparison.real_pages.count", help_text="How many the sheet has."
    )


class NamedJudgeSerializer(Strict):
    name = serializers.CharField(max_length=judges.MAX_NAME)
    model = serializers.CharField(max_length=judges.MAX_MODEL, allow_blank=True, default="")


class SheetVotesSerializer(NamedJudgeSerializer):
    votes = Files(allow_empty=False, help_text="A table with each `id` of the sheet and its `vote`.")
    options = ReadOptionsSerializer(required=False)


class RunSerializer(NamedJudgeSerializer):
    restart = serializers.BooleanField(default=False, help_text="Drop the votes under this name.")


class QuestionsSerializer(serializers.Serializer[object]):
    questions = Typed(list[Question], help_text="Empty when no page is left.")


class PageVotesSerializer(Strict):
    votes = serializers.ListField(
        child=serializers.IntegerField(min_value=-limits.NET_CLICKS, max_value=limits.NET_CLICKS),
        help_text="The net clicks on each numbered line of the question.",
    )


@extend_schema(tags=["models"])
class JudgeViewSet(Resource):
    serializer_class = JudgeSerializer
    lookup_field = "model_id"
    takes_files = ("create",)

    def get_object(self) -> Judge:
        return get_object_or_404(self.managed(Comparison).judges, id=self.kwargs["model_id"])

    def list(self, request: Request, pk: int) -> Response:
        """List the models that have voted. The comparison's result sets their votes beside the people's."""
        return self.respond_page(JudgeSerializer, self.page_of(self.managed(Comparison).judges.all()))

    @extend_schema(request=SheetVotesSerializer, responses={201: JudgeSerializer})
    def create(self, request: Request, pk: int) -> Response:
        """Send a model's votes on the sheet, in place of any under the same name."""
        comparison, given = self.managed(Comparison), validated(SheetVotesSerializer, request)
        options = ReadOptions(**given.get("options", {}))
        with uploads.temporary(given["votes"]) as paths:
            judge = judges.store_sheet(
                comparison, given["name"], paths, model=given["model"], options=options
            )
        return self.respond(JudgeSerializer, judge, 201)

    def destroy(self, request: Request, pk: int, model_id: int) -> Response:
        """Delete a model's votes."""
        self.get_object().delete()
        return Response(status=204)

    @extend_schema(request=RunSerializer)
    @action(["post"], detail=False)
    def runs(self, request: Request, pk: int) -> Response:
        """Begin or resume asking a model page by page, as `evalsite judge --site` does."""
        comparison = self.managed(Comparison)
        return self.respond(
            JudgeSerializer, judges.begin_run(comparison, **validated(RunSerializer, request))
        )

    @extend_schema(responses=QuestionsSerializer)
    @action(detail=True, url_path="questions/<int:after>")
    def questions(self, request: Request, pk: int, model_id: int, after: int) -> Response:
        """Get the next blind pages, past this page's number, that the model has not voted on."""
        found = pages.questions(self.get_object(), after)
        return self.respond(QuestionsSerializer, {"questions": found})

    @extend_schema(request=PageVotesSerializer)
    @action(["put"], detail=True, url_path="pages/<int:number>")
    def page(self, request: Request, pk: int, model_id: int, number: int) -> Response:
        """Store the model's votes on one page."""
        judges.store_page(judge := self.get_object(), number, **validated(PageVotesSerializer, request))
        return self.respond(JudgeSerializer, judge)
