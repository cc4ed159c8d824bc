"""How a view becomes an operation of the OpenAPI schema."""

from typing import Any

import msgspec
from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter

from evalsite.workspace.api.fields import Typed
from evalsite.workspace.downloads import content_type


def json_schema(annotation: Any) -> dict[str, Any]:
    """Give the schema of a type, with its parts written out, so that two apps may use one class name."""
    (schema,), parts = msgspec.json.schema_components([annotation], ref_template="{name}")

    def written_out(node: Any) -> Any:
        if isinstance(node, list):
            return [written_out(each) for each in node]
        if not isinstance(node, dict):
            return node
        rest = {key: written_out(value) for key, value in node.items() if key != "$ref"}
        if "prefixItems" in rest:
            # Few client generators know tuples, and Schemathesis fails on them.
            places = rest.pop("prefixItems")
            kinds = [kind for place, kind in enumerate(places) if kind not in places[:place]]
            rest["items"] = kinds[0] if len(kinds) == 1 else {"anyOf": kinds}
        return written_out(parts[node["$ref"]]) | rest if "$ref" in node else rest

    return dict(written_out(schema))


def download(*extensions: str) -> dict[tuple[int, str], Any]:
    """Give the `responses` of an operation that sends a file."""
    media_types = [content_type(extension).partition(";")[0] for extension in extensions]
    schemas = {"application/json": OpenApiTypes.ANY}
    return {(200, each): schemas.get(each, OpenApiTypes.BINARY) for each in media_types}


def one_of(name: str, values: Any) -> OpenApiParameter:
    """Describe a part of the path that has a fixed set of values."""
    return OpenApiParameter(name, str, OpenApiParameter.PATH, enum=list(values))


class TypedExtension(OpenApiSerializerFieldExtension):  # type: ignore[no-untyped-call]
    target_class = Typed
    match_subclasses = True

    def map_serializer_field(self, auto_schema: AutoSchema, direction: Any) -> dict[str, Any]:
        return json_schema(self.target.annotation)


class Schema(AutoSchema):
    """Takes an operation's summary from the first paragraph of its docstring, and its description from the rest."""

    def get_operation_id(self) -> str:
        view: Any = self.view
        return f"{view.basename}_{view.action}"

    def get_summary(self) -> str:
        return super().get_description().partition("\n\n")[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        return super().get_description().partition("\n\n")[2]
