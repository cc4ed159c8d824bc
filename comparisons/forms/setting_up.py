"""The forms that shape a draft's pages."""

from dataclasses import replace

from django import forms
from django.http import QueryDict

from comparisons.forms.pairing import posted_rows
from comparisons.method.output import Kind
from comparisons.method.pages.rules import DEFAULT_DEPTH, RANGES, Rules
from comparisons.models import Comparison
from evalsite.workspace.forms import FilesField


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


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
        help_text="One a line. Leave it empty for all that the systems share.",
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
    minutes = _number(
        "minutes",
        "Minutes that each will give (optional)",
        "Proposes a sample, and a number of pages for each, at which about two people see every headword.",
        required=False,
    )
    match_case = forms.BooleanField(label="Tell “Apple” from “apple”", required=False)
    show_common = forms.BooleanField(
        label="Let evaluators see the items that both sides have", required=False
    )
    show_scores = forms.BooleanField(
        label="Show scores and frequencies (they can give away corpus size)", required=False
    )
    show_examples = forms.BooleanField(
        label="Show example phrases, if all the systems give them", required=False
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
        fields = [field for field in self if field.name != "minutes"]
        return [[field for field in fields if (field.name in compared) == first] for first in (True, False)]

    def rules(self, evaluators: int | None) -> Rules:
        """Give the rules as posted. `evaluators` is the number of people who will be invited."""
        given = dict(self.cleaned_data)
        given["headwords"] = lines_of(given.get("headwords", ""))
        given["evaluators"] = (evaluators or None) if given["minutes"] else None
        if "pairing" in self.posted:
            given["leave_out"] = self.posted.getlist("leave_out")
            if (rows := posted_rows(self.posted, self.stored.chosen_rows)) != self.stored.chosen_rows:
                given |= {"pairs": {}, "pairing": rows}
        return replace(self.stored, **given)


class StrataForm(forms.Form):
    prefix = "strata"
    chosen = FilesField(
        label="Table of strata",
        help_text="Headwords with a column “frequency”, “pos” or “stratum”. Frequencies make three bands, which a "
        "part of speech crosses. A random sample takes equally from each stratum, and results are given for each.",
    )
