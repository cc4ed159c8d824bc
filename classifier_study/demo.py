"""The demo's study."""

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from classifier_study import samples
from classifier_study.method.settings import Settings
from classifier_study.services import drafts, runs
from evalsite.core.writing.tables import write_table


def create_demo(owner: User) -> None:
    """Create a small made-up study, and queue it for the worker."""
    documents, judgments = (
        SimpleUploadedFile(f"made-up-{name}.csv", b"".join(write_table(table, "csv")))
        for name, table in samples.sample_tables().items()
    )
    study = drafts.create(owner, [documents], [judgments], name="Office mail, three reviewers (made up)")
    drafts.set_up(study, Settings(samples.AUTHORITY))
    runs.start(study)
