"""Turning environment variables into settings, or into a message that says how to mend them."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from evalsite.core.private_files import make_secret


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _address(name: str, schemes: tuple[str, ...], example: str) -> SplitResult:
    """Parse a variable as a URL. The refusal never repeats the value, which may hold a password."""
    try:
        address = urlsplit(_variable(name))
        if not _variable(name) or (address.scheme in schemes and address.port != 0):
            return address
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} should look like {example}")


def public_url() -> SplitResult:
    """Return EVALSITE_URL as a browser writes it, since Origin headers are compared with it letter by letter."""
    example = "https://eval.example.org or http://my-computer:8000/evalsite"
    url = _address("EVALSITE_URL", ("http", "https"), example)
    if not url.scheme:
        return url
    host = re.fullmatch(r"([\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:\d+)?", url.netloc.lower())
    if host and not url.query and not url.fragment and re.fullmatch(r"(/[\w.~-]+)*/?", url.path, re.ASCII):
        port = "" if url.port in (None, {"http": 80, "https": 443}[url.scheme]) else f":{url.port}"
        with suppress(UnicodeError):
            return url._replace(netloc=host[1].encode("idna").decode() + port, path=url.path.rstrip("/"))
    raise ImproperlyConfigured(f"EVALSITE_URL should look like {example}")


def redis_url() -> str:
    """Return the broker's address. With TLS it asks for the checks that kombu would leave out."""
    url = _address("REDIS_URL", ("redis", "rediss"), "redis://:PASSWORD@HOST:6379/0")
    if url.scheme != "rediss":
        return _variable("REDIS_URL")
    checks = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    options = checks | dict(parse_qsl(url.query))
    if options["ssl_cert_reqs"].lower() in ("none", "cert_none"):
        options["ssl_check_hostname"] = "false"
    return url._replace(query=urlencode(options)).geturl()


def postgresql() -> dict[str, Any] | None:
    """Return the database's settings from DATABASE_URL, or None if that is not set."""
    example = "postgresql://USER:PASSWORD@HOST:5432/NAME. Leave it unset for SQLite"
    if not _address("DATABASE_URL", ("postgres", "postgresql"), example).scheme:
        return None
    database: dict[str, Any] = environ.Env.db_url_config(_variable("DATABASE_URL"))
    if not database.get("NAME"):
        raise ImproperlyConfigured(f"DATABASE_URL should look like {example}")
    # Without these, a server that has vanished holds a request for many minutes.
    timeouts = {"connect_timeout": 5, "tcp_user_timeout": 30_000, "keepalives_idle": 30}
    options = timeouts | database.get("OPTIONS", {})
    return database | {"ENGINE": "evalsite.workspace.database.postgresql", "OPTIONS": options}


def data_folder(*, demo: bool) -> Path:
    """Make the folder, its file store and its secret key, for their owner's eyes only."""
    folder = Path(_variable("EVALSITE_DATA_DIR") or platformdirs.user_data_dir("evalsite")).expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A folder that holds other things keeps its mode. What we put in it is private all the same.
        if not any(folder.iterdir()):
            with suppress(PermissionError):
                folder.chmod(0o700)
        folder = folder.resolve() / ("demo" if demo else "")
        for each in (folder, folder / "files"):
            each.mkdir(mode=0o700, exist_ok=True)
        make_secret(folder / "secret-key")
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be used: {error.strerror}. Choose another with EVALSITE_DATA_DIR"
        ) from error
    return folder
