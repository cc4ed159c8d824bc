"""The form that sets a study up."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django import forms

from classifier_study.forms.meanings import UNLESS_CLASSES, meaning_field
from classifier_study.method.design.plan_records import Contents, Plan
from classifier_study.method.settings import CLASSIFIERS, DESIGNS, NUMBERS, STEMMERS, UNJUDGED, Settings
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.wording import counted

MOST_SHOWN = 12
"""More assessors than this fold into a menu."""
MOST_LISTED = 300
"""Django refuses a form of 1,000 fields."""
_AS_GIVEN = ("design", "stemmer", "classes_as_topics", *NUMBERS)


def _translated(value: Any, known: Mapping[str, Any]) -> Any:
    """Look up a value, or each of a list, and drop what is not known."""
    return [known[it] for it in value if it in known] if isinstance(value, list) else known.get(value)


class SetUpForm(forms.Form):
    """A study's settings. Assessors and labels are posted by their place, since a browser may alter their text."""

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        contents: Contents,
        plan: Plan | None,
        choices: Mapping[str, Any] | None = None,
    ) -> None:
        """Start from the `choices` that an earlier form gave, or else from the plan."""
        super().__init__(data)
        self.contents = contents
        self.names = [assessor.name for assessor in contents.assessors]
        self.saved = saved = plan.settings if plan else Settings("", unjudged=contents.unjudged)
        # One group more than there are, so that another can be added.
        given = data or choices or {}
        posted = sum(key.startswith("merge-name-") for key in given)
        self.groups = [*saved.merge, *[""] * max(1, min(posted, limits.ASSESSORS) - len(saved.merge))]
        merged = [given.get(f"merge-name-{number}") or group for number, group in enumerate(self.groups[:-1])]
        self._add_authority(merged)
        self.fields["leave_out"] = self._checkboxes("Leave out", saved.leave_out, merged)
        for number, group in enumerate(self.groups):
            self._add_group(number, group)
        self._add_labels(plan)
        self._add_choices()
        for name, setting in NUMBERS.items():
            field = forms.IntegerField if setting.whole else forms.FloatField
            self.fields[name] = field(label=setting.label, help_text=setting.help)
            self.fields[name].widget.attrs.update(min=setting.low, max=setting.high)
        self.initial = {name: getattr(saved, name) for name in ("unjudged", "classifier", *_AS_GIVEN)}
        self._restore(choices or {})

    def choices(self) -> dict[str, Any]:
        """Return what was posted, valid or not. Assessors and labels go by name, as other files may move them."""
        chosen = {}
        for field in self:
            value = field.data
            if names := self._assessors_in(field):
                value = _translated(value, names)
            # PostgreSQL's JSON cannot hold a NUL.
            chosen[self._key(field)] = value.replace("\0", "") if isinstance(value, str) else value
        return chosen

    def problem(self) -> str:
        """Put the form's first few errors into words."""
        of_fields = (f"{field.label}: {error}" for field in self for error in field.errors)
        return " ".join([*map(str, self.non_field_errors()), *of_fields][:3])

    def _restore(self, choices: Mapping[str, Any]) -> None:
        for field in (field for field in self if self._key(field) in choices):
            value = choices[self._key(field)]
            if names := self._assessors_in(field):
                value = _translated(value, {name: int(place) for place, name in names.items()})
            self.initial[field.name] = value

    def _key(self, field: forms.BoundField) -> str:
        """Return what a field's value is kept under: its name or, for a label's meaning, that label."""
        kind, _, place = field.name.partition("-")
        return f"label:{self.contents.labels[int(place)].name}" if kind == "label" else field.name

    def _assessors_in(self, field: forms.BoundField) -> dict[str, str] | None:
        """Return the names behind the places that a field posts, or None if it is no choice of assessors."""
        if not isinstance(field.field, forms.TypedChoiceField | forms.TypedMultipleChoiceField):
            return None
        merged = [f"merged:{number}" for number in range(len(self.groups))]
        return {str(place): name for place, name in enumerate([*self.names, *merged])}

    def _add_authority(self, groups: Sequence[str]) -> None:
        about = "The assessor whose word counts. The others are the stand-ins."
        errors = {"required": "Choose the assessor whose word counts."}
        if len(self.names) > MOST_LISTED:
            self.fields["authority"] = forms.CharField(
                help_text=f"{about} Type the name, as in “{self.names[0]}”.",
                initial=self.saved.authority,
                error_messages=errors,
            )
            return
        labels = [
            f"{each.name} ({counted(each.judgments, 'judgment')}, {counted(each.topics, 'topic')})"
            for each in self.contents.assessors
        ]
        merged = [f"{group} (merged)" for group in groups] or ["The majority of those merged below"]
        places = {name: place for place, name in enumerate([*self.names, *self.saved.merge])}
        self.fields["authority"] = forms.TypedChoiceField(
            help_text=about,
            choices=[("", "Choose")] * (len(labels) > MOST_SHOWN)
            + [*enumerate(labels + merged * (len(labels) > 2))],
            coerce=int,
            widget=forms.Select if len(labels) > MOST_SHOWN else forms.RadioSelect,
            initial=places.get(self.saved.authority),
            error_messages=errors,
        )

    def _checkboxes(self, label: str, ticked: Collection[str], merged: Sequence[str] = ()) -> forms.Field:
        """Make a checkbox for each assessor or, in a large crowd, only for those who are ticked already."""
        shown = {
            place: name
            for place, name in enumerate([*self.names, *merged])
            if len(self.names) <= MOST_LISTED or name in ticked or place >= len(self.names)
        }
        return forms.TypedMultipleChoiceField(
            label=label,
            choices=shown,
            coerce=int,
            widget=forms.CheckboxSelectMultiple,
            initial=[place for place, name in shown.items() if name in ticked],
            required=False,
        )

    def _add_group(self, number: int, group: str) -> None:
        members, known = self.saved.members(group) if group else (), set(self.names)
        self.fields[f"merge-name-{number}"] = forms.CharField(
            label="Name of the merged assessor",
            initial=group or ("crowd" if not number else ""),
            max_length=100,
            required=False,
        )
        self.fields[f"merge-pattern-{number}"] = forms.CharField(
            label="Merge every name like",
            help_text="Such as worker*, or * for everyone but the authority. Part several with commas.",
            initial=", ".join(member for member in members if member not in known),
            required=False,
        )
        self.fields[f"merge-members-{number}"] = self._checkboxes("Or choose them", set(members))

    def _add_labels(self, plan: Plan | None) -> None:
        self.fields["classes_as_topics"] = forms.BooleanField(
            label="The labels are classes: make a topic of each",
            help_text="A class is then relevant in its own topic. Only “Not judged” still applies below.",
            required=False,
        )
        for place, label in enumerate(self.contents.labels[:MOST_LISTED]):
            self.fields[f"label-{place}"] = meaning_field(
                label, plan, required=not self["classes_as_topics"].data
            )

    def _add_choices(self) -> None:
        doubt = "These judgments may list only relevant documents. If so, the rest are irrelevant."
        self.fields["unjudged"] = forms.ChoiceField(
            label="A document that an assessor did not judge is",
            help_text="" if self.contents.unjudged else doubt,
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
        self.fields["classifier"] = forms.ChoiceField(
            help_text="The paper's SVM always runs. Another classifier, or your vectors, are shown beside it.",
            choices=CLASSIFIERS,
            widget=forms.RadioSelect,
            required=False,
        )

    def label_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("label-")]

    def group_fields(self) -> list[list[forms.BoundField]]:
        parts = ("name", "pattern", "members")
        return [[self[f"merge-{part}-{number}"] for part in parts] for number in range(len(self.groups))]

    def number_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in NUMBERS]

    def is_crowd(self) -> bool:
        return len(self.names) > limits.ASSESSORS

    def has_groups(self) -> bool:
        return any(pattern.value() or members.value() for _, pattern, members in self.group_fields())

    def has_more_to_show(self) -> bool:
        """Tell whether the settings that are folded away hold an error, or anything but the defaults."""
        defaults = Settings("")
        changed = (str(field.value()) != str(getattr(defaults, field.name)) for field in self.number_fields())
        return bool(self["leave_out"].value()) or any(changed)

    def settings(self) -> Settings:
        chosen, merge = self.cleaned_data, self._merge()
        labels = enumerate(self.contents.labels[:MOST_LISTED])
        meanings = {label.name: chosen[f"label-{place}"] for place, label in labels}
        relevant = [label for label, meaning in meanings.items() if meaning == "relevant"]
        if not chosen["classes_as_topics"] and (not relevant or len(meanings) < len(self.contents.labels)):
            raise InputError("At least one label must count as relevant, or each must be a topic.")
        unjudged = {"unjudged"} if chosen["classes_as_topics"] else {"unjudged", UNLESS_CLASSES}
        return Settings(
            authority=self._authority(merge),
            leave_out=tuple(filter(None, (self._name_at(place, merge) for place in chosen["leave_out"]))),
            relevant_labels=() if chosen["classes_as_topics"] else tuple(relevant),
            unjudged_labels=tuple(label for label, meaning in meanings.items() if meaning in unjudged),
            unjudged=chosen["unjudged"] or None,
            classifier=chosen["classifier"] or "svm",
            merge=merge,
            **{name: chosen[name] for name in _AS_GIVEN},
        )

    def _name_at(self, place: int, merged: Collection[str]) -> str:
        """Name an assessor. After them, a place stands for a group's fields, and has no name if they merge nobody."""
        if place < len(self.names):
            return self.names[place]
        name: str = self.cleaned_data[f"merge-name-{place - len(self.names)}"]
        return name if name in merged else ""

    def _authority(self, merged: Collection[str]) -> str:
        chosen: int | str = self.cleaned_data["authority"]
        if not (name := chosen if isinstance(chosen, str) else self._name_at(chosen, merged)):
            raise InputError(
                "The authority is a merged assessor. Choose whom to merge, or another authority."
            )
        return name

    def _merge(self) -> dict[str, str | tuple[str, ...]]:
        merge: dict[str, str | tuple[str, ...]] = {}
        for fields in self.group_fields():
            name, patterns, places = (self.cleaned_data[field.name] for field in fields)
            members = (
                *filter(None, map(str.strip, patterns.split(","))),
                *(self.names[place] for place in places),
            )
            if members and merge.setdefault(name, members) != members:
                raise InputError(f"Two merged assessors are called “{name}”. Give each its own name.")
        return merge
