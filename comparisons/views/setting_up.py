"""From upload to open voting."""

from collections import defaultdict
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from comparisons.forms.managing import InviteForm
from comparisons.forms.pairing import pairing_table
from comparisons.forms.setting_up import RulesForm, StrataForm
from comparisons.forms.systems import (
    KindForm,
    NewComparisonForm,
    SystemFilesForm,
    SystemForm,
    correction_form,
)
from comparisons.method.output import Kind
from comparisons.method.pages.preview import PairPreview, Preview
from comparisons.method.pages.rules import LETTERS, MAX_SYSTEMS
from comparisons.models import Comparison, Output, System
from comparisons.services import context, drafts, evaluators, mending, opening, outputs, preparing
from evalsite.core.wording import listed
from evalsite.workspace import access, jobs, uploads
from evalsite.workspace.downloads import table_attachment
from evalsite.workspace.forms import CorrectionForm, errors_on
from evalsite.workspace.models import Upload

LONG_SITTING = 45
"""Minutes."""


def posted(request: HttpRequest) -> tuple[Any, ...]:
    """Give what a form is bound to: the request's data and files, or nothing on a GET."""
    return (request.POST, request.FILES) if request.method == "POST" else ()


def new(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = NewComparisonForm(*posted(request), user=user)
    if form.is_valid():
        with errors_on(form):
            kind, name = Kind(form.cleaned_data["kind"]), form.cleaned_data["name"]
            comparison = drafts.create(user, kind, *form.given, name=name, keep_mendable=True)
            return redirect("comparisons:setup", comparison.pk)
    return render(request, "comparisons/new.html", {"form": form})


def setup(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = access.managed(request, Comparison, pk)
    if request.method != "POST":
        return setup_page(request, comparison)
    if "correct" in request.POST:
        return _correct(request, comparison)
    to_open = "open" in request.POST
    if to_open and not comparison.is_draft:  # A second click, or a second tab.
        return redirect("comparisons:evaluators", pk)
    form, invite = RulesForm(request.POST, comparison), InviteForm(request.POST)
    if form.is_valid():
        with errors_on(form):
            count = invite.cleaned_data["count"] if invite.is_valid() else None
            drafts.set_rules(comparison, form.rules(count))
            if not to_open:
                return redirect("comparisons:setup", pk)
            if count is not None:
                return _open(request, comparison, count)
    if to_open and Comparison.objects.filter(pk=pk).exclude(state=Comparison.State.DRAFT).exists():
        return redirect("comparisons:evaluators", pk)
    return setup_page(request, comparison, form=form, invite=invite)


def _open(request: HttpRequest, comparison: Comparison, count: int) -> HttpResponse:
    if not comparison.pages_token:
        messages.warning(
            request, "Voting has not been opened, because the pages were not ready. Check them first."
        )
        return redirect("comparisons:setup", comparison.pk)
    opening.open_voting(comparison)
    evaluators.invite(comparison, count)
    return redirect("comparisons:evaluators", comparison.pk)


def _correct(request: HttpRequest, comparison: Comparison) -> HttpResponse:
    for output in comparison.outputs:
        if str(output.upload_id) == request.POST["correct"]:
            form = correction_form(request.POST, output.upload)
            if form.is_valid():
                with errors_on(form):
                    mending.correct(comparison, output, form.options())
                    break
            return setup_page(request, comparison, correction=form)
    return redirect("comparisons:setup", comparison.pk)


def setup_page(
    request: HttpRequest,
    comparison: Comparison,
    correction: CorrectionForm | None = None,
    **bound: forms.Form,
) -> HttpResponse:
    """Render the set-up, with any forms that were posted with errors."""
    status, preview = preparing.status(comparison), comparison.preview
    draft, rules = comparison.is_draft, comparison.rules
    systems = list(comparison.systems.select_related("output__upload"))
    names, workload = comparison.system_names, comparison.workload()
    pairing = comparison.pairing if comparison.kind == Kind.SKETCH else []
    shown = {
        "comparison": comparison,
        "tab": "setup",
        "draft": draft,
        "status": status if draft else None,
        "worker_missing": draft and status.working and not jobs.worker_running(),
        "readable": all(system.output.upload.state == Upload.State.READ for system in systems),
        "ready": bool(comparison.pages_token) and not ("form" in bound and bound["form"].errors),
        "has_room": len(systems) < MAX_SYSTEMS,
        "preview": preview,
        "workload": workload,
        "long_sitting": draft and workload and workload.minutes > LONG_SITTING,
        "by_system": preview
        and list(zip(systems, names, preview.systems, preview.account.only, strict=False)),
        "matrix": preview and len(systems) > 2 and _pair_matrix(preview, names),
        "context": context.summary(comparison),
        "names": names,
        "pairing": pairing_table(pairing, names, range(1, len(names)) if draft else range(0)),
        "cards": _cards(comparison, systems, correction),
        "remarks": _remarks(systems, names),
        "form": RulesForm(None, comparison),
        "invite": InviteForm(initial={"count": rules.evaluators} if rules.evaluators else None),
        "system_form": SystemForm(user=cast(User, request.user), comparison=comparison) if draft else None,
        "kind_form": KindForm(initial={"kind": comparison.kind}),
        "strata_form": StrataForm(),
    }
    return render(request, "comparisons/setup.html", shown | bound)


def _pair_matrix(preview: Preview, names: tuple[str, ...]) -> list[tuple[str, str, list[PairPreview | None]]]:
    """Give each system's letter, its name and its pair with every system."""
    pairs = {frozenset([pair.a, pair.b]): pair for pair in preview.pairs}
    return [
        (LETTERS[row], name, [pairs.get(frozenset([row, column])) for column in range(len(names))])
        for row, name in enumerate(names)
    ]


def _cards(
    comparison: Comparison, systems: list[System], bound: CorrectionForm | None
) -> list[dict[str, Any]]:
    """Give each system's card. An upload that holds several is described on the first one's."""
    cards, seen = [], set()
    for system, name in zip(systems, comparison.system_names, strict=False):
        upload = system.output.upload
        card = {
            "system": system,
            "name": name,
            "output": system.output,
            "files_form": SystemFilesForm(system=system),
        }
        if upload not in seen:
            card["form"] = bound if bound and bound.upload == upload else correction_form(None, upload)
            card["locked"] = outputs.is_shared(upload, comparison)
        seen.add(upload)
        cards.append(card)
    return cards


def _remarks(systems: list[System], names: tuple[str, ...]) -> list[tuple[str, str]]:
    """Give what the readers remarked on, each remark once with the systems that it is about."""
    about = defaultdict(list)
    for system, name in zip(systems, names, strict=False):
        upload = system.output.upload
        skipped = [f"Rows or files skipped: {upload.skipped_count:,}."] * bool(upload.skipped_count)
        about[" ".join([*skipped, *upload.report.notes])].append(name)
    return [(remark, listed(whose)) for remark, whose in about.items() if remark]


def skipped(request: HttpRequest, pk: int, output: int) -> StreamingHttpResponse:
    comparison = access.managed(request, Comparison, pk)
    found = get_object_or_404(
        Output, pk=output, pk__in=[each.pk for each in preparing.outputs_of(comparison)]
    )
    return table_attachment(uploads.skipped_rows(found.upload), found.name, "csv")
