"""The Context tab."""

from typing import cast

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from comparisons.forms.context import ContextForm
from comparisons.models import Comparison
from comparisons.services import context
from comparisons.views.setting_up import posted
from evalsite.workspace import access, jobs
from evalsite.workspace.forms import errors_on


def choose(request: HttpRequest, pk: int) -> HttpResponse:
    comparison, user = access.managed(request, Comparison, pk), cast(User, request.user)
    summary = context.summary(comparison)
    form = ContextForm(*posted(request), user=user, comparison=comparison, summary=summary)
    if form.is_valid():
        with errors_on(form):
            context.change(comparison, user, **form.changes())
            return redirect("comparisons:context", pk)
    shown = {"comparison": comparison, "tab": "context", "form": form, "context": summary}
    shown["worker_missing"] = summary.working and not jobs.worker_running()
    return render(request, "comparisons/context.html", shown)
