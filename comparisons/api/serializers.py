"""A comparison, its rules and its settings, going in and coming out."""

from typing import Any

from rest_framework import serializers

from comparisons.api.outputs import OutputSerializer
from comparisons.api.systems import SystemsSerializer
from comparisons.forms.setting_up import RulesForm
from comparisons.method.pages.content import Row
from comparisons.method.pages.preview import Preview
from comparisons.method.pages.rules import RANGES, Rules
from comparisons.method.pages.workload import Workload
from comparisons.models import KINDS, Comparison
from comparisons.services import outputs, preparing
from evalsite.workspace.api.fields import DataclassSerializer, Files, Link, Strict, Typed
from evalsite.workspace.api.views import WorkSerializer


class ComparisonSerializer(WorkSerializer):
    kind = serializers.ChoiceField(list(KINDS))
    state = serializers.ChoiceField(Comparison.State.values)
    systems = Typed(tuple[str, ...], source="system_names", help_text="Their names, in upload order.")
    round = serializers.IntegerField(help_text="From 1. Adding a system starts the next.")
    opened_at = serializers.DateTimeField(allow_null=True)


class RulesSerializer(DataclassSerializer):
    """What shapes the pages. Opening voting freezes it."""

    dataclass = Rules
    ranges = RANGES
    help_texts = {
        name: str(field.help_text or field.label) for name, field in RulesForm.base_fields.items()
    } | {
        "headwords": "Compare only these. Empty means all that the systems share.",
        "pairs": 'A relation of A to its partner in B, or to "" for none. The rest are paired for you.',
        "pairing": 'For any number of systems: rows with a relation of each system in turn, or "" for none.',
        "evaluators": "How many people will each give `minutes`.",
        "minutes": "With `evaluators`, proposes the sample (unless it is given) and the pages for each.",
        "leave_out": "Relations that are not compared.",
    }


class NewComparisonSerializer(SystemsSerializer):
    """Give each system files (one, many or a zip) or an earlier upload, by its letter; or send them all as `files`."""

    kind = serializers.ChoiceField(list(KINDS))
    name = serializers.CharField(max_length=200, allow_blank=True, default="")
    rules = RulesSerializer(required=False)
    strata = Files(required=False, help_text="A table of headwords with a frequency, a pos or a stratum.")


class FilesSerializer(Strict):
    files = Files(allow_empty=False)


class KindSerializer(Strict):
    kind = serializers.ChoiceField(list(KINDS))


class SetupSerializer(serializers.Serializer[Comparison]):
    """Large files are read in the background: ask again until `status.working` is false."""

    status = Typed(preparing.Status)
    ready = serializers.BooleanField(help_text="Whether the pages are prepared, so that voting can open.")
    output_a = OutputSerializer()
    output_b = OutputSerializer(allow_null=True, help_text="Null while a draft has only one system.")
    outputs = OutputSerializer(many=True, help_text="Every system's, in upload order.")
    strata = serializers.CharField(allow_blank=True, help_text="The name of the table of strata, if any.")
    workload = Typed(Workload | None, help_text="One evaluator's pages, and roughly their minutes.")
    rules = RulesSerializer()
    preview = Typed(Preview | None, help_text="The pages that the present rules give, once they are ready.")

    def to_representation(self, comparison: Any) -> dict[str, Any]:
        draft, status = comparison.is_draft, preparing.status(comparison)
        ready, found = bool(comparison.pages_token) or not draft, comparison.outputs
        parts = {
            "status": status if draft else preparing.Status(working=False, share=1, problem=""),
            "ready": ready,
            "output_a": found[0],
            "output_b": found[1] if found[1:] else None,
            "outputs": found,
            "strata": comparison.strata_name,
            "rules": comparison.rules,
            "preview": comparison.preview if ready else None,
            "workload": comparison.workload() if ready else None,
        }
        return super().to_representation(parts)  # type: ignore[arg-type]


class SettingsSerializer(Strict, serializers.ModelSerializer[Comparison]):
    """How the evaluation is run. These can change while it is open."""

    class Meta:
        model = Comparison
        fields = Comparison.SETTINGS


class SystemNameSerializer(Strict):
    name = serializers.CharField(max_length=outputs.MAX_NAME)


class PreparedPageSerializer(serializers.Serializer[Any]):
    systems = Typed(tuple[int, int], help_text="The positions, from 0, of the page's A and B.")
    stratum = serializers.CharField()
    headword = serializers.CharField()
    pos = serializers.CharField()
    rows = Typed(
        list[Row], help_text="Each item is [text, rank, score, frequency, example]; A's side is first."
    )
    hidden = serializers.IntegerField(help_text="How many items both systems have.")


class OpenLinkSerializer(serializers.Serializer[Comparison]):
    open_url = Link(source="open_path", allow_null=True, help_text="One link for any number of evaluators.")
