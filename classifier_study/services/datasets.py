"""Reading a study's uploads into stored files, and loading those."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from classifier_study.method.design.judgments import Judgment
from classifier_study.method.design.plan_records import Plan
from classifier_study.method.settings import Settings
from classifier_study.models import Dataset, Study
from classifier_study.readers import read_documents, read_judgments
from classifier_study.readers.shared_files import shared_options
from classifier_study.readers.text_file import TextFile, text_at
from evalsite.core.errors import InputError
from evalsite.core.reading.sources import part_of
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Job, Upload, new_token
from evalsite.workspace.store import remove_folder, write_file

if TYPE_CHECKING:
    from classifier_study.method.design.collection import Collection

READ_TASK = "classifier_study.read"


@contextmanager
def removed_on_failure(folder: Path) -> Iterator[None]:
    """Remove the new folder that a job writes in this block, if the job is cancelled or cannot write it."""
    try:
        yield
    except jobs.LeaseLostError, OSError:
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            folder.parent.rmdir()
        raise


def run_read(job: Job) -> None:
    """Read whichever of a study's uploads have changed, and set it up as it was before if that still fits."""
    study = Study.objects.get(pk=job.work_id)
    dataset, problem, is_new = study.dataset, "", not study.dataset.reading
    changed = [*dataset.uploads.values(), dataset] if is_new else []
    dataset.reading = dataset.reading or new_token()
    with removed_on_failure(dataset.folder) if is_new else nullcontext():
        if is_new:
            problem = _read_dataset(dataset, job)
        if study.vectors and study.vectors.state == Upload.State.UNREAD:
            from classifier_study.services import vectors

            vectors.read(study.vectors)
            changed.append(study.vectors)
        try:
            study.plan = _plan_as_before(study)
        except InputError as error:
            problem = f"The earlier set-up does not fit these files. {error}"
        with jobs.finishing(job):
            for row in changed:
                row.save()
            study.save(update_fields=["stored_plan", "topic_count"])
            # Not raised, because the previews that let the user mend it must be stored.
            Job.objects.filter(pk=job.pk).update(error=problem)


def _read_dataset(dataset: Dataset, job: Job) -> str:
    """Read both uploads into the dataset's folder. Return why they do not fit together, or ""."""
    options = dataset.documents.options, dataset.judgments.options
    of_documents, of_judgments = shared_options(*options) if dataset.has_texts_in_judgments else options
    dataset.folder.mkdir(parents=True)
    problem = ""
    # Whether unjudged documents count is not known yet, so every text is kept: on disk, as it is read.
    with (dataset.folder / "texts.jsonl").open("w+b") as file:
        texts = TextFile(file)

        documents = uploads.read(
            dataset.documents,
            lambda paths, _: read_documents(paths, of_documents, part_of(job.advance, 0, 0.6), into=texts),
        )
        judgments = uploads.read(
            dataset.judgments,
            lambda paths, _: read_judgments(paths, of_judgments, part_of(job.advance, 0.6, 0.3)),
        )
        file.flush()
        os.fsync(file.fileno())
    if documents is not None and judgments is not None:
        try:
            _store(dataset, texts.offsets, judgments)
        except InputError as error:
            problem = f"{dataset.judgments if dataset.has_texts_in_judgments else dataset}: {error}"
    if documents is None or judgments is None or problem:
        shutil.rmtree(dataset.folder)
        dataset.reading, dataset.stored_contents = "", None
    return problem


def _store(dataset: Dataset, offsets: dict[str, int], judgments: list[Judgment]) -> None:
    from classifier_study.method import storage
    from classifier_study.method.design import plan
    from classifier_study.method.design.collection import collect

    collection = collect(offsets, judgments)
    write_file(
        dataset.folder / "offsets.json", msgspec.json.encode([offsets[it] for it in collection.doc_ids])
    )
    write_file(dataset.folder / "collection.npz", storage.pack(collection))
    dataset.stored_contents = msgspec.to_builtins(plan.count_contents(collection))


def _plan_as_before(study: Study) -> Plan | None:
    """Plan with the user's earlier choices, unless there are labels now whose meaning they have not given."""
    earlier, contents = study.last_plan, study.dataset.contents
    if not earlier or not contents or (study.vectors and study.vectors.problem):
        return None
    settings, labels = earlier.settings, {label.name for label in contents.labels}
    if settings.relevant_labels and not (
        labels <= earlier.labels.keys() and labels & set(settings.relevant_labels)
    ):
        return None
    if not settings.classes_as_topics:
        gone = earlier.labels.keys() - labels
        relevant, unjudged = (
            names and tuple(name for name in names if name not in gone)
            for names in (settings.relevant_labels, settings.unjudged_labels)
        )
        settings = replace(settings, relevant_labels=relevant or (), unjudged_labels=unjudged)
    return make_plan(study, settings)


def make_plan(study: Study, settings: Settings) -> Plan:
    """Check settings against a study's files, and say what would run."""
    from classifier_study.method.design.plan import plan_study

    collection = load_collection(study.dataset, settings)
    plan = plan_study(collection, settings)
    if study.vectors:
        from classifier_study.services import vectors

        vectors.check(study.vectors, collection, plan.settings)
    return plan


def forget_reading(dataset: Dataset) -> None:
    """Remove what was read, so that the next job reads the uploads afresh."""
    remove_folder(dataset.folder)
    dataset.reading, dataset.stored_contents = "", None
    dataset.save()


def load_collection(dataset: Dataset, settings: Settings | None = None) -> Collection:
    """Load the judgments as they were read or, given settings, as a study uses them."""
    return _arranged(dataset.folder, settings) if settings else _collection_in(dataset.folder)


@lru_cache(maxsize=1)
def _arranged(folder: Path, settings: Settings) -> Collection:
    from classifier_study.method.design.arrangement import arrange

    return arrange(_collection_in(folder), settings)


@lru_cache(maxsize=1)
def _collection_in(folder: Path) -> Collection:
    """Load a collection, and keep it between a study's topics. Its folder never changes."""
    from classifier_study.method import storage
    from classifier_study.method.design import collection

    return storage.unpack((folder / "collection.npz").read_bytes(), collection.Collection)


def texts(dataset: Dataset, documents: list[int] | None = None, most: int | None = None) -> Iterator[str]:
    """Yield the texts at some places in `Collection.doc_ids`, or all: whole, or their first `most` characters."""
    offsets = msgspec.json.decode((dataset.folder / "offsets.json").read_bytes())
    with (dataset.folder / "texts.jsonl").open("rb") as file:
        for document in range(len(offsets)) if documents is None else documents:
            yield text_at(file, offsets[document], most)
