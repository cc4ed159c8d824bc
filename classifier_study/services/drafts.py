"""Setting a study up: from uploaded files to a plan that is ready to run."""

from collections.abc import Mapping, Sequence

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.formats import date_format

from classifier_study.method.design.plan_records import Plan
from classifier_study.method.settings import Settings
from classifier_study.models import DEFAULT_NAME, Dataset, Study
from classifier_study.services import datasets
from classifier_study.services.status import status
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Upload
from evalsite.workspace.store import remove_folder

_LOCKED = {
    "reading": "The files are still being read.",
    "running": "The study is running. Cancel it to change its set-up.",
    "finished": "The study has finished. Run it again to try other settings.",
}


def create(
    owner: User | None,
    documents: Sequence[uploads.Source],
    judgments: Sequence[uploads.Source],
    *,
    name: str = "",
    options: Mapping[str, ReadOptions] | None = None,
) -> Study:
    """Make a draft. With no documents, the judgments' files hold the texts too.

    Small files are read at once, and bad ones leave nothing behind.
    """
    with uploads.receiving(judgments) as (labels,), uploads.receiving(documents or labels.paths) as (texts,):
        with transaction.atomic():
            dataset = Dataset.objects.create(documents=texts, judgments=labels)
            for role, corrections in (options or {}).items():
                uploads.correct(dataset.uploads[role], corrections)
            name = name or f"{DEFAULT_NAME}, {date_format(timezone.localtime(), 'j F Y, H:i')}"
            study = Study.objects.create(owner=owner, dataset=dataset, name=name[:200])
            jobs.enqueue(study, datasets.READ_TASK)
        try:
            if _read(study):
                _refuse_bad_input(study, alone=not documents)
        except BaseException:
            study.delete()
            dataset.delete()
            raise
    return study


def _read(study: Study) -> bool:
    """Read the files now if that is quick, or leave them to a worker. Says whether they are read."""
    quick = all(uploads.is_quick(upload) for upload in study.dataset.uploads.values())
    if quick:
        jobs.finish(study)
    else:
        jobs.wake()
    study.refresh_from_db()
    return quick


def _refuse_bad_input(study: Study, *, alone: bool) -> None:
    for role, upload in reversed(study.dataset.uploads.items()):
        if upload.state == Upload.State.REFUSED:
            hint = " Add the documents' files." if alone and role == "documents" else ""
            raise InputError(upload.problem + hint)
    # Files that do not fit together are kept only if there are other columns that the user could choose.
    previews = [upload.report.preview for upload in study.dataset.uploads.values()]
    spare_columns = any(len(each.columns) > len(each.roles) for each in previews if each)
    if (problem := status(study).problem) and not spare_columns:
        raise InputError(problem)


def locked_for_change(study: Study) -> Study:
    """The study afresh and locked, if its set-up can be changed."""
    fresh = Study.objects.select_for_update().get(pk=study.pk)
    if reason := _LOCKED.get(status(fresh).state):
        raise InputError(reason)
    return fresh


def can_correct(study: Study) -> bool:
    return not study.dataset.studies.exclude(pk=study.pk).exists()


def correct(study: Study, role: str, options: ReadOptions) -> None:
    """Read the documents or the judgments again, with the user's word on their columns or encoding."""
    with transaction.atomic():
        fresh = locked_for_change(study)
        if not can_correct(fresh):
            raise InputError("Another study uses these files. Upload them again to read them differently.")
        uploads.correct(fresh.dataset.uploads[role], options)
        datasets.forget_reading(fresh.dataset)
        _reset(fresh, None)
        jobs.enqueue(fresh, datasets.READ_TASK)
    _read(study)


def set_up(study: Study, settings: Settings) -> Plan:
    """Keep the settings, and say which topics qualify under them."""
    from classifier_study.method.design.plan import plan_study

    dataset = study.dataset
    if not dataset.reading:
        problems = [*(upload.problem for upload in dataset.uploads.values()), status(study).problem]
        raise InputError(next(filter(None, problems), _LOCKED["reading"]))
    plan = plan_study(datasets.load_collection(dataset, settings), settings)
    with transaction.atomic():
        fresh = locked_for_change(study)
        if fresh.dataset.reading != dataset.reading:
            raise InputError("The files have just been read again. Check the set-up once more.")
        _reset(fresh, plan)
    study.refresh_from_db()
    return plan


def _reset(study: Study, plan: Plan | None) -> None:
    discard_run(study)
    study.state, study.stored_plan = Study.State.DRAFT, msgspec.to_builtins(plan)
    study.topic_count = len(plan.kept) if plan else 0
    study.save(update_fields=["state", "stored_plan", "topic_count"])


def discard_run(study: Study) -> None:
    """Forget the study's jobs, and whatever they have made."""
    jobs.cancel(study)
    study.runs.all().delete()
    for folder in study.folder.glob("features-*"):
        remove_folder(folder)


def duplicate(study: Study) -> Study:
    """A new draft of the same files and settings. The study's own result stays as it is."""
    with transaction.atomic():
        fresh = Study.objects.select_for_update().get(pk=study.pk)
        if not fresh.dataset.reading:
            raise InputError("The files have not been read, so there is nothing to run again.")
        return Study.objects.create(
            owner=fresh.owner,
            dataset=fresh.dataset,
            name=f"{fresh.name[:190]}, again",
            private_name=fresh.private_name[:190],
            vectors=fresh.vectors,
            stored_prices=fresh.stored_prices,
            stored_plan=fresh.stored_plan,
            topic_count=fresh.topic_count,
        )


def rename(study: Study, name: str) -> None:
    study.name = name
    study.save(update_fields=["name"])


def delete(study: Study) -> None:
    """Remove the study, and its files unless another study uses them."""
    with transaction.atomic():
        # First, so that a job which is storing its results ends before they are looked for.
        jobs.cancel(study)
        dataset = Dataset.objects.select_for_update().get(pk=study.dataset_id)
        remove_folder(study.folder)
        study.delete()
        if not dataset.studies.exists():
            kept = list(dataset.uploads.values())
            dataset.delete()
            for upload in kept:
                uploads.delete(upload)
