"""The forms that make a draft and shape its pages."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import QueryDict

from comparisons.method.output import Kind
from comparisons.method.pages.rules import DEFAULT_DEPTH, RANGES, Rules
from comparisons.models import Comparison, Output
from comparisons.services import outputs
from comparisons.services.drafts import NewOutput
from evalsite.workspace.forms import FilesField

KEEP_PARTNER = "="
"""The value of the option that a pairing's menu shows, so that only real changes are sent."""


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class OutputChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, output: Output) -> str:
        return f"{output.name} ({Kind(output.kind).label.lower()}, {output.upload.created_at:%d %b %Y})"


class NewComparisonForm(forms.Form):
    kind = forms.ChoiceField(
        label="What do the systems produce?",
        widget=forms.RadioSelect,
        choices={
            Kind.SKETCH.value: "Word sketches: each headword's collocates, by grammatical relation",
            Kind.THESAURUS.value: "Thesaurus: each headword's similar words",
            Kind.TERMS.value: "Term list: one ranked list of terms or keywords",
        },
    )
    name = forms.CharField(
        label="Name of the comparison (optional)",
        help_text="Evaluators see none of these names.",
        max_length=200,
        required=False,
    )

    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        reusable = outputs.reusable(user).select_related("upload")
        self.can_reuse = reusable.exists()
        for side in "ab":
            system = f"system {side.upper()}"
            self.fields[f"files_{side}"] = FilesField(
                label=f"Files of {system}",
                help_text="Drop in one file, many files, a folder or a zip.",
                required=False,
            )
            self.fields[f"name_{side}"] = forms.CharField(
                label=f"Name of {system} (optional)", max_length=outputs.MAX_NAME, required=False
            )
            self.fields[f"output_{side}"] = OutputChoice(
                reusable,
                label=f"Or reuse an earlier upload as {side.upper()}",
                required=False,
                empty_label="None",
            )

    def sides(self) -> list[list[forms.BoundField]]:
        parts = ["files", "name", "output"][: 3 if self.can_reuse else 2]
        return [[self[f"{part}_{side}"] for part in parts] for side in "ab"]

    def clean(self) -> None:
        for side in "ab":
            files, output = (self.cleaned_data.get(f"{part}_{side}") for part in ("files", "output"))
            if bool(files) == bool(output):
                both = "Choose either files or an earlier upload, not both."
                self.add_error(f"files_{side}", both if files else "Choose at least one file.")

    def side(self, side: str) -> NewOutput | Output:
        given = self.cleaned_data
        return given[f"output_{side}"] or NewOutput(given[f"files_{side}"], given[f"name_{side}"])


def _number(rule: str, label: str, help_text: str, *, required: bool = True) -> forms.IntegerField:
    low, high = RANGES[rule]
    return forms.IntegerField(
        label=label, help_text=help_text, min_value=low, max_value=high, required=required
    )


class RulesForm(forms.Form):
    depth = _number(
        "depth", "Depth", "How many items from the top of each list are compared.", required=False
    )
    threshold = _number(
        "threshold",
        "Relation threshold",
        "A relation that differs by more items than this gets one pair of buttons a side, worth 2 points a click.",
    )
    headwords = forms.CharField(
        label="Only these headwords",
        help_text="One a line. Leave it empty for all that both systems have.",
        widget=forms.Textarea({"rows": 3}),
        required=False,
    )
    sample_size = _number("sample_size", "Random sample", "Draw this many headwords.", required=False)
    seed = _number("seed", "Seed", "The same seed draws the same sample and the same checks.")
    checks = _number(
        "checks",
        "Attention checks",
        "Extra pages on which one side is unrelated or broken. They never enter the score.",
    )
    click_cap = _number("click_cap", "Most net clicks on one item", "Clicks beyond this do not count.")
    match_case = forms.BooleanField(label="Tell “Apple” from “apple”", required=False)
    show_common = forms.BooleanField(
        label="Let evaluators see the items that both systems have", required=False
    )
    show_scores = forms.BooleanField(
        label="Show scores and frequencies (they can give away corpus size)", required=False
    )
    show_examples = forms.BooleanField(
        label="Show example phrases, if both systems give them", required=False
    )

    UNUSED = {
        Kind.SKETCH: (),
        Kind.THESAURUS: ("threshold",),
        Kind.TERMS: ("threshold", "headwords", "sample_size"),
    }

    def __init__(self, data: QueryDict | None, comparison: Comparison) -> None:
        self.stored, self.posted, kind = comparison.rules, data or QueryDict(), Kind(comparison.kind)
        super().__init__(data, initial=vars(self.stored) | {"headwords": "\n".join(self.stored.headwords)})
        for name in self.UNUSED[kind]:
            del self.fields[name]
        preview = comparison.preview
        default = preview.account.depth if preview and self.stored.depth is None else DEFAULT_DEPTH[kind]
        self.fields["depth"].widget.attrs["placeholder"] = default

    def columns(self) -> list[list[forms.BoundField]]:
        compared = ("depth", "threshold", "headwords", "sample_size", "seed")
        return [[field for field in self if (field.name in compared) == first] for first in (True, False)]

    def rules(self) -> Rules:
        given = self.cleaned_data | {"headwords": lines_of(self.cleaned_data.get("headwords", ""))}
        if "pairing" in self.posted:
            given |= {"pairs": self._pairs(), "leave_out": self.posted.getlist("leave_out")}
        return replace(self.stored, **given)

    def _pairs(self) -> dict[str, str]:
        changed = {
            name.removeprefix("pair:"): partner
            for name, partner in self.posted.dict().items()
            if name.startswith("pair:") and partner != KEEP_PARTNER
        }
        kept = {a: b for a, b in self.stored.pairs.items() if not b or b not in changed.values()}
        return kept | {name: str(partner) for name, partner in changed.items()}
