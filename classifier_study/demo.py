"""The demo's study."""

from django.contrib.auth.models import User

from classifier_study import samples
from classifier_study.method.settings import Settings
from classifier_study.services import drafts, runs


def create_demo(owner: User) -> None:
    """Create a small made-up study, and queue it for the worker."""
    documents, judgments = map(samples.sample_path, ("documents", "judgments"))
    study = drafts.create(owner, [documents], [judgments], name="Office mail, three reviewers (made up)")
    drafts.set_up(study, Settings(samples.AUTHORITY))
    runs.start(study)
