"""The actions that add a system to an opened comparison, in a new round."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from comparisons.api.outputs import OutputSerializer
from comparisons.api.systems import SystemSerializer
from comparisons.method.pages.preview import Preview
from comparisons.models import Comparison
from comparisons.services import adding, preparing
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace.api.fields import Strict, Typed, validated
from evalsite.workspace.api.uploads import ReadOptionsSerializer
from evalsite.workspace.api.views import WorkViewSet

AGAINST = "The name of the one system to set it against. Empty means all of them, evenly."
TAKES_FILES = ("prepare_round",)


class NewRoundSerializer(SystemSerializer):
    against = serializers.CharField(default="", allow_blank=True, help_text=AGAINST)


class RoundChangeSerializer(Strict):
    against = serializers.CharField(required=False, allow_blank=True, help_text=AGAINST)
    pairs = Typed(
        dict[str, str], required=False, help_text='An earlier relation to the new system\'s, or to "".'
    )
    options = ReadOptionsSerializer(required=False)


class NextRoundSerializer(serializers.Serializer[Comparison]):
    """Large files are read in the background: ask again until `status.working` is false."""

    status = Typed(preparing.Status)
    ready = serializers.BooleanField(help_text="Whether the pages are prepared, so that the round can start.")
    name = serializers.CharField(allow_null=True, help_text="Of the new system. Null if none is being added.")
    output = OutputSerializer(allow_null=True)
    against = serializers.CharField(allow_blank=True, help_text=AGAINST)
    preview = Typed(Preview | None, help_text="Of every round, the new one included.")

    def to_representation(self, comparison: Any) -> dict[str, Any]:
        status, addition = preparing.status(comparison), preparing.addition_of(comparison)
        ready = bool(addition and comparison.pages_token)
        parts: dict[str, Any] = {"status": status, "ready": ready, "against": ""}
        if addition:
            against = "" if addition.against is None else comparison.system_names[addition.against]
            parts |= {"name": addition.name, "output": addition.output, "against": against}
        parts["preview"] = addition.preview if addition and ready else None
        return super().to_representation(parts)  # type: ignore[arg-type]


class OpenedRoundSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    round = serializers.IntegerField()
    pages = serializers.IntegerField(help_text="The new ones.")


class AddingActions(WorkViewSet[Comparison]):
    @extend_schema(responses=NextRoundSerializer)
    @action(detail=True, url_path="next-round", url_name="next-round")
    def read_round(self, request: Request, pk: int) -> Response:
        """See the system that is being added, and the preview of its pages."""
        return self.respond(NextRoundSerializer, self.get_object())

    @extend_schema(request=NewRoundSerializer, responses=NextRoundSerializer)
    @read_round.mapping.put
    def prepare_round(self, request: Request, pk: int) -> Response:
        """Prepare one more system for an opened comparison. Nothing changes for evaluators until its round opens."""
        comparison, values = self.get_object(), validated(NewRoundSerializer, request)
        adding.prepare(comparison, values["given"], adding.position_of(comparison, values["against"]))
        return self.respond(NextRoundSerializer, comparison)

    @extend_schema(request=RoundChangeSerializer, responses=NextRoundSerializer)
    @read_round.mapping.patch
    def change_round(self, request: Request, pk: int) -> Response:
        """Change the new system's rival, its relations' partners or how it is read. The rest stays as it is."""
        comparison, values = self.get_object(), validated(RoundChangeSerializer, request)
        addition = adding.existing(comparison)
        against = (
            adding.position_of(comparison, values["against"]) if "against" in values else addition.against
        )
        pairing = adding.rows_for(comparison, values["pairs"]) if "pairs" in values else addition.pairing
        if "options" in values:
            adding.correct(comparison, ReadOptions(**values["options"]))
        adding.change(comparison, against, pairing)
        return self.respond(NextRoundSerializer, comparison)

    @extend_schema(responses={204: None})
    @read_round.mapping.delete
    def discard_round(self, request: Request, pk: int) -> Response:
        """Forget the system that is being added."""
        adding.discard(self.get_object())
        return Response(status=204)

    @extend_schema(request=None, responses=OpenedRoundSerializer)
    @action(["post"], detail=True, url_path="next-round/open")
    def open_round(self, request: Request, pk: int) -> Response:
        """Start the new round, which reopens voting. Everyone keeps their link and their votes."""
        pages = adding.open_round(comparison := self.get_object())
        return self.respond(
            OpenedRoundSerializer, {"id": comparison.pk, "round": comparison.round, "pages": pages}
        )
