"""The forms that give a comparison its systems."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import QueryDict

from comparisons.method.output import Kind
from comparisons.method.pages.rules import LETTERS, MAX_SYSTEMS
from comparisons.models import KINDS, Comparison, Output, System
from comparisons.readers import OUTPUT_ROLES, REPEATABLE_ROLES
from comparisons.services import outputs
from comparisons.services.outputs import Given, Named, NewOutput
from evalsite.core.wording import counted
from evalsite.workspace.forms import CorrectionForm, FilesField
from evalsite.workspace.models import Upload


def _menu_entry(output: Output) -> str:
    """Tell an output from others of its name, by its files, its size, its time and its number."""
    upload, items = output.upload, counted(output.contents.get("items", 0), "item")
    when = f"{upload.created_at:%d %b %Y, %H:%M}"
    return f"{output.name} ({Kind(output.kind).label.lower()}; {upload}; {items}; {when}; no. {output.pk})"


class _SystemsForm(forms.Form):
    """Has slots, each of which takes one system's files or an earlier upload, and a name."""

    def __init__(self, *args: Any, user: User, kind: str = "", **options: Any) -> None:
        super().__init__(*args, **options)
        found = outputs.reusable(user).select_related("upload")
        self.reusable = {str(each.pk): each for each in (found.filter(kind=kind) if kind else found)}
        self.menu = {"": "None"} | {pk: _menu_entry(each) for pk, each in self.reusable.items()}

    def add_slot(self, slot: str, system: str, short: str) -> None:
        self.fields[f"files_{slot}"] = FilesField(
            label=f"Files of {system}", help_text="One file, many files, a folder or a zip.", required=False
        )
        self.fields[f"name_{slot}"] = forms.CharField(
            label=f"Name of {system} (optional)", max_length=outputs.MAX_NAME, required=False
        )
        self.fields[f"output_{slot}"] = forms.ChoiceField(
            choices=self.menu, label=f"Or reuse an earlier upload as {short}", required=False
        )

    def slot(self, slot: str) -> list[forms.BoundField]:
        return [self[f"{part}_{slot}"] for part in ["files", "name", "output"][: 3 if self.reusable else 2]]

    def clean_slot(self, slot: str) -> list[Given]:
        files, name, output = (
            self.cleaned_data.get(f"{part}_{slot}", "") for part in ("files", "name", "output")
        )
        if files and output:
            self.add_error(f"files_{slot}", "Choose either files or an earlier upload, not both.")
        elif name and not (files or output):
            self.add_error(f"files_{slot}", "Choose at least one file.")
        if output:
            return [Named(self.reusable[output], name)]
        return [NewOutput(files, name)] if files else []


class NewComparisonForm(_SystemsForm):
    kind = forms.ChoiceField(
        label="What do the systems produce?",
        widget=forms.RadioSelect,
        choices={
            Kind.SKETCH.value: "Word sketches: each headword's collocates, by grammatical relation",
            Kind.THESAURUS.value: "Thesaurus: each headword's similar words, or word vectors",
            Kind.TERMS.value: "Term list: one ranked list of terms or keywords",
        },
    )
    name = forms.CharField(
        label="Name of the comparison (optional)",
        help_text="Evaluators see none of these names.",
        max_length=200,
        required=False,
    )
    each = FilesField(
        label="All the outputs at once",
        help_text=f"Drop in 2 to {MAX_SYSTEMS}: a file, a zip or a folder for each system, which is named after it. "
        "Or give one table with a “system” column.",
        required=False,
    )

    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args, user=user)
        self.fields["each"].widget.attrs["data-megabytes"] *= 2  # A request may carry two full uploads.
        for letter in LETTERS:
            self.add_slot(letter.lower(), f"system {letter}", letter)

    def slots(self) -> list[list[forms.BoundField]]:
        return [self.slot(letter) for letter in LETTERS.lower()]

    def clean(self) -> None:
        self.given = [each for letter in LETTERS.lower() for each in self.clean_slot(letter)]
        self.given += outputs.one_each(self.cleaned_data.get("each", []))
        if not self.given and not self.errors:
            self.add_error("each", "Choose at least one file.")


class SystemForm(_SystemsForm):
    """One more system, for a draft or for a new round."""

    def __init__(self, *args: Any, user: User, comparison: Comparison) -> None:
        super().__init__(*args, user=user, kind=comparison.kind)
        self.add_slot("new", "the new system", "the new system")

    def parts(self) -> list[forms.BoundField]:
        return self.slot("new")

    def clean(self) -> None:
        self.given = self.clean_slot("new")
        if not self.given and not self.errors:
            self.add_error("files_new", "Choose at least one file.")


class AgainstForm(forms.Form):
    def __init__(self, *args: Any, comparison: Comparison, against: int | None = None) -> None:
        super().__init__(*args)
        self.fields["against"] = forms.TypedChoiceField(
            label="Set it against",
            help_text="Its predecessor differs from it least, so those pages are the shortest.",
            choices=[("", "All the earlier systems, evenly"), *enumerate(comparison.system_names)],
            coerce=int,
            empty_value=None,
            initial=against,
            required=False,
        )


class SystemFilesForm(forms.Form):
    """Other files for one of a draft's systems."""

    def __init__(self, data: Any = None, files: Any = None, *, system: System) -> None:
        super().__init__(data, files, prefix=f"system{system.pk}")
        self.fields["chosen"] = FilesField(label=f"Other files for {system.name}")


def correction_form(data: QueryDict | None, upload: Upload) -> CorrectionForm:
    """Make the form that asks how an output's upload is to be read."""
    return CorrectionForm(data, upload, OUTPUT_ROLES, REPEATABLE_ROLES)


class KindForm(forms.Form):
    kind = forms.ChoiceField(label="Read the files as", choices=KINDS)
