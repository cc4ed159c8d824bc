"""A study's arrays as files that hold no pickle, so that any later version can open them."""

import io
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, load_npz, save_npz

from classifier_study.method.design.collection import Collection
from classifier_study.method.experiments.doubts import Doubts
from classifier_study.method.experiments.rankings import Rankings


def pack(record: Collection | Doubts | Rankings) -> bytes:
    """Store arrays as they are, and lists of names as JSON."""
    values = {field.name: getattr(record, field.name) for field in fields(record)}
    arrays: dict[str, Any] = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
    names = msgspec.json.encode({name: value for name, value in values.items() if name not in arrays})
    return _saved(np.savez, names=np.frombuffer(names, np.uint8), **arrays)


def unpack[Record: (Collection, Doubts, Rankings)](content: bytes, kind: type[Record]) -> Record:
    with np.load(io.BytesIO(content)) as stored:
        arrays = dict(stored)
    return kind(**msgspec.json.decode(arrays.pop("names").tobytes()), **arrays)


def pack_features(features: csr_array) -> bytes:
    return _saved(save_npz, features, compressed=False)


def load_features(path: Path) -> csr_array:
    return csr_array(load_npz(path))


def pack_vectors_by_id(vectors: Mapping[str, ArrayLike]) -> bytes:
    return _saved(np.savez, ids=list(vectors), vectors=list(vectors.values()))


def pack_vectors(vectors: NDArray[np.float32]) -> bytes:
    return _saved(np.save, vectors)


def map_vectors(path: Path) -> NDArray[np.float32]:
    """Open the vectors without reading them, since a topic needs only its own rows."""
    return np.asarray(np.load(path, mmap_mode="r"))


def _saved(save: Callable[..., None], *arguments: Any, **options: Any) -> bytes:
    """Return what one of NumPy's or SciPy's functions would write to a file."""
    buffer = io.BytesIO()
    save(buffer, *arguments, **options)
    return buffer.getvalue()
