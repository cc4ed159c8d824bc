"""From upload to open voting."""

from typing import Any, cast

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from comparisons.forms.managing import InviteForm
from comparisons.forms.setting_up import KEEP_PARTNER, NewComparisonForm, RulesForm
from comparisons.method.output import Kind
from comparisons.models import Comparison, Output
from comparisons.readers import OUTPUT_ROLES
from comparisons.services import context, drafts, evaluators, opening, preparing
from evalsite.workspace import access, jobs, uploads
from evalsite.workspace.downloads import table_attachment
from evalsite.workspace.forms import CorrectionForm, errors_on

MAX_PARTNER_MENUS = 200


def new(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = NewComparisonForm(*((request.POST, request.FILES) if request.method == "POST" else ()), user=user)
    if form.is_valid():
        with errors_on(form):
            kind, name = Kind(form.cleaned_data["kind"]), form.cleaned_data["name"]
            comparison = drafts.create(user, kind, form.side("a"), form.side("b"), name=name)
            return redirect("comparisons:setup", comparison.pk)
    return render(request, "comparisons/new.html", {"form": form})


def setup(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = access.managed(request, Comparison, pk)
    correcting, to_open = request.POST.get("correct"), "open" in request.POST
    form = RulesForm(request.POST if request.method == "POST" and not correcting else None, comparison)
    invite = InviteForm(request.POST if to_open else None)
    corrections = [
        CorrectionForm(request.POST if correcting == str(each.upload_id) else None, each.upload, OUTPUT_ROLES)
        for each in comparison.outputs
    ]
    for output, correction in zip(comparison.outputs, corrections, strict=True):
        if correction.is_valid():
            with errors_on(correction):
                drafts.correct(comparison, output, correction.options())
                return redirect("comparisons:setup", pk)
    if form.is_valid():
        with errors_on(form):
            drafts.set_rules(comparison, form.rules())
            if not to_open:
                return redirect("comparisons:setup", pk)
            if invite.is_valid():
                with transaction.atomic():
                    opening.open_voting(comparison)
                    evaluators.invite(comparison, invite.cleaned_data["count"])
                return redirect("comparisons:evaluators", pk)
    shown = _setup_context(comparison, corrections) | {"form": form, "invite": invite}
    return render(request, "comparisons/setup.html", shown)


def _setup_context(comparison: Comparison, corrections: list[CorrectionForm]) -> dict[str, Any]:
    preview, status = comparison.preview, preparing.status(comparison)
    pairing = preview.account.pairing if preview and comparison.kind == Kind.SKETCH else []
    # With very many relations, the menus go to those that the names did not settle.
    doubtful_first = sorted((pair for pair in pairing if pair.a), key=lambda pair: pair.by == "name")
    return {
        "comparison": comparison,
        "tab": "setup",
        "draft": comparison.state == Comparison.State.DRAFT,
        "status": status,
        "worker_missing": status.working and not jobs.worker_running(),
        "preview": preview,
        "context": context.summary(comparison),
        "pairing": pairing,
        "with_menus": {pair.a for pair in doubtful_first[:MAX_PARTNER_MENUS]},
        "partners": [pair.b for pair in pairing if pair.b],
        "keep_partner": KEEP_PARTNER,
        "readable": all(output.upload.state == "read" for output in comparison.outputs),
        "readings": [
            {
                "output": output,
                "name": name,
                "form": form,
                "locked": not drafts.can_correct(comparison, output),
            }
            for output, name, form in zip(
                comparison.outputs, comparison.system_names, corrections, strict=True
            )
        ],
    }


def skipped(request: HttpRequest, pk: int, output: int) -> StreamingHttpResponse:
    comparison = access.managed(request, Comparison, pk)
    found = get_object_or_404(Output, pk=output, pk__in=comparison.systems.values("output"))
    return table_attachment(uploads.skipped_rows(found.upload), found.name, "csv")
