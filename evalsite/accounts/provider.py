"""The OpenID Connect provider that the environment names. The settings read this, so it imports no model."""

import os
from dataclasses import dataclass, field
from importlib.util import find_spec
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

PREFIX = "EVALSITE_OIDC_"
REQUIRED = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str
    domains: frozenset[str]
    """Anyone with a verified address at one of these is admitted at once."""


def from_environment() -> Provider | None:
    """Give the provider, or None if single sign-on is not set up."""
    given = {name: os.environ.get(PREFIX + name, "").strip() for name in (*REQUIRED, "NAME", "DOMAINS")}
    if not any(given.values()):
        return None
    if missing := [PREFIX + name for name in REQUIRED if not given[name]]:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}")
    if not _is_safe(given["ISSUER"]):
        raise ImproperlyConfigured(f"{PREFIX}ISSUER should look like https://login.example.edu")
    if not (find_spec("authlib") and find_spec("requests")):
        raise ImproperlyConfigured("Single sign-on needs an extra: install evalsite[sso]")
    return Provider(
        issuer=given["ISSUER"].removesuffix("/.well-known/openid-configuration"),
        client_id=given["CLIENT_ID"],
        client_secret=given["CLIENT_SECRET"],
        name=given["NAME"] or "your institution",
        domains=frozenset(each.lstrip("@") for each in given["DOMAINS"].lower().replace(",", " ").split()),
    )


def _is_safe(issuer: str) -> bool:
    """Say whether the address is https or on this machine. Over plain http, the keys could be anyone's."""
    try:
        url = urlsplit(issuer)
    except ValueError:
        return False
    is_local = url.scheme == "http" and url.hostname in ("127.0.0.1", "::1", "localhost")
    return is_local or (url.scheme == "https" and bool(url.hostname))
