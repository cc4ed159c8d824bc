"""Setting a study up: from uploaded files to a plan that is ready to run."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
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
from evalsite.workspace.database.erasing import empty_journal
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
    vectors: Sequence[uploads.Source] = (),
) -> Study:
    """Make a draft. With no documents, the texts are sought in the judgments' files.

    Small files are read at once, and bad ones leave nothing behind.
    """
    with (
        uploads.receiving(judgments, *filter(None, [vectors])) as (labels, *rows),
        uploads.receiving(documents or labels.paths) as (texts,),
    ):
        with transaction.atomic():
            dataset = Dataset.objects.create(documents=texts, judgments=labels)
            for role, corrections in (options or {}).items():
                uploads.correct(dataset.uploads[role], corrections)
            name = name or f"{DEFAULT_NAME}, {date_format(timezone.localtime(), 'j F Y, H:i')}"
            study = Study.objects.create(
                owner=owner, dataset=dataset, name=name[:200], vectors=next(iter(rows), None)
            )
            jobs.enqueue(study, datasets.READ_TASK)
        try:
            if read_if_quick(study):
                _refuse_bad_input(study)
        except BaseException:
            study.delete()
            dataset.delete()
            raise
    return study


def read_if_quick(study: Study) -> bool:
    """Read the files now if that is quick, or leave them to a worker. Return whether they are read."""
    study.refresh_from_db()
    unread = [
        upload for upload in study.uploads.values() if not study.dataset.reading or upload == study.vectors
    ]
    quick = all(uploads.is_quick(upload) for upload in unread)
    if quick:
        jobs.finish(study)
    else:
        jobs.wake()
    study.refresh_from_db()
    return quick


def _refuse_bad_input(study: Study) -> None:
    """Refuse files that no answer could mend. Judgments that came alone wait for their documents."""
    alone = study.dataset.has_texts_in_judgments
    for role, upload in reversed(study.uploads.items()):
        if upload.state == Upload.State.REFUSED and not (alone and role == "documents"):
            raise InputError(upload.problem)
    previews = [upload.report.preview for upload in study.dataset.uploads.values()]
    spare_columns = any(len(each.columns) > len(each.role_by_number) for each in previews if each)
    if (problem := status(study).problem) and not spare_columns and not alone:
        raise InputError(problem)


def locked_for_change(study: Study) -> Study:
    """Fetch the study afresh and lock it, or raise `InputError` if its set-up cannot be changed now."""
    fresh = Study.objects.select_for_update().get(pk=study.pk)
    if reason := _LOCKED.get(status(fresh).state):
        raise InputError(reason)
    return fresh


def require_read(study: Study) -> None:
    """Raise `InputError` with the cause, unless all of the study's files have been read."""
    if study.dataset.lacks_documents:
        raise InputError("These judgments do not hold the documents' texts. Add the documents.")
    if not study.dataset.reading or (study.vectors and study.vectors.state != Upload.State.READ):
        problems = [*(upload.problem for upload in study.uploads.values()), status(study).problem]
        raise InputError(next(filter(None, problems), _LOCKED["reading"]))


def set_up(study: Study, settings: Settings) -> Plan:
    """Keep the settings, and say which topics qualify under them."""
    require_read(study)
    plan = datasets.make_plan(study, settings)
    with transaction.atomic():
        fresh = locked_for_change(study)
        if (fresh.dataset.reading, fresh.vectors_id) != (study.dataset.reading, study.vectors_id):
            raise InputError("The files have just been read again. Check the set-up once more.")
        reset(fresh, plan)
        Study.objects.filter(pk=study.pk).update(stored_choices=None)
    study.refresh_from_db()
    return plan


def keep_choices(study: Study, choices: Mapping[str, Any], problem: str) -> None:
    """Keep a set-up that gives no plan, with the reason, so that it outlasts a reload or a change of files.

    A study that has been started meanwhile keeps the set-up that it runs with.
    """
    with transaction.atomic(), suppress(InputError):
        fresh = locked_for_change(study)
        # PostgreSQL's JSON cannot hold a NUL.
        fresh.stored_choices = {**choices, "problem": problem.replace("\0", "")}
        fresh.save(update_fields=["stored_choices"])


def require_valid_choices(study: Study) -> None:
    """Raise `InputError` if the set-up was last changed to something that gives no plan."""
    if study.stored_choices:
        raise InputError(
            f"The set-up was last changed on the study's page, and refused. {study.stored_choices.get('problem', '')} "
            "Mend it there, or give the settings again."
        )


def reset(study: Study, plan: Plan | None) -> None:
    """Make the study a draft with this plan. With none, its last one is kept for the choices in it."""
    discard_run(study)
    study.stored_earlier_plan = None if plan else study.stored_plan or study.stored_earlier_plan
    study.state, study.plan = Study.State.DRAFT, plan
    study.save(update_fields=["state", "stored_plan", "stored_earlier_plan", "topic_count"])


def discard_run(study: Study) -> None:
    """Forget the study's jobs, and whatever they have made."""
    jobs.cancel(study)
    study.runs.all().delete()
    study.doubts_file.unlink(missing_ok=True)
    remove_features(study)


def remove_features(study: Study) -> None:
    for folder in study.folder.glob("features-*"):
        remove_folder(folder)


def duplicate(study: Study) -> Study:
    """Make a new draft of the same files and settings. The study's own result stays as it is."""
    with transaction.atomic():
        fresh = Study.objects.select_for_update().get(pk=study.pk)
        if not fresh.dataset.reading or status(fresh).state == "reading":
            raise InputError("The files have not been read, so there is nothing to run again.")
        return Study.objects.create(
            owner=fresh.owner,
            dataset=fresh.dataset,
            name=f"{fresh.name[:190]}, again",
            private_name=fresh.private_name[:190],
            vectors=fresh.vectors,
            stored_prices=fresh.stored_prices,
            stored_plan=fresh.stored_plan,
            stored_earlier_plan=fresh.stored_earlier_plan,
            stored_choices=fresh.stored_choices,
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
        fresh = Study.objects.get(pk=study.pk)
        dataset = Dataset.objects.select_for_update().get(pk=fresh.dataset_id)
        remove_folder(study.folder)
        study.delete()
        delete_unused(dataset, fresh.uploads.values())
        empty_journal()


def delete_unused(dataset: Dataset, files: Iterable[Upload]) -> None:
    """Delete the dataset if no study uses it, and then each of these uploads that nothing uses."""
    if not dataset.studies.exists():
        dataset.delete()
    for upload in files:
        used = Dataset.objects.filter(Q(documents=upload) | Q(judgments=upload))
        if not used.exists() and not Study.objects.filter(vectors=upload).exists():
            uploads.delete(upload)
