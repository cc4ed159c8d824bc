"""The list to recheck: the stand-ins' labels on documents that the authority has not judged, most doubted first."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.design.collection import Collection
from classifier_study.method.results import Doubted


@dataclass(frozen=True)
class Doubts:
    judgments: NDArray[np.int32]
    """Some columns of `Collection.judgments`, most doubted first."""
    relevant: NDArray[np.bool_]
    doubts: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.doubts)

    def __getitem__(self, part: slice | NDArray[np.intp] | NDArray[np.bool_]) -> "Doubts":
        return Doubts(self.judgments[:, part], self.relevant[part], self.doubts[part])

    @property
    def topics(self) -> NDArray[np.int32]:
        return self.judgments[0, :]

    @property
    def documents(self) -> list[int]:
        return list(map(int, self.judgments[1]))

    def describe(self, collection: Collection, texts: list[str]) -> Iterator[Doubted]:
        """Put names to the indexes, given the texts of `documents`."""
        columns = self.judgments.T.tolist(), self.relevant.tolist(), self.doubts.tolist(), texts
        for (topic, document, assessor, label), relevant, doubt, text in zip(*columns, strict=True):
            names = collection.topics[topic], collection.assessors[assessor], collection.doc_ids[document]
            yield Doubted(*names, collection.labels[label], relevant, doubt, text)
