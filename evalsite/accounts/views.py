"""Getting in: by password, by link or through the provider."""

from typing import Any, cast

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from evalsite.accounts import forms, newcomers, services
from evalsite.core.errors import InputError
from evalsite.workspace.forms import errors_on
from evalsite.workspace.links import full_url


class SignIn(LoginView):
    form_class = forms.SignInForm
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, needs_admin=services.needs_admin(), provider=settings.OIDC)


def _sign_in_as(request: HttpRequest, user: User, onward: str = "") -> HttpResponse:
    auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
    return HttpResponseRedirect(onward or reverse("dashboard"))


def _spent_link(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/spent.html", status=404)


@login_not_required
@never_cache
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if not services.may_set_up(token):
        return _spent_link(request)
    form = forms.SetUpForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            data = form.cleaned_data
            return _sign_in_as(
                request, services.create(data["username"], admin=True, password=data["password"])
            )
    return render(request, "accounts/set_up.html", {"form": form})


@login_not_required
@never_cache
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    if not (person := services.welcome_user(token)):
        return _spent_link(request)
    form = forms.PasswordForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            services.set_password(person, form.cleaned_data["password"])
            return _sign_in_as(request, person)
    return render(request, "accounts/welcome.html", {"form": form, "person": person})


@login_not_required
@never_cache
def demo(request: HttpRequest, token: str) -> HttpResponse:
    """Sign in to the demo. Opening the link does not use it up, so a preview of it does no harm."""
    user = services.demo_user(token)
    return _sign_in_as(request, user) if user else _spent_link(request)


@login_not_required
@never_cache
@require_GET
def to_provider(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC:
        raise Http404
    from evalsite.accounts import openid  # It needs the optional extra.

    onward = request.GET.get("next", "")
    request.session.clear_expired()
    request.session["onward"] = onward if url_has_allowed_host_and_scheme(onward, None) else ""
    try:
        return openid.send_to_provider(
            settings.OIDC, request, full_url(reverse("accounts:from-provider"), request)
        )
    except InputError as error:
        return _back_to_sign_in(request, str(error))


@login_not_required
@never_cache
@require_GET
def from_provider(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC:
        raise Http404
    from evalsite.accounts import openid  # It needs the optional extra.

    try:
        user = newcomers.arrive(openid.claims(settings.OIDC, request), settings.OIDC.domains).user
    except InputError as error:
        return _back_to_sign_in(request, str(error))
    if user is None:
        auth.logout(request)
        return redirect("accounts:waiting")
    if not user.is_active:
        return _back_to_sign_in(request, "Your account here is disabled. An admin can enable it.")
    return _sign_in_as(request, user, request.session.pop("onward", ""))


def _back_to_sign_in(request: HttpRequest, problem: str) -> HttpResponse:
    messages.error(request, problem)
    return redirect(reverse("accounts:login", query={"next": request.session.get("onward", "")}))


@login_not_required
def waiting(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC:
        raise Http404
    return render(request, "accounts/waiting.html")


@never_cache
def password(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = forms.ChangePasswordForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            # Through `authenticate`, so that guessing here is throttled too.
            if not auth.authenticate(request, username=user.username, password=form.cleaned_data["present"]):
                raise InputError("That is not your present password.")
            services.set_password(user, form.cleaned_data["password"])
            auth.update_session_auth_hash(request, user)
            messages.success(request, "Your password is changed, and your other browsers are signed out.")
            return redirect("dashboard")
    return render(request, "accounts/password.html", {"form": form})
