"""The forms of a comparison that is running."""

from typing import Any

from django import forms

from comparisons.forms.setting_up import lines_of
from comparisons.models import MAX_EVALUATORS, Comparison
from comparisons.services import outputs


class InviteForm(forms.Form):
    count = forms.IntegerField(
        label="Number of personal links", initial=3, min_value=0, max_value=MAX_EVALUATORS
    )
    labels = forms.CharField(
        label="Labels (optional)",
        help_text="One a line, to remember who got which link. Each label gets a link.",
        widget=forms.Textarea({"rows": 2}),
        required=False,
    )

    def clean_labels(self) -> list[str]:
        return lines_of(self.cleaned_data["labels"])


class ExclusionForm(forms.Form):
    reason = forms.CharField(label="Reason", help_text="It is reported with the results.", max_length=200)


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    """The running settings, and a field for each system's name."""

    GROUPS = {
        "General": ("name", "language", "item_language"),
        "Systems": (),
        "Before the first page": ("instructions", "consent", "questions", "practice"),
        "Sharing out the work": ("pages_each", "open_cap"),
        "Prolific and the like": ("completion_code", "completion_url"),
    }

    class Meta:
        model = Comparison
        fields = Comparison.SETTINGS
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("instructions", "consent", "questions")}

    def __init__(self, data: Any, comparison: Comparison) -> None:
        super().__init__(data, instance=comparison)
        self.systems = {f"system_{system.letter.lower()}": system for system in comparison.systems.all()}
        for name, system in self.systems.items():
            self.fields[name] = forms.CharField(
                label=f"Name of system {system.letter}", initial=system.name, max_length=outputs.MAX_NAME
            )

    def groups(self) -> dict[str, list[forms.BoundField]]:
        groups = self.GROUPS | {"Systems": tuple(self.systems)}
        return {title: [self[name] for name in names] for title, names in groups.items()}
