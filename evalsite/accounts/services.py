"""Accounts, and the links that let someone in. No mail is sent: whoever makes a link passes it on."""

from contextlib import suppress

from axes.utils import reset as forget_failures
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from knox.models import AuthToken

from evalsite.accounts.models import LinkSalt
from evalsite.core.errors import InputError
from evalsite.workspace.access import find_user
from evalsite.workspace.models import new_token
from evalsite.workspace.store import write_file

DEMO_USER = "demo"


@transaction.atomic
def create(username: str, *, admin: bool = False, password: str = "") -> User:
    """Make an account. With no password, it needs a `welcome_path` or single sign-on."""
    if taken := find_user(username):
        raise InputError(f"There is an account named “{taken.username}” already.")
    user = User(username=User.normalize_username(username), is_superuser=admin)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise InputError(
            "A user name has up to 150 letters, digits and @ . + - _, with no spaces."
        ) from error
    user.save()
    if password:
        set_password(user, password)
    return user


def set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from error
    user.set_password(password)
    user.save(update_fields=["password"])
    forget_failures(username=user.username)


@transaction.atomic
def change(user: User, *, active: bool | None = None, admin: bool | None = None) -> None:
    """Disable or enable an account, or change whether it is an admin's. Its work stays as it is."""
    admins = list(User.objects.select_for_update().filter(is_superuser=True, is_active=True))
    if False in (active, admin) and admins == [user]:
        raise InputError(f"{user.username} is the only admin. Make someone else an admin first.")
    if active not in (None, user.is_active):
        # On enabling too, for what was made while the account was being disabled, or by an older version.
        revoke_access(user)
    user.is_active = user.is_active if active is None else active
    user.is_superuser = user.is_superuser if admin is None else admin
    user.save(update_fields=["is_active", "is_superuser"])


def revoke_access(user: User) -> None:
    """End the account's sessions, API tokens and password link, for good."""
    sessions = Session.objects.filter(expire_date__gt=timezone.now())
    own = [each.pk for each in sessions if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=own).delete()
    AuthToken.objects.filter(user=user).delete()
    _cancel_link(user)


def _cancel_link(user: User) -> None:
    LinkSalt.objects.update_or_create({"salt": new_token()}, user=user)


def _link_signer(user: User) -> PasswordResetTokenGenerator:
    signer = PasswordResetTokenGenerator()
    salt = LinkSalt.objects.filter(user=user).values_list("salt", flat=True).first()
    signer.secret = settings.SECRET_KEY + (salt or "")
    return signer


def welcome_path(user: User) -> str:
    """Make a link for choosing a password, and cancel the one before. It works once, for a week."""
    _cancel_link(user)
    return reverse("accounts:welcome", args=[f"{user.pk}-{_link_signer(user).make_token(user)}"])


def welcome_user(token: str) -> User | None:
    """Give the account whose password link has this token, if the link still works."""
    pk, _, proof = token.partition("-")
    with suppress(ValueError, User.DoesNotExist):
        user = User.objects.get(pk=int(pk), is_active=True)
        return user if _link_signer(user).check_token(user, proof) else None
    return None


def needs_admin() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def _set_up_token() -> str:
    return salted_hmac("set-up", "", algorithm="sha256").hexdigest()[:32]


def set_up_path() -> str:
    """Give the link for making the first admin. It stops working once there is one."""
    return reverse("accounts:set-up", args=[_set_up_token()])


def may_set_up(token: str) -> bool:
    return constant_time_compare(token, _set_up_token()) and needs_admin()


def new_demo_path() -> str:
    """Make a link that signs in to the demo, until its next start."""
    token = new_token()
    write_file(settings.DATA_DIR / "demo-token", token.encode())
    return reverse("accounts:demo", args=[token])


def demo_user(token: str) -> User | None:
    file = settings.DATA_DIR / "demo-token"
    if settings.DEMO and file.exists() and constant_time_compare(token, file.read_text()):
        return User.objects.filter(username=DEMO_USER, is_active=True).first()
    return None
