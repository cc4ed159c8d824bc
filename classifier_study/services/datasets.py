"""Reading a dataset's uploads, and the files that the reading leaves for every study of it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from classifier_study import readers
from classifier_study.method.settings import Settings
from classifier_study.models import Dataset
from classifier_study.readers.text_file import text_at
from evalsite.core.errors import InputError
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Job, new_token
from evalsite.workspace.store import remove_folder, write_file

if TYPE_CHECKING:
    from classifier_study.method.design.collection import Collection

READ_TASK = "classifier_study.read"


@contextmanager
def provisional(folder: Path) -> Iterator[None]:
    """Around a job that writes a new folder and finishes: if it was cancelled, the folder goes."""
    try:
        yield
    except (jobs.LeaseLostError, OSError):
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            folder.parent.rmdir()
        raise


def run_read(job: Job) -> None:
    dataset = Dataset.objects.get(studies=job.work_id)
    documents = uploads.read(
        dataset.documents, partial(readers.read_documents, progress=lambda share: job.advance(share * 0.6))
    )
    judgments = uploads.read(
        dataset.judgments,
        partial(readers.read_judgments, progress=lambda share: job.advance(0.6 + share * 0.3)),
    )
    collection, dataset.reading, problem = None, new_token(), ""
    if documents is not None and judgments is not None:
        from classifier_study.method.design.collection import collect

        try:
            collection = collect(documents, judgments)
        except InputError as error:
            problem = f"{dataset}: {error}"
    with provisional(dataset.folder):
        if collection and documents:
            _store(dataset, collection, documents)
        else:
            dataset.reading, dataset.stored_contents = "", None
        with jobs.finishing(job):
            dataset.documents.save()
            dataset.judgments.save()
            dataset.save()
            # Not raised, because the previews that let the user mend it must be stored.
            Job.objects.filter(pk=job.pk).update(error=problem)


def _store(dataset: Dataset, collection: "Collection", documents: dict[str, str]) -> None:
    from classifier_study.method import storage
    from classifier_study.method.design import plan

    lines = [msgspec.json.encode(documents[doc_id]) + b"\n" for doc_id in collection.doc_ids]
    write_file(dataset.folder / "texts.jsonl", b"".join(lines))
    write_file(dataset.folder / "offsets.json", msgspec.json.encode([0, *accumulate(map(len, lines))]))
    write_file(dataset.folder / "collection.npz", storage.pack(collection))
    dataset.stored_contents = msgspec.to_builtins(plan.describe(collection))


def forget_reading(dataset: Dataset) -> None:
    remove_folder(dataset.folder)
    dataset.reading, dataset.stored_contents = "", None
    dataset.save()


def load_collection(dataset: Dataset, settings: Settings | None = None) -> "Collection":
    """Load the judgments as they were read or, given settings, as a study uses them."""
    return _arranged(dataset.folder, settings) if settings else _collection_in(dataset.folder)


@lru_cache(maxsize=1)
def _arranged(folder: Path, settings: Settings) -> "Collection":
    from classifier_study.method.design.arrangement import arrange

    return arrange(_collection_in(folder), settings)


@lru_cache(maxsize=1)
def _collection_in(folder: Path) -> "Collection":
    """Kept between a study's topics. A reading's folder never changes."""
    from classifier_study.method import storage
    from classifier_study.method.design import collection

    return storage.unpack((folder / "collection.npz").read_bytes(), collection.Collection)


def all_texts(dataset: Dataset) -> Iterator[str]:
    """In the order of `Collection.doc_ids`."""
    with (dataset.folder / "texts.jsonl").open("rb") as file:
        yield from map(msgspec.json.Decoder(str).decode, file)


def texts(dataset: Dataset, documents: list[int], most: int | None = None) -> list[str]:
    """Fetch the texts at some places in `Collection.doc_ids`: whole, or the first `most` characters of each."""
    offsets = msgspec.json.decode((dataset.folder / "offsets.json").read_bytes())
    with (dataset.folder / "texts.jsonl").open("rb") as file:
        return [text_at(file, offsets[document], most) for document in documents]
