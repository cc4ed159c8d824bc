"""Who gets in through single sign-on, and as which account."""

import re
from collections.abc import Collection, Mapping
from itertools import count
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from evalsite.accounts import services
from evalsite.accounts.models import Identity
from evalsite.core.errors import InputError
from evalsite.workspace.access import find_user


def waiting() -> QuerySet[Identity]:
    return Identity.objects.filter(user=None)


@transaction.atomic
def arrive(claims: Mapping[str, Any], domains: Collection[str]) -> Identity:
    """Record whom the provider has vouched for, and admit a newcomer whose verified domain is allowed."""
    details: dict[str, Any] = {name: _text(claims.get(name)) for name in ("name", "email")}
    details["email_verified"] = claims.get("email_verified") in (True, "true")
    identity, _ = Identity.objects.update_or_create(details, issuer=claims["iss"], subject=claims["sub"])
    _, at, domain = identity.email.rpartition("@")
    allowed = at and domain.isascii() and domain.lower() in domains
    if identity.user is None and identity.email_verified and allowed:
        identity.user = admit(identity)
    return identity


def _text(claim: object) -> str:
    """Give a claim as text, or "" if it cannot be stored as it is. A mended address could be someone else's."""
    return claim if isinstance(claim, str) and claim.isprintable() and len(claim) <= 254 else ""


@transaction.atomic
def admit(newcomer: Identity, username: str = "") -> User:
    """Let a newcomer in as a new researcher, or as the existing account with this name."""
    user = find_user(username) if username else services.create(_free_name(newcomer))
    if user is None:
        raise InputError(f"There is no account named “{username}”.")
    if not waiting().filter(pk=newcomer.pk).update(user=user):
        raise InputError(f"{newcomer} is no longer waiting.")
    return user


def _free_name(newcomer: Identity) -> str:
    wish = User.normalize_username(newcomer.email.partition("@")[0] or newcomer.name.lower())
    stem = re.sub(r"[^\w.+-]+", "-", wish).strip("-.")[:100] or "researcher"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not find_user(name))


@transaction.atomic
def disconnect(user: User) -> None:
    """Forget the account's single sign-on, and end all that was got through it. They come back as a newcomer."""
    Identity.objects.filter(user=user).delete()
    services.revoke_access(user)
