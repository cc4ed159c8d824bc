"""Running a study: a job builds the features, a job a topic trains, and a last job writes the report."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from django.db import transaction
from django.utils import timezone

from classifier_study.method.design.plan_records import Plan
from classifier_study.method.settings import Settings
from classifier_study.models import Figure, Study, TopicRun
from classifier_study.services import datasets, drafts, outcomes
from classifier_study.services.status import TOPIC_TASK
from evalsite.core.errors import InputError
from evalsite.workspace import jobs
from evalsite.workspace.models import Job, new_token
from evalsite.workspace.store import remove_folder, write_file

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FEATURES_TASK = "classifier_study.features"
REPORT_TASK = "classifier_study.report"


def start(study: Study) -> None:
    with transaction.atomic():
        fresh = drafts.locked_for_change(study)
        _plan(fresh).require_topics()
        drafts.discard_run(fresh)
        fresh.state, fresh.started_at = Study.State.RUNNING, timezone.now()
        fresh.save(update_fields=["state", "started_at"])
        jobs.enqueue(fresh, FEATURES_TASK, stage=2)
        jobs.wake()
    study.refresh_from_db()


def cancel(study: Study) -> None:
    """Stop a running study. Its files and settings stay, ready for another start."""
    with transaction.atomic():
        # Jobs first, the order in which a finishing job takes its locks.
        list(study.jobs.select_for_update().values_list("pk"))
        running = Study.objects.filter(pk=study.pk, state=Study.State.RUNNING)
        if not running.update(state=Study.State.CANCELLED):
            raise InputError("The study is not running, so there is nothing to cancel.")
        drafts.discard_run(study)
    study.refresh_from_db()


def _plan(study: Study) -> Plan:
    if plan := study.plan:
        return plan
    raise InputError("Set the study up first: at the least, choose the authority.")


def _features_file(study: Study, token: str) -> Path:
    return study.folder / f"features-{token}" / "features.npz"


@lru_cache(maxsize=1)
def _features_in(path: Path) -> "csr_array":
    """Kept between a study's topics. No two builds share a path."""
    from classifier_study.method.storage import unpack_features

    with path.open("rb") as file:
        return unpack_features(file)


def run_features(job: Job) -> None:
    from classifier_study.method.storage import pack_features
    from classifier_study.method.study import study_features

    study = Study.objects.get(pk=job.work_id)
    plan, token = _plan(study), new_token()
    collection = datasets.load_collection(study.dataset)
    features = study_features(collection, datasets.all_texts(study.dataset), plan.settings)
    shared = {"features": token, "settings": msgspec.to_builtins(plan.settings)}
    topics = [{"topic": topic.name, "number": number, **shared} for number, topic in enumerate(plan.kept, 1)]
    # The largest go first, so that no worker is left alone with a long topic at the end.
    sizes = {topic.name: topic.documents for topic in plan.kept}
    topics.sort(key=lambda arguments: -sizes[arguments["topic"]])
    with datasets.provisional(_features_file(study, token).parent):
        write_file(_features_file(study, token), pack_features(features))
        with jobs.finishing(job):
            jobs.enqueue(study, TOPIC_TASK, topics, stage=3)
            jobs.enqueue(study, REPORT_TASK, stage=4)


def run_one_topic(job: Job) -> None:
    from classifier_study.method.experiments.topic_run import run_topic
    from classifier_study.method.storage import pack

    lean = Study.objects.select_related("dataset__documents").defer("stored_plan", "dataset__stored_contents")
    study = lean.get(pk=job.work_id)
    result, rankings = run_topic(
        datasets.load_collection(study.dataset),
        _features_in(_features_file(study, job.arguments["features"])),
        msgspec.convert(job.arguments["settings"], Settings),
        job.arguments["topic"],
        topics=study.topic_count,
    )
    run = TopicRun(
        study=study,
        number=job.arguments["number"],
        stored_result=msgspec.to_builtins(result),
        rankings=pack(rankings),
    )
    with jobs.finishing(job):
        run.save()


def run_report(job: Job) -> None:
    from classifier_study.method.report.building import build_report
    from classifier_study.method.report.outcome import Outcome

    study = Study.objects.get(pk=job.work_id)
    plan, results = _plan(study), outcomes.results(study)
    failures = study.jobs.filter(task=TOPIC_TASK, state=Job.State.FAILED)
    failed = {each.arguments["topic"]: each.error for each in failures}
    report = build_report(plan, results, {t.name: failed[t.name] for t in plan.kept if t.name in failed})
    outcome = Outcome(report, results, list)
    figures = [Figure(study=study, key=key, svg=outcome.figure(key, "svg")) for key in report.figures]
    study.state, study.finished_at = Study.State.FINISHED, timezone.now()
    study.stored_report, study.answer = msgspec.to_builtins(report), report.answer
    with jobs.finishing(job):
        Figure.objects.bulk_create(figures)
        study.save(update_fields=["state", "finished_at", "stored_report", "answer"])
        remove_folder(study.folder)
