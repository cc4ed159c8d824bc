"""Systems as requests give them: files or an earlier upload, with a name and options."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from comparisons.method.pages.rules import LETTERS
from comparisons.models import Output
from comparisons.services import outputs
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace.api.fields import AnyField, Files, Strict
from evalsite.workspace.api.uploads import ReadOptionsSerializer


class OwnOutput(serializers.PrimaryKeyRelatedField[Output]):
    def __init__(self) -> None:
        help_text = "The id of an earlier upload, in place of files."
        super().__init__(pk_field=serializers.IntegerField(), required=False, help_text=help_text)

    def get_queryset(self) -> QuerySet[Output]:
        return outputs.reusable(self.context["request"].user)


def _slot(suffix: str) -> dict[str, AnyField]:
    return {
        f"files{suffix}": Files(required=False),
        f"output{suffix}": OwnOutput(),
        f"name{suffix}": serializers.CharField(max_length=outputs.MAX_NAME, allow_blank=True, required=False),
        f"options{suffix}": ReadOptionsSerializer(required=False),
    }


def _given(values: dict[str, Any], suffix: str) -> outputs.Given:
    files, output, name, options = (
        values.get(part + suffix) for part in ("files", "output", "name", "options")
    )
    if output and (files or options):
        raise serializers.ValidationError(
            {f"output{suffix}": "An earlier upload comes with its own files and options."}
        )
    if output:
        return outputs.Named(output, name or "")
    if not files:
        raise serializers.ValidationError({f"files{suffix}": f"Send at least one file, or output{suffix}."})
    return outputs.NewOutput(files, name or "", ReadOptions(**options or {}))


class SystemSerializer(Strict):
    """One system: either files (one, many or a zip) or an earlier upload."""

    def get_fields(self) -> dict[str, AnyField]:
        return _slot("") | super().get_fields()

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        return values | {"given": _given(values, "")}


class SystemsSerializer(Strict):
    """Systems by letter, from `files_a` or `output_a` on, then one for each of `files`."""

    files = Files(
        required=False, help_text="A file or a zip for each system, or one table with a system column."
    )
    options = ReadOptionsSerializer(required=False, help_text="For all of `files`.")

    def get_fields(self) -> dict[str, AnyField]:
        return super().get_fields() | {
            name: field for each in LETTERS.lower() for name, field in _slot(f"_{each}").items()
        }

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        used = {name[-1] for name, value in values.items() if value and name[-2:-1] == "_"}
        letters = sorted(used if values.get("files") or len(used) > 1 else used | {"a", "b"})
        each = outputs.one_each(values.get("files", []), ReadOptions(**values.get("options", {})))
        return values | {"given": [*(_given(values, f"_{letter}") for letter in letters), *each]}
