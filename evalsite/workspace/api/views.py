"""What can be done with any piece of work: list, read, rename, delete and share it."""

from collections.abc import Collection
from typing import Any, ClassVar, cast

from django.contrib.auth.models import User
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.parsers import BaseParser, MultiPartParser
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from evalsite.core.errors import InputError
from evalsite.workspace import access, sharing
from evalsite.workspace.api.fields import Link, Strict, validated
from evalsite.workspace.api.transport import Parser
from evalsite.workspace.models import Work


class IsAdmin(BasePermission):
    message = "Only an admin can do this."

    def has_permission(self, request: Request, view: object) -> bool:
        return request.user.is_superuser


class Resource(viewsets.GenericViewSet[Any]):
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    lookup_value_converter = "int"
    takes_files: ClassVar[Collection[str]] = ()
    """The actions that take multipart bodies. No other stores a large body."""

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def get_parsers(self) -> list[BaseParser]:
        # `parser_classes` would hold for every method of an address. This is asked before `self.action` is set.
        name = getattr(self, "action", None) or self.action_map.get(str(self.request.method).lower())
        return [MultiPartParser(), Parser()] if name in self.takes_files else [Parser()]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # The address alone decides the format, so that asking a download for `text/csv` is no error.
        return super().perform_content_negotiation(request, force=True)

    def search[W: Work](self, model: type[W], *related: str) -> list[W]:
        """Give the page of visible work that the request asks for."""
        text = validated(SearchSerializer, self.request)["search"]
        return self.page_of(access.search(self.request, model, text).prefetch_related(*related))

    def readable[W: Work](self, model: type[W]) -> W:
        """Find the work that the address names, if the user may read its results."""
        return access.readable(self.request, model, self.kwargs["pk"])

    def managed[W: Work](self, model: type[W]) -> W:
        """Find the work that the address names, if the user may change it. A colleague is told why not."""
        work = self.readable(model)
        if not work.is_managed_by(self.user):
            raise PermissionDenied("A colleague can read and export the results. The rest is for the owner.")
        return work

    def respond(
        self, serializer: type[serializers.BaseSerializer[Any]], value: Any, status: int = 200
    ) -> Response:
        return Response(serializer(value, context=self.get_serializer_context()).data, status)

    def page_of(self, values: Any) -> list[Any]:
        """Give the part of a queryset or list that the request asks for."""
        return list(self.paginate_queryset(values) or ())

    def respond_page(self, serializer: type[serializers.BaseSerializer[Any]], page: list[Any]) -> Response:
        rows = serializer(page, many=True, context=self.get_serializer_context())
        return self.get_paginated_response(rows.data)


class WorkSerializer(serializers.Serializer[Any]):
    # Colleagues read this too, so it holds no link that grants anything.
    id = serializers.IntegerField()
    name = serializers.CharField()
    owner = serializers.CharField(source="owner.username", allow_null=True)
    created_at = serializers.DateTimeField()
    page_url = Link(source="get_absolute_url", help_text="Its page in the browser.")


class SearchSerializer(Strict):
    search = serializers.CharField(default="", allow_blank=True, help_text="Part of the name.")


class NameSerializer(Strict, serializers.ModelSerializer[Work]):
    class Meta:
        model = Work
        fields = ["name"]


class ColleagueSerializer(Strict):
    username = serializers.CharField(max_length=150)


class SharingSerializer(serializers.Serializer[Work]):
    colleagues = serializers.ListField(child=serializers.CharField(), source="colleagues.all")
    public_url = Link(source="public_path", allow_null=True, help_text="The read-only results link.")


class WorkViewSet[W: Work](Resource):
    """Every action is for the owner and admins alone, unless `for_colleagues` names it."""

    serializer_class: type[WorkSerializer]
    model: type[W]
    related: ClassVar[Collection[str]] = ()
    """What `serializer_class` needs fetched with each row of a list."""
    for_colleagues: ClassVar[Collection[str]] = ()
    takes_files = ("create",)

    def delete_work(self, work: W) -> None:
        raise NotImplementedError

    def get_object(self) -> W:
        find = self.readable if self.action in ("retrieve", *self.for_colleagues) else self.managed
        return find(self.model)

    @extend_schema(parameters=[SearchSerializer])
    def list(self, request: Request) -> Response:
        """List yours and those shared with you, newest first.

        An admin gets everyone's.
        """
        return self.respond_page(self.serializer_class, self.search(self.model, *self.related))

    def retrieve(self, request: Request, pk: int) -> Response:
        """Read its name and state."""
        return self.respond(self.serializer_class, self.get_object())

    @extend_schema(request=NameSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Rename it."""
        work = self.get_object()
        work.name = validated(NameSerializer, request, partial=True).get("name", work.name)
        work.save(update_fields=["name"])
        return self.respond(self.serializer_class, work)

    def destroy(self, request: Request, pk: int) -> Response:
        """Delete it for good, with its results and files."""
        self.delete_work(self.get_object())
        return Response(status=204)

    @extend_schema(responses=SharingSerializer)
    @action(detail=True, url_path="sharing", url_name="sharing")
    def read_sharing(self, request: Request, pk: int) -> Response:
        """See who can read it."""
        return self.respond(SharingSerializer, self.get_object())

    @extend_schema(request=ColleagueSerializer, responses=SharingSerializer)
    @action(["post"], detail=True, url_path="sharing/colleagues")
    def share(self, request: Request, pk: int) -> Response:
        """Let a colleague read and export the results."""
        sharing.share(work := self.get_object(), **validated(ColleagueSerializer, request))
        return self.respond(SharingSerializer, work)

    @action(["delete"], detail=True, url_path="sharing/colleagues/<str:username>")
    def unshare(self, request: Request, pk: int, username: str) -> Response:
        """Stop sharing it with a colleague."""
        try:
            sharing.unshare(self.get_object(), username)
        except InputError as error:
            raise NotFound(str(error)) from error
        return Response(status=204)

    @extend_schema(request=None, responses=SharingSerializer)
    @action(["put"], detail=True, url_path="sharing/public-link", url_name="public-link")
    def publish(self, request: Request, pk: int) -> Response:
        """Publish a read-only results link."""
        sharing.publish(work := self.get_object(), public=True)
        return self.respond(SharingSerializer, work)

    @extend_schema(responses={204: None})
    @publish.mapping.delete
    def unpublish(self, request: Request, pk: int) -> Response:
        """Revoke the results link for good."""
        sharing.publish(self.get_object(), public=False)
        return Response(status=204)
