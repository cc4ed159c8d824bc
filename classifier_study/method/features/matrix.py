"""What a classifier learns from."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Features: TypeAlias = csr_array | NDArray[np.float32]
"""A row of unit length for each document: sparse TF-IDF, or dense vectors that the user gave."""
