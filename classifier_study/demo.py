"""The demo's study: made-up office mail, with made-up judgments of six topics by three assessors."""

from pathlib import Path

from django.contrib.auth.models import User
from django.contrib.staticfiles import finders

from classifier_study.method.settings import Settings
from classifier_study.services import drafts, runs


def create_demo(owner: User) -> None:
    """Create a small made-up study, and queue it for the worker."""
    documents, judgments = (
        Path(str(finders.find(f"samples/{role}.csv"))) for role in ("documents", "judgments")
    )
    study = drafts.create(owner, [documents], [judgments], name="Office mail, three reviewers (made up)")
    drafts.set_up(study, Settings("senior"))
    runs.start(study)
