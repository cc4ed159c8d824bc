"""What an evaluator meets before the first page: instructions, consent and background questions."""

import hashlib
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.html import urlize
from django.utils.safestring import SafeString

from comparisons.models import Comparison
from comparisons.texts import texts
from comparisons.views.inlined import evaluator_page


def wording(consent: str, questions: str) -> str:
    """Give a digest of what the welcome page asks, or "" if it asks nothing."""
    return (
        hashlib.sha256(repr((consent, questions)).encode()).hexdigest()[:16] if consent or questions else ""
    )


class StartForm(forms.Form):
    """Consent and questions. Answers to any other wording than the present one are not taken."""

    def __init__(self, request: HttpRequest, comparison: Comparison) -> None:
        self.wording = wording(comparison.consent, comparison.questions)
        self.outdated = request.method == "POST" and request.POST.get("wording", "") != self.wording
        super().__init__(request.POST if request.method == "POST" and not self.outdated else None)
        self.comparison, said = comparison, texts(comparison.language)
        self.questions = {f"question{number}": text for number, text in enumerate(comparison.question_list)}
        for name, (text, choices) in zip(self.questions, comparison.question_list.items(), strict=True):
            if choices:
                options = [(choice, choice) for choice in choices]
                self.fields[name] = forms.ChoiceField(
                    choices=options, widget=forms.RadioSelect, required=False
                )
            else:
                self.fields[name] = forms.CharField(max_length=200, required=False)
            self.fields[name].label = text
        if comparison.consent:
            self.fields["agree"] = forms.BooleanField(
                label=said["agree"], error_messages={"required": said["agree_needed"]}
            )

    def answers(self) -> dict[str, str]:
        return {
            text: self.cleaned_data[name] for name, text in self.questions.items() if self.cleaned_data[name]
        }


def task(comparison: Comparison, *, through_open_link: bool) -> dict[str, Any]:
    """Say what evaluators are asked to do, for the welcome page and for every page after it."""
    said, context = texts(comparison.language), getattr(comparison, "context", None)
    how = {
        "how_click": True,
        "how_whole": comparison.kind == "sketch",
        "how_in_use": context and (context.corpus_id or context.link_template),
        "how_skip": True,
        "how_blind": True,
        "how_saved_open" if through_open_link else "how_saved": True,
    }
    about = comparison.instructions or said[f"about_{comparison.kind}"]
    return {"about": _with_links(about), "how": [said[key] for key, applies in how.items() if applies]}


def _with_links(text: str) -> SafeString:
    """Escape the text, and make its web addresses links that open in a new tab."""
    html = urlize(text, autoescape=True)
    return SafeString(html.replace("<a ", '<a target="_blank" rel="noopener noreferrer" '))


def welcome(request: HttpRequest, form: StartForm, **shown: Any) -> HttpResponse:
    comparison, said = form.comparison, texts(form.comparison.language)
    workload = comparison.workload()
    length = said["length"].format(pages=workload.pages, minutes=workload.minutes) if workload else ""
    shown |= task(comparison, through_open_link="visit" in shown)
    shown |= {
        "form": form,
        "changed": form.outdated,
        "consent": _with_links(comparison.consent),
        "length": length,
    }
    return evaluator_page(request, "welcome", comparison.language, **shown)
