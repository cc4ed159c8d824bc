"""Choosing a comparison's corpus and link."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.template.defaultfilters import filesizeformat

from comparisons.method.context.links import EXAMPLE
from comparisons.models import Comparison, Corpus
from comparisons.services import context
from evalsite.workspace.forms import ENCODINGS, FilesField


class CorpusField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, corpus: Corpus) -> str:
        return f"{corpus} ({filesizeformat(corpus.upload.size)}, {corpus.upload.created_at:%d %b %Y})"


class ContextForm(forms.Form):
    files = FilesField(  # type: ignore[assignment]
        label="Upload a corpus", required=False, help_text="Plain text files, a folder of them or a zip."
    )
    corpus = CorpusField(None, label="Or use an earlier one", empty_label="No corpus", required=False)
    encoding = forms.ChoiceField(choices={"": "Detect it", **ENCODINGS}, required=False)
    link_template = forms.CharField(
        label="Address",
        required=False,
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none", "spellcheck": "false"}),
        help_text=f"{{item}} and {{headword}} stand for the words, as in {EXAMPLE}",
    )

    def __init__(
        self,
        data: Any = None,
        files: Any = None,
        *,
        user: User,
        comparison: Comparison,
        summary: context.Summary,
    ) -> None:
        encoding = summary.chosen.upload.options.encoding if summary.chosen else ""
        initial = {"corpus": summary.chosen, "encoding": encoding, "link_template": summary.link_template}
        super().__init__(data, files, initial=initial)
        self.corpora = self.fields["corpus"].queryset = context.reusable(user, comparison)  # type: ignore[attr-defined]
        self.fields["encoding"].choices = {encoding: encoding, "": "Detect it", **ENCODINGS}  # type: ignore[attr-defined]
        # Changes count from what the page showed, so that a stale tab cannot remove a corpus that it never saw.
        for name in initial:
            self.fields[name].show_hidden_initial = True

    def changes(self) -> dict[str, Any]:
        """Give the fields that the user has changed, as `context.change` takes them."""
        return {name: self.cleaned_data[name] for name in self.changed_data}
