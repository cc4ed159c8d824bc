"""Addresses to hand to other people."""

from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from django.conf import settings
from django.http import HttpRequest


def address_file() -> Path:
    """Return the file in which `serve` notes its address, so that other commands can print links to it."""
    return settings.DATA_DIR / "address"


def full_url(path: str, request: HttpRequest | None = None) -> str:
    """Give a path's address at EVALSITE_URL, or else where the request came to or the server last listened."""
    if settings.PUBLIC_URL:
        return urljoin(settings.PUBLIC_URL, path)
    if request:
        return request.build_absolute_uri(path)
    return urljoin(address_file().read_text() if address_file().exists() else "http://127.0.0.1:8000", path)


def is_local(url: str) -> bool:
    """Say whether a link works only on the machine that serves it."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
