"""A small lab in which everything that could leak has a name that can be searched for."""

import re
import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client

from classifier_study.models import Study
from classifier_study.services import drafts as study_drafts
from comparisons.models import Comparison, Evaluator
from comparisons.services import evaluators, running
from comparisons.services.judging import judges
from comparisons.services.participants import Participant
from evalsite.accounts import services as accounts
from evalsite.api.models import issue_token
from evalsite.workspace import sharing
from tests.classifier_study import studies
from tests.classifier_study.made_up import QUICK, office_mail
from tests.comparisons import voting
from tests.conftest import PASSWORD

ACCOUNTS = ("researcher", "colleague", "owner", "admin")
WRITE = re.compile(r"\s*(WITH \w+ AS \()?(INSERT|UPDATE|DELETE|REPLACE)\b", re.IGNORECASE)
SYSTEMS = ("Zorblax", "Quuxinator")


@dataclass
class World:
    users: dict[str, User]
    tokens: dict[str, str]
    sessions: dict[str, str]
    comparison: Comparison
    draft: Comparison
    study: Study
    draft_study: Study
    running_study: Study
    others_comparison: Comparison
    evaluator: Evaluator
    """The one whose link the evaluator's routes are walked with."""
    rival: Evaluator
    revoked: Evaluator
    invitation: str
    kept_files: Path

    @contextmanager
    def undone(self):
        """Whatever happens inside leaves the world as it was. Gives the statements that wrote to the database."""
        writes = []

        def note(execute, sql, *rest):
            if WRITE.match(sql):
                writes.append(sql)
            return execute(sql, *rest)

        with transaction.atomic(), connection.execute_wrapper(note):
            yield writes
            transaction.set_rollback(True)
        if any("workspace_job" in sql for sql in writes):
            # Only jobs replace files before a commit.
            shutil.copytree(self.kept_files, settings.FILES_DIR, dirs_exist_ok=True)


def _session(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client.cookies[settings.SESSION_COOKIE_NAME].value


def _votes(comparison):
    running.configure(
        comparison, questions="Employer\nExpertise | linguist | other", completion_code="CODE-FOR-PAYMENT"
    )
    running.set_open_link(comparison, enabled=True)
    evaluator = voting.started(comparison, {"Expertise": "other"}, label="Private Label")
    answers = {"Employer": "Private Employer", "Expertise": "linguist"}
    rival = evaluators.join(comparison, "visit", Participant("private-participant"), answers)
    revoked = voting.started(comparison)
    voting.vote(evaluator, "apple", {"plum": 1})
    voting.vote(rival, "apple", {"plum": 2, "laptop": -1}, comment="Private comment")
    voting.vote(rival, "oak", {"cask": 1})
    judges.store_page(judges.begin_run(comparison, "model", "made-up"), 1, [1, -1, 0, 0])
    voting.vote(revoked, "oak", {"cask": 1})
    evaluators.exclude(revoked, "Private reason")
    evaluators.set_revoked(revoked, revoked=True)
    return {"evaluator": evaluator, "rival": rival, "revoked": revoked}


def _build(kept_files):
    users = {name: accounts.create(name, admin=name == "admin", password=PASSWORD) for name in ACCOUNTS}
    owner = users["owner"]
    mail, labels = office_mail(*studies.TOPICS)
    content = {
        "documents": {doc_id: f"Privatetext. {text}" for doc_id, text in mail.items()},
        "judgments": [[cell.replace("contractor", "Privateassessor") for cell in row] for row in labels],
    }
    works = {
        "comparison": voting.opened(owner=owner, names=SYSTEMS),
        "draft": voting.draft(owner=owner, names=SYSTEMS),
        "study": studies.finished(owner, **content),
        "draft_study": studies.draft(owner, **content),
        "running_study": studies.started(owner, **content),
    }
    study_drafts.set_up(works["draft_study"], QUICK)
    for work in works.values():
        sharing.share(work, "colleague")
        sharing.publish(work, public=True)
    others_comparison = voting.opened(owner=users["researcher"])
    shutil.copytree(settings.FILES_DIR, kept_files)
    return World(
        users=users,
        tokens={name: issue_token(user, f"Script of {name}") for name, user in users.items()},
        sessions={name: _session(user) for name, user in users.items()},
        others_comparison=others_comparison,
        invitation=accounts.welcome_path(accounts.create("invited-person")).split("/")[-2],
        kept_files=kept_files,
        **works,
        **_votes(works["comparison"]),
    )


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker, tmp_path_factory):
    """Built once for a module, in a transaction that is rolled back. Its tests need the `django_db` mark."""
    folder = tmp_path_factory.mktemp("world")
    with pytest.MonkeyPatch.context() as patch, django_db_blocker.unblock(), transaction.atomic():
        patch.setattr(settings, "FILES_DIR", folder / "files")
        yield _build(folder / "kept")
        transaction.set_rollback(True)
