"""Changing how an evaluation is run."""

from typing import Any

from django.core.exceptions import ValidationError

from comparisons.models import Comparison
from evalsite.core.errors import InputError
from evalsite.workspace.models import new_token

MAX_QUESTIONS = 10


def configure(comparison: Comparison, **settings: Any) -> None:
    """Change any of `Comparison.SETTINGS`."""
    for name, value in settings.items():
        setattr(comparison, name, value)
    try:
        comparison.clean_fields(exclude=[f.name for f in Comparison._meta.fields if f.name not in settings])
    except ValidationError as error:
        raise InputError(
            " ".join(f"{name}: {text[0]}" for name, text in error.message_dict.items())
        ) from error
    if len(comparison.question_list) > MAX_QUESTIONS:
        raise InputError(f"Ask at most {MAX_QUESTIONS} background questions.")
    comparison.save(update_fields=list(settings))


def set_open_link(comparison: Comparison, *, enabled: bool) -> None:
    """Make or revoke the open link. Those who have started keep their own links."""
    comparison.open_token = (comparison.open_token or new_token()) if enabled else ""
    comparison.save(update_fields=["open_token"])
