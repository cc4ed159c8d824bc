"""Carrying a new secret over a redirect, so that reloading the page that shows it makes no second one.

It travels in a short-lived cookie, since the server must not store it.
"""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

COOKIE = "evalsite-shown-once"
SECONDS = 60


def redirect_with(request: HttpRequest, path: str, secret: str) -> HttpResponse:
    response = redirect(path)
    response.set_signed_cookie(
        COOKIE,
        secret,
        f"{request.user.pk} {path}",
        max_age=SECONDS,
        path=path,
        secure=request.is_secure(),
        httponly=True,
        samesite="Strict",
    )
    return response


def render_with_secret(request: HttpRequest, template: str, context: dict[str, object]) -> HttpResponse:
    """Render a page with `secret`, which is empty unless the request follows `redirect_with`."""
    secret = request.get_signed_cookie(COOKIE, "", f"{request.user.pk} {request.path}", SECONDS)
    response = render(request, template, context | {"secret": secret})
    if secret:
        response.delete_cookie(COOKIE, request.path)
    return response
