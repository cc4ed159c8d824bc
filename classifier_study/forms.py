"""The forms of a study: upload, set-up and cost."""

from collections.abc import Mapping
from typing import Any

from django import forms

from classifier_study.method.design.plan_records import Contents, Plan
from classifier_study.method.settings import DESIGNS, NUMBERS, STEMMERS, UNJUDGED, Settings
from evalsite.core.errors import InputError
from evalsite.core.wording import counted
from evalsite.workspace.forms import FilesField

MEANINGS = {"relevant": "Relevant", "irrelevant": "Irrelevant", "unjudged": "Not judged"}


class UploadForm(forms.Form):
    name = forms.CharField(max_length=200, required=False, help_text="Optional.")
    documents = FilesField(
        required=False,
        help_text="A table or JSON Lines of ids and texts, TREC SGML, or .txt files named by id, zipped or "
        "not. Leave this empty if the judgments' files hold the texts too.",
    )
    judgments = FilesField(
        help_text="A table of topic, document, assessor and label; a column for each assessor; a TREC qrels "
        "file for each assessor; or an export from doccano, Label Studio or Rayyan."
    )


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)


class SetUpForm(forms.Form):
    """Assessors and labels are posted by their place in the list, since a browser may alter their text."""

    def __init__(self, data: Mapping[str, Any] | None, contents: Contents, plan: Plan | None) -> None:
        super().__init__(data)
        self.contents = contents
        saved = plan.settings if plan else Settings("", unjudged=contents.unjudged)
        self._add_assessors(saved)
        for place, label in enumerate(contents.labels):
            self.fields[f"label-{place}"] = forms.ChoiceField(
                label=f"Label “{label.name}” ({counted(label.judgments, 'judgment')})",
                choices={"": "Choose", **MEANINGS},
                initial=plan.labels[label.name] if plan else label.meaning,
                error_messages={"required": "Say what this label means."},
            )
        self.fields["unjudged"] = forms.ChoiceField(
            label="A document that an assessor did not judge is",
            help_text=""
            if contents.unjudged
            else "These judgments may list only relevant documents. If so, the rest are irrelevant.",
            choices=UNJUDGED,
            widget=forms.RadioSelect,
            required=False,
        )
        self.fields["design"] = forms.ChoiceField(label="Compare", choices=DESIGNS, widget=forms.RadioSelect)
        self.fields["stemmer"] = forms.ChoiceField(
            label="Language and stemmer",
            help_text="Stop words are removed only in English.",
            choices=STEMMERS,
        )
        for name, number in NUMBERS.items():
            field = forms.IntegerField if number.whole else forms.FloatField
            self.fields[name] = field(label=number.label, help_text=number.help)
            self.fields[name].widget.attrs.update(min=number.low, max=number.high)
        self.initial = {name: getattr(saved, name) for name in ("unjudged", "design", "stemmer", *NUMBERS)}

    def _add_assessors(self, saved: Settings) -> None:
        assessors = dict(enumerate(self.contents.assessors))
        self.fields["authority"] = forms.TypedChoiceField(
            help_text="The assessor whose word counts. The others are the stand-ins.",
            choices={
                place: f"{each.name} ({counted(each.judgments, 'judgment')}, {counted(each.topics, 'topic')})"
                for place, each in assessors.items()
            },
            coerce=int,
            widget=forms.RadioSelect,
            initial=next((place for place, each in assessors.items() if each.name == saved.authority), None),
            error_messages={"required": "Choose the assessor whose word counts."},
        )
        self.fields["leave_out"] = forms.TypedMultipleChoiceField(
            label="Leave out",
            choices={place: each.name for place, each in assessors.items()},
            coerce=int,
            widget=forms.CheckboxSelectMultiple,
            initial=[place for place, each in assessors.items() if each.name in saved.leave_out],
            required=False,
        )

    def label_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("label-")]

    def number_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in NUMBERS]

    def has_more_to_show(self) -> bool:
        """Whether the settings that are folded away hold an error, or anything but the defaults."""
        defaults = Settings("")
        changed = (str(field.value()) != str(getattr(defaults, field.name)) for field in self.number_fields())
        return bool(self["leave_out"].value()) or any(changed)

    def settings(self) -> Settings:
        chosen, assessors = self.cleaned_data, self.contents.assessors
        meanings = {label.name: chosen[f"label-{place}"] for place, label in enumerate(self.contents.labels)}
        if "relevant" not in meanings.values():
            raise InputError("At least one label must count as relevant.")
        return Settings(
            authority=assessors[chosen["authority"]].name,
            leave_out=tuple(assessors[place].name for place in chosen["leave_out"]),
            relevant_labels=tuple(label for label, meaning in meanings.items() if meaning == "relevant"),
            unjudged_labels=tuple(label for label, meaning in meanings.items() if meaning == "unjudged"),
            unjudged=chosen["unjudged"] or None,
            **{name: chosen[name] for name in ("design", "stemmer", *NUMBERS)},
        )
