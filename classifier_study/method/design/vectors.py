"""Uploaded document vectors, checked against the documents that a study uses."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from classifier_study.method.design.collection import Collection
from classifier_study.method.design.topics import select_topic
from classifier_study.method.settings import Settings
from evalsite.core.errors import InputError
from evalsite.core.wording import counted, listed


def vector_rows(
    collection: Collection, settings: Settings, vectors: Mapping[str, ArrayLike]
) -> NDArray[np.float32]:
    """Give a row of unit length for each document in a kept topic, and zeros for the rest of `doc_ids`."""
    by_id = {str(doc_id): vector for doc_id, vector in vectors.items()}
    needed = needing_vectors(collection, settings, by_id)
    width = np.size(by_id[next(iter(needed.values()))]) if needed else 0
    rows = np.zeros((len(collection.doc_ids), width), np.float32)
    for row, doc_id in needed.items():
        rows[row] = unit_vector(doc_id, by_id[doc_id], width)
    return rows


def needing_vectors(collection: Collection, settings: Settings, ids: Mapping[str, object]) -> dict[int, str]:
    """Return the documents of the kept topics by their place, once it is clear that each is among `ids`."""
    used = np.zeros(len(collection.doc_ids), bool)
    for topic in collection.topics:
        for panel in select_topic(collection, settings, topic).panels:
            used[panel.documents] = True
    needed = {row: collection.doc_ids[row] for row in np.flatnonzero(used).tolist()}
    if missing := [doc_id for doc_id in needed.values() if doc_id not in ids]:
        raise InputError(
            f"The vectors are missing for {counted(len(missing), 'document')} of the study: {listed(missing, 3)}. "
            f"Their ids are {listed(list(ids), 3) or 'none'}."
        )
    return needed


def unit_vector(doc_id: str, vector: ArrayLike, width: int) -> NDArray[np.float64]:
    """Scale a document's vector to unit length, or say what is wrong with it. Zeros stay zeros."""
    try:
        values = np.asarray(vector, np.float64)
    except TypeError, ValueError:
        raise InputError(f"The vector of document {doc_id} is not a row of numbers.") from None
    if values.shape != (width,) or not width:
        raise InputError(
            f"The vector of document {doc_id} has the wrong shape, {values.shape}. Each must be one row of "
            f"{counted(width, 'number') if width else 'numbers'}."
        )
    if not np.isfinite(values).all():
        raise InputError(f"The vector of document {doc_id} holds NaN or infinity. Compute it again.")
    values = values / (np.abs(values).max() or 1)  # The squares of very large values would overflow.
    scaled: NDArray[np.float64] = values / (np.linalg.norm(values) or 1)
    return scaled
