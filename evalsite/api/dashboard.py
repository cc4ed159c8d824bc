"""Comparisons and studies together, with their headline results."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evalsite.dashboard import with_overviews
from evalsite.workspace.api.fields import Typed
from evalsite.workspace.api.views import Resource, SearchSerializer, WorkSerializer
from evalsite.workspace.models import Work
from evalsite.workspace.overview import Overview

TYPES = {"comparisons": "comparison", "classifier_study": "study"}


class DashboardRowSerializer(serializers.Serializer[Any]):
    type = serializers.ChoiceField(list(TYPES.values()))
    work = WorkSerializer()
    overview = Typed(Overview)


class DashboardViewSet(Resource):
    serializer_class = DashboardRowSerializer

    @extend_schema(parameters=[SearchSerializer])
    def list(self, request: Request) -> Response:
        """List comparisons and studies together, newest first, each with its progress and headline result."""
        found = with_overviews(self.search(Work))
        rows = [{"type": TYPES[work.app], "work": work, "overview": overview} for work, overview in found]
        return self.respond_page(DashboardRowSerializer, rows)
