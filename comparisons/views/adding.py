"""Adding a system to a comparison that has been opened: its upload, its preview, and starting its round."""

from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from comparisons.forms.pairing import pairing_table, posted_rows
from comparisons.forms.systems import AgainstForm, SystemForm, correction_form
from comparisons.method.output import Kind
from comparisons.method.pages.rules import MAX_SYSTEMS
from comparisons.models import Addition, Comparison
from comparisons.services import adding, outputs, preparing
from comparisons.views.setting_up import posted
from evalsite.core.wording import counted
from evalsite.workspace import access, jobs
from evalsite.workspace.forms import CorrectionForm, errors_on


def add(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = access.managed(request, Comparison, pk)
    if comparison.is_draft:
        return redirect("comparisons:setup", pk)
    addition = preparing.addition_of(comparison)
    if "start" in request.POST and not addition:  # A second click, or a second tab.
        return redirect("comparisons:evaluators", pk)
    if "discard" in request.POST:
        adding.discard(comparison)
        return redirect("comparisons:add", pk)
    if addition and "upload" not in request.POST:
        return _review(request, comparison, addition)
    return _upload(request, comparison)


def _upload(request: HttpRequest, comparison: Comparison) -> HttpResponse:
    form = SystemForm(*posted(request), user=cast(User, request.user), comparison=comparison)
    against = AgainstForm(*posted(request), comparison=comparison)
    if form.is_valid() and against.is_valid():
        with errors_on(form):
            adding.prepare(comparison, form.given[0], against.cleaned_data["against"])
            return redirect("comparisons:add", comparison.pk)
    shown = {"comparison": comparison, "tab": "add", "form": form, "against": against}
    return render(
        request, "comparisons/add.html", shown | {"has_room": comparison.systems.count() < MAX_SYSTEMS}
    )


def _review(request: HttpRequest, comparison: Comparison, addition: Addition) -> HttpResponse:
    correcting, upload = "correct" in request.POST, addition.output.upload
    correction = correction_form(request.POST if correcting else None, upload)
    form = AgainstForm(
        *(() if correcting else posted(request)), comparison=comparison, against=addition.against
    )
    if correction.is_valid():
        with errors_on(correction):
            adding.correct(comparison, correction.options())
            return redirect("comparisons:add", comparison.pk)
    if form.is_valid():
        with errors_on(form):
            adding.change(
                comparison, form.cleaned_data["against"], posted_rows(request.POST, addition.pairing)
            )
            if "start" not in request.POST:
                return redirect("comparisons:add", comparison.pk)
            pages = counted(adding.open_round(comparison), "new page")
            messages.success(
                request, f"Round {comparison.round} is open, with {pages}. Everyone keeps their link."
            )
            return redirect("comparisons:evaluators", comparison.pk)
    return _review_page(request, comparison, form, correction)


def _review_page(
    request: HttpRequest, comparison: Comparison, form: forms.Form, correction: CorrectionForm
) -> HttpResponse:
    status = preparing.status(comparison)
    if not (addition := preparing.addition_of(comparison)):
        return redirect("comparisons:add", comparison.pk)
    preview, names = addition.preview, addition.system_names
    pairs = (
        [(names[pair.a], pair) for pair in preview.pairs if pair.round > comparison.round] if preview else []
    )
    pairing = preview.account.pairing if preview and comparison.kind == Kind.SKETCH else []
    shown = {
        "comparison": comparison,
        "tab": "add",
        "addition": addition,
        "status": status,
        "worker_missing": status.working and not jobs.worker_running(),
        "ready": bool(comparison.pages_token) and not form.errors,
        "preview": preview,
        "pairs": pairs,
        "pages": sum(pair.pages for _, pair in pairs),
        "workload": addition.workload(),
        "names": names,
        "pairing": pairing_table(pairing, names, range(len(names) - 1, len(names))),
        "form": form,
        "correction": correction,
        "locked": outputs.is_shared(addition.output.upload, comparison),
    }
    return render(request, "comparisons/addition.html", shown)
