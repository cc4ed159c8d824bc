"""The Models tab: the sheet goes out, and a model's votes come back."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from comparisons.models import Comparison
from comparisons.services.judging import judges, pages
from comparisons.views.setting_up import posted
from evalsite.core.wording import counted
from evalsite.workspace import access, uploads
from evalsite.workspace.forms import FilesField, errors_on


class VotesForm(forms.Form):
    name = forms.CharField(
        label="Name of the model",
        help_text="Votes sent under the same name again replace the earlier ones.",
        max_length=judges.MAX_NAME,
    )
    votes = FilesField(label="Its votes", help_text="A table with the columns id and vote.")


def models(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = access.managed(request, Comparison, pk)
    if comparison.is_draft:
        return redirect("comparisons:setup", pk)
    if "delete" in request.POST:
        comparison.judges.filter(name=request.POST["delete"].replace("\0", "")).delete()
        return redirect("comparisons:models", pk)
    form = VotesForm(*posted(request))
    if form.is_valid():
        with errors_on(form), uploads.temporary(form.cleaned_data["votes"]) as paths:
            judge = judges.store_sheet(comparison, form.cleaned_data["name"], paths)
            messages.success(
                request, f"The votes of {judge} on {counted(judge.pages.count(), 'page')} are stored."
            )
            return redirect(f"{comparison.get_absolute_url()}#models")
    context = {
        "comparison": comparison,
        "tab": "models",
        "form": form,
        "judges": comparison.judges.annotate(pages_judged=Count("pages")),
        "pages": comparison.real_pages.count(),
        "prompt": pages.instructions(comparison),
    }
    return render(request, "comparisons/models.html", context)
