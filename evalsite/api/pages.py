"""The API's pages: tokens, the docs and the schema behind them."""

from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from evalsite.accounts import shown_once
from evalsite.api.models import Token, issue_token


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Token
        fields = ["name"]


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    own = Token.objects.filter(user=user)
    if "revoke" in request.POST:
        for token in own:
            if token.token_key == request.POST["revoke"]:
                token.delete()
                messages.success(request, f"“{token.name}” is revoked.")
        return redirect("api:tokens")
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return shown_once.redirect_with(request, request.path, issue_token(user, form.cleaned_data["name"]))
    return shown_once.render_with_secret(request, "api/tokens.html", {"form": form, "tokens": own})


@login_not_required
@csrf_exempt
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


@login_not_required
@csrf_exempt
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    from evalsite.api.openapi import document  # Kept off the start-up path.

    return JsonResponse(document())


app_name = "api"
urlpatterns = [
    path("tokens/", tokens, name="tokens"),
    path("api/v1/docs/", docs, name="docs"),
    path("api/v1/schema/", schema, name="schema"),
]
