"""Serializers that refuse what they do not know, and that follow from the methods' own dataclasses."""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from typing import Annotated, Any, ClassVar

import msgspec
from django.http import QueryDict
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.fields import empty
from rest_framework.request import Request

from evalsite.workspace.api.transport import decode
from evalsite.workspace.links import full_url

AnyField = serializers.Field[Any, Any, Any, Any]
JSON_TYPES = {
    serializers.BooleanField: bool,
    serializers.CharField: str,
    serializers.IntegerField: int,
    serializers.PrimaryKeyRelatedField: int,
}


class Strict(serializers.Serializer[Any]):
    # Refuses an unknown field or a wrong type, since a guess could run something that was not asked for.
    # Base serializers have no docstring, because the schema would repeat it for every subclass.

    def get_value(self, dictionary: Mapping[Any, Any]) -> Any:
        """Take a nested object from JSON or, beside files, from the one part that holds its JSON."""
        if not isinstance(dictionary, QueryDict):
            return super().get_value(dictionary)
        part = dictionary.get(str(self.field_name))
        try:
            return decode(part if isinstance(part, str) else part.read()) if part else empty
        except ParseError as error:
            raise serializers.ValidationError({str(self.field_name): error.detail}) from error

    def to_internal_value(self, data: Any) -> Any:
        known = [name for name, field in self.fields.items() if not field.read_only]
        if isinstance(data, Mapping) and (unknown := [name for name in data if name not in known]):
            raise serializers.ValidationError({unknown[0]: [f"Unknown. The fields are {', '.join(known)}."]})
        if type(data) is dict and (
            wrong := [name for name in data if _coerced(self.fields[name], data[name])]
        ):
            raise serializers.ValidationError(
                {name: ["This is the wrong type of JSON value."] for name in wrong}
            )
        return super().to_internal_value(data)


def _coerced(field: AnyField, value: Any) -> bool:
    """Say whether the framework would take the value for another type, as it takes "no" for false and 0 for "0"."""
    if isinstance(field, serializers.ListField) and isinstance(value, list):
        return any(_coerced(field.child, each) for each in value)
    expected = next((kind for parent, kind in JSON_TYPES.items() if isinstance(field, parent)), None)
    return expected is not None and value is not None and type(value) is not expected


def validated(serializer: type[Strict], request: Request, *, partial: bool = False) -> dict[str, Any]:
    """Validate the request's body, or its query if it is a GET, and give the values."""
    data: Any
    if request.method in ("GET", "HEAD"):
        known = serializer().get_fields()
        data = {name: value for name, value in request.query_params.items() if name in known}
    else:
        data = request.data
    bound = serializer(data=data, partial=partial, context={"request": request})
    bound.is_valid(raise_exception=True)
    return dict(bound.validated_data)


class Typed(AnyField):
    """A value of any type that msgspec knows: checked, written and documented from the annotation."""

    def __init__(self, annotation: Any, **options: Any) -> None:
        self.annotation = annotation
        super().__init__(**options)

    def validate_empty_values(self, data: Any) -> tuple[bool, Any]:
        # The annotation says whether null is allowed.
        return (False, None) if data is None else super().validate_empty_values(data)

    def to_internal_value(self, data: Any) -> Any:
        try:
            return msgspec.convert(data, self.annotation)
        except msgspec.ValidationError as error:
            raise serializers.ValidationError(f"{error}.") from error

    def to_representation(self, value: Any) -> Any:
        return value


class DataclassSerializer(Strict):
    # Has a field for each of `dataclass`'s, and validates to a dict of those given.

    dataclass: ClassVar[type]
    ranges: ClassVar[Mapping[str, tuple[int, int]]] = {}
    """The least and greatest value of whole-number fields."""
    help_texts: ClassVar[Mapping[str, str]] = {}

    def get_fields(self) -> dict[str, AnyField]:
        derived = {
            each.name: Typed(
                self._bounded(each.name, each.type),
                required=each.default is MISSING and each.default_factory is MISSING,
                help_text=self.help_texts.get(each.name),
            )
            for each in fields(self.dataclass)
        }
        return {**derived, **super().get_fields()}

    def _bounded(self, name: str, annotation: Any) -> Any:
        if name not in self.ranges:
            return annotation
        low, high = self.ranges[name]
        number: Any = Annotated[int, msgspec.Meta(ge=low, le=high)]
        return number if annotation is int else number | None


class Files(serializers.ListField):
    """Any number of multipart files under one name. Their content is the readers' to judge."""

    child = serializers.FileField(allow_empty_file=True)

    def get_value(self, dictionary: Mapping[Any, Any]) -> Any:
        # A form in which no file was chosen sends an empty part.
        value = super().get_value(dictionary)
        return empty if value == [""] else value


class Link(serializers.URLField):
    """One of our paths as an address to hand to someone, or null for an empty path."""

    def __init__(self, **options: Any) -> None:
        super().__init__(read_only=True, **options)

    def to_representation(self, value: str) -> Any:
        return full_url(value, self.context["request"]) if value else None
