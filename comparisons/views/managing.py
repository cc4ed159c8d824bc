"""Running a comparison: its links, its evaluators and its settings."""

from collections.abc import Callable
from functools import partial
from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from comparisons.forms.managing import ExclusionForm, InviteForm, SettingsForm
from comparisons.models import Comparison
from comparisons.services import closing, deleting, drafts, evaluators, outputs, roster, running
from evalsite.core.errors import InputError
from evalsite.core.writing.tables import Table
from evalsite.workspace import access, links
from evalsite.workspace.downloads import table_attachment
from evalsite.workspace.forms import errors_on

EVALUATORS_A_PAGE = 50


def evaluator_list(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = access.managed(request, Comparison, pk)
    if comparison.is_draft:
        return redirect("comparisons:setup", pk)
    action = request.POST.get("action", "")
    actions: dict[str, Callable[[], None]] = {
        "pause": partial(closing.set_state, comparison, Comparison.State.PAUSED),
        "close": partial(closing.set_state, comparison, Comparison.State.CLOSED),
        "reopen": partial(closing.set_state, comparison, Comparison.State.OPEN),
        "open-link": partial(running.set_open_link, comparison, enabled=True),
        "revoke-link": partial(running.set_open_link, comparison, enabled=False),
    }
    if action in actions:
        actions[action]()
        return redirect("comparisons:evaluators", pk)
    form = InviteForm(request.POST if action == "invite" else None, initial={"count": 1})
    if form.is_valid():
        with errors_on(form):
            evaluators.invite(comparison, **form.cleaned_data)
            return redirect("comparisons:evaluators", pk)
    page = Paginator(comparison.evaluators.all(), EVALUATORS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "comparison": comparison,
        "tab": "evaluators",
        "form": form,
        "page": page,
        "everyone_finished": comparison.state != Comparison.State.CLOSED
        and roster.everyone_finished(comparison),
        "reopening_warning": closing.reopening_warning(comparison),
        "standings": roster.standings(page),
        "all_links": "\n".join(f"{label}\t{url}".strip() for _, label, url in _links(request, comparison)),
    }
    return render(request, "comparisons/evaluators.html", context)


def _links(request: HttpRequest, comparison: Comparison) -> list[tuple[str, str, str]]:
    personal = comparison.evaluators.filter(revoked=False, through_open_link=False)
    return [(str(each), each.label, links.full_url(each.path, request)) for each in personal]


def link_table(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    comparison = access.managed(request, Comparison, pk)
    table = Table("links", ["evaluator", "label", "link"], _links(request, comparison))
    return table_attachment(table, comparison.name, "csv")


def evaluator(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    comparison = access.managed(request, Comparison, pk)
    found = get_object_or_404(comparison.evaluators, number=number)
    action = request.POST.get("action", "")
    form = ExclusionForm(request.POST if action == "exclude" else None)
    actions: dict[str, tuple[Callable[[], None], str]] = {
        "include": (partial(evaluators.include, found), "counts again"),
        "revoke": (partial(evaluators.set_revoked, found, revoked=True), "can no longer use their link"),
        "restore": (partial(evaluators.set_revoked, found, revoked=False), "can use their link again"),
        "erase": (partial(evaluators.erase, found), "has been erased"),
    }
    if form.is_valid():
        actions["exclude"] = (partial(evaluators.exclude, found, form.cleaned_data["reason"]), "is excluded")
    if action in actions:
        do, outcome = actions[action]
        do()
        messages.success(request, f"{found} {outcome}.")
        return redirect("comparisons:evaluators", pk)
    context = {"comparison": comparison, "tab": "evaluators", "form": form, "evaluator": found}
    context |= {"standing": roster.standings([found])[0], "answers": found.answers.items()}
    return render(request, "comparisons/evaluator.html", context)


def settings(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = access.managed(request, Comparison, pk)
    action = request.POST.get("action")
    if action == "duplicate":
        try:
            return redirect("comparisons:setup", drafts.duplicate(comparison, cast(User, request.user)).pk)
        except InputError as error:
            messages.warning(request, str(error))
            return redirect("comparisons:settings", pk)
    if action == "delete":
        deleting.delete(comparison)
        messages.success(request, f"“{comparison.name}” has been deleted.")
        return redirect("dashboard")
    form = SettingsForm(request.POST if request.method == "POST" else None, comparison)
    if form.is_valid():
        with errors_on(form), transaction.atomic():
            running.configure(comparison, **{name: form.cleaned_data[name] for name in Comparison.SETTINGS})
            for field, system in form.systems.items():
                outputs.rename(system, form.cleaned_data[field])
            messages.success(request, "The settings are saved.")
            return redirect("comparisons:settings", pk)
    return render(
        request, "comparisons/settings.html", {"comparison": comparison, "tab": "settings", "form": form}
    )
