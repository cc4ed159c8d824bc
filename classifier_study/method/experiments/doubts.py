"""The list to recheck: the stand-ins' labels on documents that the authority has not judged, most doubted first."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Doubts:
    """The labels to recheck, with whether each says relevant and how much it is doubted."""

    judgments: NDArray[np.int32]
    """Some columns of `Collection.judgments`, most doubted first."""
    relevant: NDArray[np.bool_]
    doubts: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.doubts)

    def __getitem__(self, part: slice | NDArray[np.intp] | NDArray[np.bool_]) -> Doubts:
        return Doubts(self.judgments[:, part], self.relevant[part], self.doubts[part])
