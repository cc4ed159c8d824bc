"""A study's uploaded document vectors. This loads NumPy, so import it only where it is needed."""

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.design.collection import Collection
from classifier_study.method.design.vectors import needing_vectors, vector_rows
from classifier_study.method.settings import Settings
from classifier_study.method.storage import pack_vectors_by_id
from classifier_study.readers.vectors import read_vectors
from evalsite.workspace import uploads
from evalsite.workspace.models import Upload
from evalsite.workspace.store import write_file

_FILE = "vectors.npz"


def read(upload: Upload) -> None:
    """Read an upload's vectors into one file in its folder."""
    if vectors := uploads.read(upload, read_vectors):
        write_file(upload.folder / _FILE, pack_vectors_by_id(vectors))


def check(upload: Upload, collection: Collection, settings: Settings) -> None:
    """Raise `InputError` unless each document that the study uses has a vector. Only the ids are loaded."""
    with np.load(upload.folder / _FILE) as stored:
        needing_vectors(collection, settings, dict.fromkeys(stored["ids"].tolist()))


def load_rows(upload: Upload, collection: Collection, settings: Settings) -> NDArray[np.float32]:
    """Load a unit row for each of the collection's documents."""
    with np.load(upload.folder / _FILE) as stored:
        vectors = dict(zip(stored["ids"].tolist(), stored["vectors"], strict=True))
    return vector_rows(collection, settings, vectors)
