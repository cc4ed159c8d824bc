"""A topic's held-out margins, kept for export and for showing the disputed documents."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Rankings:
    """Each training's labels and margins in one topic. The last three arrays are trainings by documents."""

    trainings: list[str]
    """An assessor's name, or that of a combination of stand-ins."""
    assessors: list[str]
    """For each training, the assessor whose labels it took; "" for a combination."""
    doc_ids: list[str]
    documents: NDArray[np.int32]
    """Indexes of `Collection.doc_ids`."""
    folds: NDArray[np.int8]
    """From 1; 0 for a document that is outside the training's panel."""
    labels: NDArray[np.int8]
    margins: NDArray[np.float32]

    def by_assessor(self) -> tuple[list[str], NDArray[np.int8], NDArray[np.float32]]:
        """Give one row an assessor, the authority first. Of the authority's pairwise margins, the first counts."""
        names = [name for name in dict.fromkeys(self.assessors) if name]
        labels = np.zeros((len(names), len(self.documents)), np.int8)
        margins = np.zeros(labels.shape, np.float32)
        for training, assessor in reversed(list(enumerate(self.assessors))):
            if assessor:
                row, ranked = names.index(assessor), self.folds[training] > 0
                labels[row, ranked] = self.labels[training, ranked]
                margins[row, ranked] = self.margins[training, ranked]
        return names, labels, margins

    def disputed_columns(self) -> list[int]:
        """Find the disputed documents, first those where the authority's classifier most doubts the authority."""
        _, labels, margins = self.by_assessor()
        disputed = np.flatnonzero((labels[1:] == -labels[0]).any(axis=0))
        columns: list[int] = disputed[np.argsort((labels[0] * margins[0])[disputed], kind="stable")].tolist()
        return columns
