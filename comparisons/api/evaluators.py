"""Inviting evaluators and following them."""

from datetime import UTC, datetime

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comparisons.models import MAX_EVALUATORS, Comparison, Evaluator
from comparisons.services import evaluators, roster
from evalsite.workspace.api.fields import Link, Strict, Typed, validated
from evalsite.workspace.api.views import Resource


class EvaluatorSerializer(serializers.Serializer[roster.Standing]):
    number = serializers.IntegerField(source="evaluator.number", help_text="Exports call number 3 “E3”.")
    label = serializers.CharField(source="evaluator.label")  # type: ignore[assignment]
    url = Link(source="evaluator.path", help_text="Their personal link. Whoever has it votes as them.")
    participant_id = serializers.CharField(source="evaluator.participant_id")
    through_open_link = serializers.BooleanField(source="evaluator.through_open_link")
    answers = Typed(dict[str, str], source="evaluator.answers", help_text="Background question to answer.")
    revoked = serializers.BooleanField(source="evaluator.revoked")
    exclusion = serializers.CharField(source="evaluator.exclusion", help_text="Why their votes do not count.")
    state = serializers.ChoiceField(
        ["not started", "started", "finished"], help_text="Attention checks included."
    )
    earned_code = serializers.BooleanField(
        help_text="Whether they finished all that they were given at Start."
    )
    started_at = serializers.DateTimeField(source="evaluator.started_at", allow_null=True)
    saved_at = serializers.SerializerMethodField()
    pages = serializers.IntegerField(help_text="How many they are given, attention checks aside.")
    finished = serializers.IntegerField()
    clicks = serializers.IntegerField()
    active_ms = serializers.IntegerField()
    prefers_left = serializers.IntegerField(help_text="Pages on which the left side got the higher score.")
    prefers_right = serializers.IntegerField()
    checks_passed = serializers.IntegerField()
    checks_failed = serializers.IntegerField()

    def get_saved_at(self, standing: roster.Standing) -> datetime | None:
        return datetime.fromtimestamp(standing.saved_at / 1000, UTC) if standing.saved_at else None


class InvitationSerializer(Strict):
    """Each label gets a link, and unlabelled links make up `count`."""

    count = serializers.IntegerField(min_value=0, max_value=MAX_EVALUATORS, default=0)
    labels = serializers.ListField(
        child=serializers.CharField(max_length=evaluators.MAX_LABEL),
        max_length=MAX_EVALUATORS,
        required=False,
    )


class InvitedSerializer(serializers.Serializer[object]):
    evaluators = EvaluatorSerializer(many=True)


class EvaluatorChangeSerializer(Strict):
    revoked = serializers.BooleanField(help_text="A revoked link stops working. Its votes still count.")
    exclusion = serializers.CharField(
        max_length=evaluators.MAX_REASON,
        allow_blank=True,
        help_text='A reason to leave their votes out, which is reported with the results. "" counts them again.',
    )


@extend_schema(tags=["evaluators"])
class EvaluatorViewSet(Resource):
    serializer_class = EvaluatorSerializer
    lookup_field = "number"

    def get_object(self) -> Evaluator:
        return get_object_or_404(self.managed(Comparison).evaluators, number=self.kwargs["number"])

    def list(self, request: Request, pk: int) -> Response:
        """List the evaluators, with their links and progress."""
        page = self.page_of(self.managed(Comparison).evaluators.all())
        return self.respond_page(EvaluatorSerializer, roster.standings(page))

    @extend_schema(request=InvitationSerializer, responses={201: InvitedSerializer})
    def create(self, request: Request, pk: int) -> Response:
        """Make personal links."""
        invited = evaluators.invite(self.managed(Comparison), **validated(InvitationSerializer, request))
        return self.respond(
            InvitedSerializer, {"evaluators": [roster.Standing(each) for each in invited]}, 201
        )

    def retrieve(self, request: Request, pk: int, number: int) -> Response:
        """See how one evaluator is getting on."""
        return self.respond(EvaluatorSerializer, roster.standings([self.get_object()])[0])

    @extend_schema(request=EvaluatorChangeSerializer)
    def partial_update(self, request: Request, pk: int, number: int) -> Response:
        """Revoke or restore a link; exclude an evaluator's votes, or count them again."""
        evaluator, given = self.get_object(), validated(EvaluatorChangeSerializer, request, partial=True)
        with transaction.atomic():
            if "revoked" in given:
                evaluators.set_revoked(evaluator, revoked=given["revoked"])
            if given.get("exclusion"):
                evaluators.exclude(evaluator, given["exclusion"])
            elif "exclusion" in given:
                evaluators.include(evaluator)
        return self.retrieve(request, pk, number)

    def destroy(self, request: Request, pk: int, number: int) -> Response:
        """Erase all that is stored about one evaluator: link, label, id, answers, clicks and comments."""
        evaluators.erase(self.get_object())
        return Response(status=204)
