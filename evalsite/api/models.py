from django.contrib.auth.models import User
from django.db import models
from knox.models import AuthToken


class Token(AuthToken):  # type: ignore[misc]
    """An API token. Only its hash and its first characters are stored."""

    name: models.CharField[str, str] = models.CharField(
        max_length=100, help_text="What it is for, so that you know which to revoke."
    )

    class Meta:
        ordering = ["-created"]


def issue_token(user: User, name: str) -> str:
    """Make a token that lasts until it is revoked. This is the only time that it is known in full."""
    return str(Token.objects.create(user, expiry=None, name=name)[1])
