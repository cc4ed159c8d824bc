"""Rendering the evaluator's pages. Their style and script are inline, which makes them usable in half the time."""

import hashlib
import re
from base64 import b64encode
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.csp import csp_override
from rcssmin import cssmin
from rjsmin import jsmin

from comparisons.texts import texts

_RESEARCHERS_SECTION = re.compile(r"^/\* Researchers only.*?(?=^/\*|\Z)", re.MULTILINE | re.DOTALL)


def _joined(*names: str) -> str:
    return "".join((settings.ASSETS_DIR / "static" / name).read_text("utf-8") for name in names)


def _allowing(text: str) -> list[str]:
    return ["'self'", f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"]


_SCRIPTS = ("records", "outbox", "drawing", "evidence", "syncing", "keys", "voting")
STYLE = SafeString(cssmin(_RESEARCHERS_SECTION.sub("", _joined("evalsite.css", "ballot.css"))))
SCRIPT = SafeString(jsmin(_joined(*(f"ballot/{name}.js" for name in _SCRIPTS))))
_SCRIPT_KEYS = {*re.findall(r"\bt\.(\w+)", SCRIPT), "paused", "closed", "gone", "restored", "full", "busy"}


def script_texts(language: str) -> dict[str, str]:
    """Pick those of the evaluator's texts that the script can show."""
    return {key: text for key, text in texts(language).items() if key in _SCRIPT_KEYS}


@csp_override(settings.SECURE_CSP | {"style-src": _allowing(STYLE), "script-src": _allowing(SCRIPT)})
def evaluator_page(
    request: HttpRequest, name: str, language: str, status: int = 200, **context: Any
) -> HttpResponse:
    """Render an evaluator's page. It is given plain values, never the comparison, so it has no name to give away."""
    context |= {"language": language, "t": texts(language), "style": STYLE, "script": SCRIPT}
    response = render(request, f"comparisons/evaluator/{name}.html", context, status=status)
    # Isolating the tab starts a second browser process, about 20 ms. Whatever opened the link already knows it.
    response["Cross-Origin-Opener-Policy"] = "unsafe-none"
    return response
