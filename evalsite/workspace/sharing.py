"""Letting others read a comparison or a study."""

from evalsite.core.errors import InputError
from evalsite.workspace.access import find_user
from evalsite.workspace.models import Work, new_token


def share(work: Work, username: str) -> None:
    colleague = find_user(username)
    if colleague is None or not colleague.is_active:
        raise InputError(f"Nobody here signs in as “{username}”. An admin can invite them.")
    if colleague.pk == work.owner_id:
        raise InputError(f"“{username}” owns this already.")
    work.colleagues.add(colleague)


def unshare(work: Work, username: str) -> None:
    colleague = find_user(username)
    if colleague is None or not work.colleagues.contains(colleague):
        raise InputError(f"This is not shared with “{username}”.")
    work.colleagues.remove(colleague)


def publish(work: Work, *, public: bool) -> None:
    """Make or revoke the read-only results link. A revoked link never works again."""
    work.public_token = (work.public_token or new_token()) if public else ""
    work.save(update_fields=["public_token"])
