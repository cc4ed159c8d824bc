"""The admins' pages, on which they add, admit and disable people."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from comparisons.models import Comparison
from evalsite.accounts import forms, newcomers, services, shown_once
from evalsite.core.errors import InputError
from evalsite.core.wording import counted, listed
from evalsite.workspace.forms import errors_on
from evalsite.workspace.models import Work

View = Callable[..., HttpResponse]

CHANGES: dict[str, tuple[Callable[[User], None], str]] = {
    "disable": (partial(services.change, active=False), "{} can no longer sign in. Their work is kept."),
    "enable": (partial(services.change, active=True), "{} can sign in again."),
    "promote": (partial(services.change, admin=True), "{} is now an admin."),
    "demote": (partial(services.change, admin=False), "{} is no longer an admin."),
    "disconnect": (newcomers.disconnect, "{} is signed out, and no longer has single sign-on."),
}


def for_admins(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not request.user.is_superuser:
            raise PermissionDenied("Only an admin can manage accounts.")
        return view(request, **arguments)

    return never_cache(guarded)


@for_admins
def people(request: HttpRequest) -> HttpResponse:
    form = forms.PersonForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            person = services.create(**form.cleaned_data)
            if not person.has_usable_password():
                return _new_link(request, person)
            messages.success(request, f"{person.username} can now sign in.")
            return redirect("accounts:people")
    everyone = User.objects.annotate(works=Count("own_work")).order_by("-is_active", Lower("username"))
    reachable = _still_reachable()
    rows = [(person, reachable[person.pk]) for person in everyone.prefetch_related("identities")]
    return render(
        request, "accounts/people.html", {"form": form, "people": rows, "newcomers": newcomers.waiting()}
    )


def _still_reachable() -> dict[int | None, list[tuple[Work, str]]]:
    """Give, for each disabled owner, the work that others can still reach, and how."""
    voting = set(Comparison.objects.filter(state=Comparison.State.OPEN).values_list("pk", flat=True))
    found: dict[int | None, list[tuple[Work, str]]] = defaultdict(list)
    for work in Work.objects.filter(owner__is_active=False).annotate(readers=Count("colleagues")):
        ways = {
            "open for voting": work.pk in voting,
            "published by a results link": work.public_token,
            f"shared with {counted(work.readers, 'colleague')}": work.readers,
        }
        if any(ways.values()):
            found[work.owner_id].append((work, listed([way for way, holds in ways.items() if holds])))
    return found


@for_admins
@require_POST
def person(request: HttpRequest, pk: int) -> HttpResponse:
    person, action = get_object_or_404(User, pk=pk), request.POST.get("action")
    if action == "link" and person.is_active:
        return _new_link(request, person)
    if action in CHANGES:
        change, outcome = CHANGES[action]
        try:
            change(person)
            messages.success(request, outcome.format(person.username))
        except InputError as error:
            messages.error(request, str(error))
    return redirect("accounts:people" if person != request.user or person.is_superuser else "dashboard")


def _new_link(request: HttpRequest, person: User) -> HttpResponse:
    return shown_once.redirect_with(
        request, reverse("accounts:link", args=[person.pk]), services.welcome_path(person)
    )


@for_admins
@require_safe
def link(request: HttpRequest, pk: int) -> HttpResponse:
    return shown_once.render_with_secret(
        request, "accounts/link.html", {"person": get_object_or_404(User, pk=pk)}
    )


@for_admins
@require_POST
def newcomer(request: HttpRequest, pk: int) -> HttpResponse:
    found, action = newcomers.waiting().filter(pk=pk).first(), request.POST.get("action")
    try:
        if found and action == "admit":
            user = newcomers.admit(found, request.POST.get("username", ""))
            messages.success(request, f"{found} is admitted, as {user.username}.")
        elif found and action == "dismiss":
            found.delete()
            messages.success(request, f"{found} is not admitted.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect("accounts:people")
