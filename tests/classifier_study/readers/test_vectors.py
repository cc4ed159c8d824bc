import io
import json
import pickle
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings

from classifier_study.readers.vectors import read_vectors
from evalsite.core.errors import InputError
from tests.evalsite.core.reading.files import damaged, save, xlsx

ROWS = {"007": [3, -4, 0], "NA": [0.5, 0.5, 0.25], "d3": [0, 0, 2]}


def npz(**arrays):
    np.savez(content := io.BytesIO(), **arrays)
    return content.getvalue()


def table(mark, header=""):
    return header + "".join(mark.join(map(str, [doc_id, *row])) + "\n" for doc_id, row in ROWS.items())


def boasting():
    """An .npz whose header claims terabytes."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in ("ids.npy", "vectors.npy"):
            with archive.open(name, "w") as entry:
                header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
                np.lib.format.write_array_header_1_0(entry, header)
    return content.getvalue()


FILES = {
    "a.npz": npz(ids=list(ROWS), vectors=list(ROWS.values())),
    "bytes.npz": npz(ids=np.array(list(ROWS), "S"), vectors=np.array(list(ROWS.values()), "f2")),
    "bare.csv": table(","),
    "named.csv": table(",", "doc_id,e1,e2,e3\n"),
    "numbered.csv": table(",", "id,0,1,2\n"),
    "pandas.csv": table(",", ",0,1,2\n"),
    "commas.csv": table(";", "id;a;b;c\n").replace(".", ","),
    "tabs.tsv": table("\t"),
    "spaces.txt": table(" "),
    "lists.csv": "id,embedding\n" + "".join(f'{doc_id},"{row}"\n' for doc_id, row in ROWS.items()),
    "a.jsonl": "\n".join(
        json.dumps({"id": it, "text": "Words", "embedding": row}) for it, row in ROWS.items()
    ),
    "a.xlsx": xlsx(a=[["id", "x", "y", "z"], *([doc_id, *row] for doc_id, row in ROWS.items())]),
}


@pytest.mark.parametrize("name", FILES)
def test_each_layout_gives_the_vectors_at_unit_length(tmp_path, name):
    vectors, _ = read_vectors([save(tmp_path, name, FILES[name])])
    assert list(vectors) == list(ROWS)
    assert np.allclose(list(vectors.values()), [[0.6, -0.8, 0], [2 / 3, 2 / 3, 1 / 3], [0, 0, 1]])


BAD = {
    "pickled objects": ("a.npz", npz(ids=np.array(["a"], object), vectors=[[1.0]])),
    "is a pickle": ("a.pkl", pickle.dumps({"a": [1.0]})),
    "needs arrays named": ("a.npz", npz(arr_0=[[1.0]])),
    r"ids are \(2,\) and its vectors \(1, 2\)": ("a.npz", npz(ids=["a", "b"], vectors=[[1.0, 2.0]])),
    "document b holds NaN": ("a.npz", npz(ids=["a", "b"], vectors=[[1.0], [np.nan]])),
    "two different vectors": ("a.npz", npz(ids=["a", "a"], vectors=[[1.0], [-1.0]])),
    "cut short, or has the wrong shape": ("a.npz", boasting()),
    "damaged": ("a.npz", FILES["a.npz"][:200]),
    "line 3: “NaN” is not a number": ("a.csv", "id,x,y\na,1,2\nb,NaN,1\n"),
    "line 2: The vector of document b has the wrong shape": ("a.csv", "a,1,2,3\nb,1,2\nc,1,2,3\n"),
    "is empty": ("a.csv", ""),
}


@pytest.mark.parametrize("message", BAD)
def test_bad_vectors_are_refused_with_the_cause(tmp_path, message):
    with pytest.raises(InputError, match=message):
        read_vectors([save(tmp_path, *BAD[message])])


@settings(max_examples=200)
@given(damaged(list(FILES.items())))
def test_a_damaged_file_gives_finite_vectors_of_one_length_or_an_input_error(tmp_path, file):
    try:
        vectors, _ = read_vectors([save(tmp_path, *file)])
    except InputError:
        return
    assert np.isfinite(np.stack(list(vectors.values()))).all()
