"""Changing a draft's systems, its kind and its strata. Each goes back to the set-up."""

from collections.abc import Callable
from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from comparisons.forms.setting_up import StrataForm
from comparisons.forms.systems import KindForm, SystemFilesForm, SystemForm
from comparisons.method.output import Kind
from comparisons.models import Comparison
from comparisons.services import drafts, mending, preparing
from comparisons.services.outputs import NewOutput
from comparisons.views.setting_up import posted, setup_page
from evalsite.workspace import access
from evalsite.workspace.forms import errors_on


def _apply(
    request: HttpRequest, comparison: Comparison, form: forms.Form, change: Callable[[], None]
) -> HttpResponse:
    if form.is_valid():
        with errors_on(form):
            change()
            return redirect("comparisons:setup", comparison.pk)
    return setup_page(request, comparison, mending=form)


@require_POST
def add_system(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = access.managed(request, Comparison, pk)
    form = SystemForm(*posted(request), user=cast(User, request.user), comparison=comparison)
    return _apply(request, comparison, form, lambda: mending.add_systems(comparison, form.given))


@require_POST
def change_system(request: HttpRequest, pk: int, system: int) -> HttpResponse:
    """Replace a system's files, add to them, or remove it."""
    comparison, action = access.managed(request, Comparison, pk), request.POST.get("action")
    found = next((each for each in comparison.systems.all() if each.pk == system), None)
    if found is None:
        messages.warning(request, preparing.JUST_CHANGED)
        return redirect("comparisons:setup", pk)
    if action == "remove":
        return _apply(request, comparison, forms.Form({}), lambda: mending.remove_system(found))
    form = SystemFilesForm(*posted(request), system=found)

    def change() -> None:
        if action == "add":
            mending.add_files(found, form.cleaned_data["chosen"])
        else:
            mending.replace_system(found, NewOutput(form.cleaned_data["chosen"]))

    return _apply(request, comparison, form, change)


@require_POST
def change_kind(request: HttpRequest, pk: int) -> HttpResponse:
    comparison, form = access.managed(request, Comparison, pk), KindForm(request.POST)
    return _apply(
        request, comparison, form, lambda: mending.set_kind(comparison, Kind(form.cleaned_data["kind"]))
    )


@require_POST
def change_strata(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = access.managed(request, Comparison, pk)
    form = forms.Form({}) if request.POST.get("action") == "remove" else StrataForm(*posted(request))
    return _apply(
        request, comparison, form, lambda: drafts.set_strata(comparison, form.cleaned_data.get("chosen", []))
    )
