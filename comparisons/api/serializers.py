"""A comparison, its rules and its settings, going in and coming out."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from comparisons.api.outputs import OutputSerializer
from comparisons.forms.setting_up import RulesForm
from comparisons.method.pages.content import PageContent, Row
from comparisons.method.pages.preview import Preview
from comparisons.method.pages.rules import RANGES, Rules
from comparisons.models import KINDS, Comparison, Output
from comparisons.services import drafts, outputs, preparing
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace.api.fields import DataclassSerializer, Files, Link, Strict, Typed
from evalsite.workspace.api.uploads import ReadOptionsSerializer
from evalsite.workspace.api.views import WorkSerializer


class ComparisonSerializer(WorkSerializer):
    kind = serializers.ChoiceField(list(KINDS))
    state = serializers.ChoiceField(Comparison.State.values)
    systems = Typed(tuple[str, ...], source="system_names", help_text="A's name, then B's.")
    opened_at = serializers.DateTimeField(allow_null=True)


class RulesSerializer(DataclassSerializer):
    """What shapes the pages. Opening voting freezes it."""

    dataclass = Rules
    ranges = RANGES
    help_texts = {
        name: str(field.help_text or field.label) for name, field in RulesForm.base_fields.items()
    } | {
        "headwords": "Compare only these. Empty means all that both systems have.",
        "pairs": 'A relation of A to its partner in B, or to "" for none. The rest are paired for you.',
        "leave_out": "Relations that are not compared.",
    }


class OwnOutput(serializers.PrimaryKeyRelatedField[Output]):
    def __init__(self) -> None:
        help_text = "The id of an earlier upload, in place of files."
        super().__init__(pk_field=serializers.IntegerField(), required=False, help_text=help_text)

    def get_queryset(self) -> QuerySet[Output]:
        return outputs.reusable(self.context["request"].user)


class NewComparisonSerializer(Strict):
    """Give each system either files (one, many or a zip) or an earlier upload."""

    kind = serializers.ChoiceField(list(KINDS))
    name = serializers.CharField(max_length=200, allow_blank=True, default="")
    files_a = Files(required=False)
    files_b = Files(required=False)
    output_a = OwnOutput()
    output_b = OwnOutput()
    name_a = serializers.CharField(max_length=outputs.MAX_NAME, allow_blank=True, default="")
    name_b = serializers.CharField(max_length=outputs.MAX_NAME, allow_blank=True, default="")
    options_a = ReadOptionsSerializer(required=False)
    options_b = ReadOptionsSerializer(required=False)
    rules = RulesSerializer(required=False)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        return given | {side: self._side(given, side) for side in "ab"}

    def _side(self, given: dict[str, Any], side: str) -> drafts.NewOutput | Output:
        files, output, name, options = (
            given.get(f"{part}_{side}") for part in ("files", "output", "name", "options")
        )
        if output and (files or name or options):
            raise serializers.ValidationError(
                {f"output_{side}": "An earlier upload comes with its own files, name and options."}
            )
        if not output and not files:
            raise serializers.ValidationError({f"files_{side}": f"Send at least one file, or output_{side}."})
        return output or drafts.NewOutput(files or [], name or "", ReadOptions(**options or {}))


class SetupSerializer(serializers.Serializer[Comparison]):
    """Large files are read in the background: ask again until `status.working` is false."""

    status = Typed(preparing.Status)
    ready = serializers.BooleanField(help_text="Whether the pages are prepared, so that voting can open.")
    output_a = OutputSerializer()
    output_b = OutputSerializer()
    rules = RulesSerializer()
    preview = Typed(Preview | None, help_text="The pages that the present rules give, once they are ready.")

    def to_representation(self, comparison: Any) -> dict[str, Any]:
        status = preparing.status(comparison)
        # A job may have ended since the comparison was fetched.
        comparison.refresh_from_db()
        ready = bool(comparison.pages_token) or comparison.state != Comparison.State.DRAFT
        parts: dict[str, Any] = dict(zip(("output_a", "output_b"), comparison.outputs, strict=False))
        parts["rules"] = comparison.rules
        parts |= {"status": status, "ready": ready, "preview": comparison.preview if ready else None}
        return super().to_representation(parts)  # type: ignore[arg-type]


class SettingsSerializer(Strict, serializers.ModelSerializer[Comparison]):
    """How the evaluation is run. These can change while it is open."""

    class Meta:
        model = Comparison
        fields = Comparison.SETTINGS


class SystemNameSerializer(Strict):
    name = serializers.CharField(max_length=outputs.MAX_NAME)


class PlannedPageSerializer(serializers.Serializer[PageContent]):
    headword = serializers.CharField()
    pos = serializers.CharField()
    rows = Typed(
        list[Row], help_text="Each item is [text, rank, score, frequency, example]; A's side is first."
    )
    hidden = serializers.IntegerField(help_text="How many items both systems have.")


class OpenLinkSerializer(serializers.Serializer[Comparison]):
    open_url = Link(source="open_path", allow_null=True, help_text="One link for any number of evaluators.")
