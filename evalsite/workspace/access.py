"""Finding accounts and work on behalf of a request. What a user may not see does not exist for them.

Look-ups go by `id`: a subclass's `pk` is a relation, on which Django lets a huge number overflow SQLite.
Names are compared in Python, since SQLite knows the case of ASCII letters only.
"""

import unicodedata

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from evalsite.workspace.models import Work, WorkQuerySet


def find_user(username: str) -> User | None:
    """Find an account by its name, in any letter case."""
    wanted = _folded(username.strip())
    return next((user for user in User.objects.all() if user.username.casefold() == wanted), None)


def search[W: Work](request: HttpRequest, model: type[W], text: str) -> WorkQuerySet[W]:
    """Find the work that the user may read and that has `text` in its name, in any letter case."""
    works = WorkQuerySet[W](model).visible_to(request.user).select_related("owner")
    if not (wanted := _folded(text)):
        return works
    ids = [id for id, name in works.values_list("id", "name") if wanted in _folded(name)]
    return works.filter(id__in=ids)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def managed[W: Work](request: HttpRequest, model: type[W], pk: int) -> W:
    """Find work that the user may change, as its owner or an admin."""
    return get_object_or_404(WorkQuerySet(model).managed_by(request.user), id=pk)


def readable[W: Work](
    request: HttpRequest, model: type[W], pk: int | None = None, token: str | None = None
) -> W:
    """Find work that the user may read, or the work whose public results link has this token."""
    if pk is not None:
        return get_object_or_404(WorkQuerySet(model).visible_to(request.user), id=pk)
    if not token:
        raise Http404
    return get_object_or_404(model, public_token=token)
