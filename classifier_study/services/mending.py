"""Changing a draft's files, or how they are read. Its settings are kept, and other studies are not touched."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from django.db import transaction

from classifier_study.method.design.judgments import Recheck
from classifier_study.models import Dataset, Study
from classifier_study.readers import DOCUMENT_ROLES, read_documents, read_judgments
from classifier_study.readers.rechecks import holds_only_rechecks
from classifier_study.services import datasets, drafts
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions, UnsureError
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Upload

ROLES = ("documents", "judgments", "vectors")


def correct(study: Study, role: str, options: ReadOptions) -> None:
    """Read the documents or the judgments again, with the user's word on their columns or encoding."""
    changed = {role: options}
    if study.dataset.has_texts_in_judgments:
        # The latest word on the ids and texts holds for the documents and the judgments alike.
        other = "judgments" if role == "documents" else "documents"
        before = study.dataset.uploads[other].options
        if (
            options.columns.keys() & DOCUMENT_ROLES
            and options.columns != study.dataset.uploads[role].options.columns
        ):
            columns = {name: column for name, column in before.columns.items() if name not in DOCUMENT_ROLES}
            before = replace(before, columns=columns, ignore=before.ignore if columns else [])
        changed[other] = replace(before, encoding=options.encoding)
    _change(study, options=changed)
    drafts.read_if_quick(study)


def change_files(study: Study, role: str, files: Sequence[uploads.Source], *, add: bool = False) -> None:
    """Replace one of the study's uploads, or add to it. Small files that cannot be read change nothing."""
    old, dataset = study.uploads.get(role), study.dataset
    add = add and not (role == "documents" and dataset.lacks_documents)
    options = old.options if add and old else ReadOptions()
    if not files:
        raise InputError("Choose at least one file.")
    with uploads.receiving(_with_added(study, old, files) if add and old else files) as (new,):
        _try_reading(role, new, options)
        # Texts that came from the judgments' files go on doing so.
        follows = role == "judgments" and _texts_follow_judgments(dataset)
        copies = {"documents": new.paths} if follows else {}
        changed = {role: options} | ({} if add else dict.fromkeys(copies, options))
        _change(study, options=changed, new={role: new}, copies=copies)
    drafts.read_if_quick(study)


def _texts_follow_judgments(dataset: Dataset) -> bool:
    """Tell whether the documents are the judgments' own files, but for any lists to recheck."""
    judgments, names = dataset.judgments, {path.name for path in dataset.documents.paths}
    if not dataset.has_texts_in_judgments:
        return False
    if {file["sha256"] for file in judgments.files} == {file["sha256"] for file in dataset.documents.files}:
        return True
    others = [path for path in judgments.paths if path.name not in names]
    return bool(others) and all(holds_only_rechecks(path, judgments.options) for path in others)


def _try_reading(role: str, upload: Upload, options: ReadOptions) -> None:
    """Raise `InputError` for small files that no answer could mend, before they take the place of good ones."""
    from classifier_study.readers.vectors import read_vectors

    readers: dict[str, Callable[..., object]] = {
        "documents": read_documents,
        "judgments": read_judgments,
        "vectors": read_vectors,
    }
    if uploads.is_quick(upload):
        with suppress(UnsureError):
            readers[role](upload.paths, options)


def _with_added(study: Study, upload: Upload, files: Sequence[uploads.Source]) -> list[uploads.Source]:
    """Add files in place of any of the same name.

    Every round's list to recheck has one name, so those stay: all but the last, if the set-up does not fit it.
    """
    sources = uploads.with_added(upload, files)
    rounds = [
        path for path in upload.paths if path not in sources and holds_only_rechecks(path, upload.options)
    ]
    return [*(rounds if study.stored_plan else rounds[:-1]), *sources]


def remove_vectors(study: Study) -> None:
    _change(study, new={"vectors": None})
    drafts.read_if_quick(study)


def with_rechecks(study: Study, files: Sequence[uploads.Source]) -> Study:
    """Make a new draft of the study with a filled-in list to recheck added to its judgments."""
    from classifier_study.method.design.arrangement import arrange

    drafts.require_read(study)
    if not study.settings:
        raise InputError("The study has not been set up, so it has no authority yet.")
    with uploads.temporary(files) as paths:
        rows, _ = read_judgments(paths)
        if not all(isinstance(row, Recheck) for row in rows):
            raise InputError(
                "This is not a list to recheck. Keep its columns topic, assessor, doc_id, label and doubt."
            )
        collection = datasets.load_collection(study.dataset)
        # The new rows are checked alone first, so that an earlier round cannot cover for an untouched list.
        for earlier in ([], collection.rechecks):
            arrange(replace(collection, rechecks=[*earlier, *map(list, rows)]), study.settings)
        again = drafts.duplicate(study)
        try:
            _change(again, copies={"judgments": [*study.dataset.judgments.paths, *paths]})
        except BaseException:
            drafts.delete(again)
            raise
    drafts.read_if_quick(again)
    return again


def _change(
    study: Study,
    *,
    options: Mapping[str, ReadOptions] = {},
    new: Mapping[str, Upload | None] = {},
    copies: Mapping[str, list[Path]] = {},
) -> None:
    """Give the study other options, new uploads, or uploads copied from some paths, and queue their reading."""
    before, old = study.dataset, study.uploads
    reads_again = bool({*options, *new, *copies} - {"vectors"})
    if is_shared := reads_again and _is_shared(study):
        copies = {**{role: it.paths for role, it in before.uploads.items() if role not in new}, **copies}
    with uploads.receiving(*copies.values()) as copied, transaction.atomic():
        fresh = drafts.locked_for_change(study)
        if fresh.uploads != old or (reads_again and _is_shared(study) != is_shared):
            raise InputError("The study's files have just been changed. Check them, and try again.")
        now = {**fresh.uploads, **new, **dict(zip(copies, copied, strict=True))}
        for role, upload in now.items():
            if upload and (role in options or upload != old.get(role)):
                uploads.correct(upload, options.get(role) or old[role].options)
        if reads_again:
            dataset = Dataset() if is_shared else fresh.dataset
            if dataset.reading:
                datasets.forget_reading(dataset)
            for role in before.uploads:
                setattr(dataset, role, now[role])
            dataset.save()
            fresh.dataset = dataset
        fresh.vectors = now.get("vectors")
        fresh.save(update_fields=["dataset", "vectors"])
        drafts.delete_unused(before, old.values())
        drafts.reset(fresh, None)
        jobs.enqueue(fresh, datasets.READ_TASK)


def _is_shared(study: Study) -> bool:
    return study.dataset.studies.exclude(pk=study.pk).exists()
