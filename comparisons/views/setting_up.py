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
from comparisons.forms.setting_up import RulesForm
from comparisons.forms.systems import FilesForm, KindForm, NewComparisonForm, SystemForm
from comparisons.method.output import Kind
from comparisons.method.pages.preview import PairPreview, Preview
from comparisons.method.pages.rules import MAX_SYSTEMS
from comparisons.models import Comparison, Output, System
from comparisons.readers import OUTPUT_ROLES, REPEATABLE_ROLES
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
            form = CorrectionForm(request.POST, output.upload, OUTPUT_ROLES, REPEATABLE_ROLES)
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
    pairing = preview.account.pairing if preview and comparison.kind == Kind.SKETCH else []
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
        "matrix": preview and len(systems) > 2 and pair_matrix(preview, names),
        "context": context.summary(comparison),
        "names": names,
        "pairing": pairing_table(pairing, names, range(1, len(names)) if draft else range(0)),
        "readings": _readings(comparison, systems, correction),
        "remarks": _remarks(systems, names),
        "form": RulesForm(None, comparison),
        "invite": InviteForm(initial={"count": rules.evaluators} if rules.evaluators else None),
        "system_form": SystemForm(user=cast(User, request.user), comparison=comparison) if draft else None,
        "kind_form": KindForm(initial={"kind": comparison.kind}),
        "strata_form": strata_form(),
    }
    return render(request, "comparisons/setup.html", shown | bound)


def pair_matrix(preview: Preview, names: tuple[str, ...]) -> list[tuple[str, str, list[PairPreview | None]]]:
    """Give each system's letter, its name and its pair with every system."""
    pairs = {frozenset([pair.a, pair.b]): pair for pair in preview.pairs}
    return [
        (
            System(position=row).letter,
            name,
            [pairs.get(frozenset([row, column])) for column in range(len(names))],
        )
        for row, name in enumerate(names)
    ]


def _readings(
    comparison: Comparison, systems: list[System], bound: CorrectionForm | None
) -> list[dict[str, Any]]:
    """Give each system's card. An upload that holds several is described on the first one's."""
    readings, seen = [], set()
    for system, name in zip(systems, comparison.system_names, strict=False):
        upload = system.output.upload
        reading: dict[str, Any] = {"system": system, "name": name, "output": system.output}
        reading["files_form"] = files_form(system)
        if upload not in seen:
            is_bound = bound is not None and bound.upload == upload
            reading["form"] = (
                bound if is_bound else CorrectionForm(None, upload, OUTPUT_ROLES, REPEATABLE_ROLES)
            )
            reading["locked"] = outputs.is_shared(upload, comparison)
        seen.add(upload)
        readings.append(reading)
    return readings


def _remarks(systems: list[System], names: tuple[str, ...]) -> list[tuple[str, str]]:
    """Give what the readers remarked on, each remark once with the systems that it is about."""
    about = defaultdict(list)
    for system, name in zip(systems, names, strict=False):
        upload = system.output.upload
        skipped = [f"Rows or files skipped: {upload.skipped_count:,}."] * bool(upload.skipped_count)
        about[" ".join([*skipped, *upload.report.notes])].append(name)
    return [(remark, listed(whose)) for remark, whose in about.items() if remark]


def files_form(system: System, *data: Any) -> FilesForm:
    return FilesForm(*data, label=f"Other files for {system.name}", prefix=f"system{system.pk}")


def strata_form(*data: Any) -> FilesForm:
    help_text = (
        "Headwords with a column “frequency”, “pos” or “stratum”. Frequencies make three bands, which a part of "
        "speech crosses. A random sample takes equally from each stratum, and results are given for each."
    )
    return FilesForm(*data, label="Table of strata", help_text=help_text, prefix="strata")


def skipped(request: HttpRequest, pk: int, output: int) -> StreamingHttpResponse:
    comparison = access.managed(request, Comparison, pk)
    found = get_object_or_404(
        Output, pk=output, pk__in=[each.pk for each in preparing.outputs_of(comparison)]
    )
    return table_attachment(uploads.skipped_rows(found.upload), found.name, "csv")
