"""Authenticating API requests. Only a token counts, never a session, so no other site can forge one."""

from typing import Any

from knox.auth import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed


class BearerToken(TokenAuthentication):  # type: ignore[misc]
    def authenticate_credentials(self, token: bytes) -> Any:
        # knox would fail on bytes that are not text.
        if not token.isalnum():
            raise AuthenticationFailed
        return super().authenticate_credentials(token)
