"""Making a request look as it did at EVALSITE_URL, whatever a proxy or a tunnel has done to it since.

No X-Forwarded header is trusted or needed.
"""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.urls import is_valid_path

# How a proxy calls us: an IP address, a name without a dot, or one that ends as only private names do.
# A stranger's DNS can point none of them here.
_PRIVATE_NAME = r"[\w.-]+\.(internal|local|localhost|localdomain|home\.arpa|lan|svc|consul)\.?"
_INNER_HOST = re.compile(rf"([\d.]+|\[[\da-f:]+\]|[\w-]+|{_PRIVATE_NAME})(:\d+)?", re.IGNORECASE)


def at_public_url(application: WSGIApplication, url: str) -> WSGIApplication:
    """Wrap the application, so that it sees the public host, scheme and path of each request."""
    public = urlsplit(url)

    def handle(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        host = environ.get("HTTP_HOST", "localhost")
        if _INNER_HOST.fullmatch(host):
            environ["HTTP_HOST"] = public.netloc
            if environ.get("HTTP_ORIGIN") == f"http://{host}":
                environ["HTTP_ORIGIN"] = f"{public.scheme}://{public.netloc}"
        environ["wsgi.url_scheme"] = public.scheme
        environ["PATH_INFO"] = _without_prefix(environ["PATH_INFO"], public.path)
        return application(environ, start_response)

    return handle


def _without_prefix(path: str, prefix: str) -> str:
    if not prefix or not f"{path}/".startswith(f"{prefix}/"):
        return path
    rest = path.removeprefix(prefix) or "/"
    # Under the prefix /studies, a proxy that strips it still sends /studies/7/.
    return path if not is_valid_path(rest) and is_valid_path(path) else rest
