"""A study's uploaded document vectors."""

from typing import TYPE_CHECKING

from classifier_study.method.settings import Settings
from classifier_study.models import Study
from classifier_study.services import datasets

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def load_rows(study: Study, settings: Settings) -> "NDArray[np.float32] | None":
    """Load a unit row for each of the collection's documents, or None if the study has no vectors."""
    if study.vectors is None:
        return None
    import numpy as np

    from classifier_study.method.design.vectors import vector_rows

    with np.load(study.vectors.folder / datasets.VECTORS_FILE) as stored:
        vectors = dict(zip(stored["ids"].tolist(), stored["vectors"], strict=True))
    return vector_rows(datasets.load_collection(study.dataset, settings), settings, vectors)
