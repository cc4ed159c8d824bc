"""The two steps of OpenID Connect's code flow. Authlib checks the state, the nonce and the ID token."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.http import HttpRequest, HttpResponse
from joserfc.errors import JoseError
from requests import RequestException

from evalsite.accounts.provider import Provider
from evalsite.core.errors import InputError

TIMEOUT_SECONDS = 10
MESSAGES = {
    "access_denied": "Signing in was cancelled or refused there.",
    "mismatching_state": "That sign-in is too old, or was not started in this browser. Try again.",
}

logger = logging.getLogger(__name__)


def send_to_provider(provider: Provider, request: HttpRequest, way_back: str) -> HttpResponse:
    with _client(provider) as client:
        response: HttpResponse = client.authorize_redirect(request, way_back)
    return response


def claims(provider: Provider, request: HttpRequest) -> dict[str, Any]:
    """Give what the provider says of the person whom it has just sent back."""
    with _client(provider) as client:
        token = client.authorize_access_token(request)
        if not (signed := token.get("userinfo")):
            raise AuthlibBaseError("no_id_token")
        # An address and the word on it must come from one source, and many providers keep both out of the token.
        if "email" in signed or "userinfo_endpoint" not in client.server_metadata:
            return dict(signed)
        return {**client.userinfo(token=token), "iss": signed["iss"], "sub": signed["sub"]}


@contextmanager
def _client(provider: Provider) -> Iterator[Any]:
    """Give a client, and turn its failures into messages. Each is new, so it sees the provider's present keys."""
    try:
        yield OAuth().register(
            "provider",
            client_id=provider.client_id,
            client_secret=provider.client_secret,
            server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email profile",
                "code_challenge_method": "S256",
                "default_timeout": TIMEOUT_SECONDS,
            },
        )
    except RequestException as error:
        logger.warning("The single sign-on provider cannot be reached: %s", error)
        raise InputError(
            f"The sign-in service of {provider.name} cannot be reached. Try again shortly."
        ) from error
    except (AuthlibBaseError, JoseError) as error:
        if error.error not in MESSAGES:
            logger.warning("Single sign-on failed: %r", str(error)[:500])
        message = MESSAGES.get(
            error.error or "", "Single sign-on failed. The server's log tells the admin why."
        )
        raise InputError(message) from error
