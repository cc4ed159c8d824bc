"""Running a study: a job builds the features, a job a topic trains, another lists what to recheck,
and a last job writes the report.
"""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from django.db import transaction
from django.utils import timezone

from classifier_study.method.design.plan_records import Plan
from classifier_study.method.report.outcome import Outcome
from classifier_study.method.settings import Settings
from classifier_study.models import Figure, Study, TopicRun
from classifier_study.services import datasets, drafts, outcomes
from classifier_study.services.status import TOPIC_TASK
from evalsite.core.errors import InputError
from evalsite.workspace import jobs
from evalsite.workspace.models import Job, new_token
from evalsite.workspace.store import write_file

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from classifier_study.method.design.collection import Collection

FEATURES_TASK = "classifier_study.features"
RECHECK_TASK = "classifier_study.recheck"
REPORT_TASK = "classifier_study.report"


def start(study: Study) -> None:
    """Queue the study for the workers, or raise `InputError` if it cannot run as it is set up."""
    with transaction.atomic():
        fresh = drafts.locked_for_change(study)
        drafts.require_valid_choices(fresh)
        _require_plan(fresh).require_topics()
        drafts.discard_run(fresh)
        fresh.state, fresh.started_at = Study.State.RUNNING, timezone.now()
        fresh.save(update_fields=["state", "started_at"])
        jobs.enqueue(fresh, FEATURES_TASK, stage=jobs.Stage.PREPARE)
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


def _require_plan(study: Study) -> Plan:
    if plan := study.plan:
        return plan
    raise InputError("Set the study up first: at the least, choose the authority.")


def _features_file(study: Study, token: str) -> Path:
    return study.folder / f"features-{token}" / "features.npz"


def _vectors_file(study: Study, token: str) -> Path:
    return _features_file(study, token).with_name("vectors.npy")


@lru_cache(maxsize=1)
def _features_in(path: Path) -> csr_array:
    """Load the features once for all of a study's topics. No two builds share a path."""
    from classifier_study.method.storage import load_features

    return load_features(path)


def run_features(job: Job) -> None:
    """Build the features that all topics share, and queue the rest of the study."""
    from classifier_study.method.storage import pack_features, pack_vectors
    from classifier_study.method.study import study_features
    from classifier_study.services.vectors import load_rows

    study = Study.objects.get(pk=job.work_id)
    plan, token = _require_plan(study), new_token()
    collection = datasets.load_collection(study.dataset, plan.settings)
    features = study_features(collection, datasets.texts(study.dataset), plan.settings)
    shared = {"features": token, "settings": msgspec.to_builtins(plan.settings)}
    topics = [{"topic": topic.name, "number": number, **shared} for number, topic in enumerate(plan.kept, 1)]
    # The largest go first, so that no worker is left alone with a long topic at the end.
    sizes = {topic.name: topic.documents for topic in plan.kept}
    topics.sort(key=lambda arguments: -sizes[arguments["topic"]])
    with datasets.removed_on_failure(_features_file(study, token).parent):
        write_file(_features_file(study, token), pack_features(features))
        if study.vectors:
            rows = load_rows(study.vectors, collection, plan.settings)
            write_file(_vectors_file(study, token), pack_vectors(rows))
        with jobs.finishing(job):
            jobs.enqueue(study, RECHECK_TASK, [shared], stage=jobs.Stage.COMPUTE)
            jobs.enqueue(study, TOPIC_TASK, topics, stage=jobs.Stage.COMPUTE)
            jobs.enqueue(study, REPORT_TASK, stage=jobs.Stage.REPORT)


def _inputs(job: Job) -> tuple[Study, Collection, csr_array, Settings]:
    """Load what a job that trains needs."""
    lean = Study.objects.select_related("dataset__documents").defer("stored_plan", "dataset__stored_contents")
    study, settings = lean.get(pk=job.work_id), msgspec.convert(job.arguments["settings"], Settings)
    features = _features_in(_features_file(study, job.arguments["features"]))
    return study, datasets.load_collection(study.dataset, settings), features, settings


def run_recheck_list(job: Job) -> None:
    from classifier_study.method.experiments.recheck_list import find_doubts
    from classifier_study.method.storage import pack

    study, collection, features, settings = _inputs(job)
    packed = pack(find_doubts(collection, features, settings))
    with jobs.finishing(job):
        write_file(study.doubts_file, packed)


def run_one_topic(job: Job) -> None:
    from classifier_study.method.experiments.topic_run import run_topic
    from classifier_study.method.experiments.variant import choose_learner
    from classifier_study.method.storage import map_vectors, pack

    study, collection, features, settings = _inputs(job)
    rows = map_vectors(_vectors_file(study, job.arguments["features"])) if study.vectors_id else None
    topic, learner = job.arguments["topic"], choose_learner(settings, rows)
    result, rankings = run_topic(
        collection, features, settings, topic, topics=study.topic_count, learner=learner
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

    study = Study.objects.get(pk=job.work_id)
    plan, results = _require_plan(study), outcomes.results(study)
    failures = study.jobs.filter(task=TOPIC_TASK, state=Job.State.FAILED)
    errors = {each.arguments["topic"]: each.error for each in failures}
    failed = {topic.name: errors[topic.name] for topic in plan.kept if topic.name in errors}
    report = build_report(plan, results, failed, list_made=study.doubts_file.exists())
    figures = outcomes.draw_figures(study, Outcome(report, results, outcomes.loaders(study)))
    study.state, study.finished_at = Study.State.FINISHED, timezone.now()
    study.stored_report, study.answer = msgspec.to_builtins(report), report.answer
    with jobs.finishing(job):
        Figure.objects.bulk_create(figures)
        study.save(update_fields=["state", "finished_at", "stored_report", "answer"])
        drafts.remove_features(study)
