"""Systems' outputs, as they were read."""

from typing import TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comparisons.models import KINDS, Output
from comparisons.services import outputs
from evalsite.workspace.api.fields import Typed
from evalsite.workspace.api.uploads import UploadSerializer
from evalsite.workspace.api.views import Resource


class Contents(TypedDict, total=False):
    headwords: int
    relations: int
    items: int
    from_vectors: bool
    corpora: list[str]
    first_rows: list[list[str | float | None]]


class OutputSerializer(serializers.Serializer[Output]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    kind = serializers.ChoiceField(list(KINDS))
    contents = Typed(Contents, help_text="Empty until the upload has been read.")
    upload = UploadSerializer()


class OutputViewSet(Resource):
    serializer_class = OutputSerializer

    def list(self, request: Request) -> Response:
        """List your earlier uploads, any of which a new comparison can reuse."""
        found = outputs.reusable(self.user).select_related("upload")
        return self.respond_page(OutputSerializer, self.page_of(found))
