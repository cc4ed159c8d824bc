"""Document vectors, such as embeddings: an .npz of `ids` and `vectors`, or a table of an id and numbers."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.design.vectors import unit_vector
from classifier_study.readers.columns import NAMES, UNHEADED
from classifier_study.readers.grids import study_grids
from evalsite.core.errors import InputError
from evalsite.core.numerals import decimal_mark, parse_numbers
from evalsite.core.reading.file_set import File, FileSet, open_file_set
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.options import Progress, ReadOptions, ReadReport, no_progress
from evalsite.core.reading.sources import Allowance, reporting_damage
from evalsite.core.wording import counted

Vectors = dict[str, NDArray[np.float32]]

_SAVE = "Save them with numpy.savez(FILE, ids=[the ids as text], vectors=a matrix with a row for each)."
_OTHER_STARTS = {
    rb"\x93NUMPY": "a bare array, with no ids",
    rb"\x80[\x02-\x05]": "a pickle, which is never loaded",
}


def read_vectors(
    paths: Sequence[Path], options: ReadOptions | None = None, progress: Progress = no_progress
) -> tuple[Vectors, ReadReport]:
    """Read a vector of unit length for each document id."""
    vectors: Vectors = {}
    arrays = [path for path in paths if _is_npz(path)]
    report = ReadReport()
    if tables := [path for path in paths if path not in arrays]:
        with open_file_set(tables, options, progress) as file_set:
            for file in file_set.files():
                for grid in _grids(file_set, file):
                    _add_table(file_set, grid, vectors)
            if not vectors:
                raise file_set.nothing_found("vectors")
            report = file_set.report
    for path in arrays:
        for doc_id, row in _npz_rows(path):
            _add(vectors, path.name, doc_id, row)
        report.formats, report.files = [*dict.fromkeys([*report.formats, "NumPy arrays"])], report.files + 1
    if not vectors:
        raise InputError(f"There are no vectors. {_SAVE}")
    report.notes.append(f"{counted(len(vectors), 'vector')} of {counted(_width(vectors), 'number')}.")
    return vectors, report


def _width(vectors: Vectors) -> int:
    return len(next(iter(vectors.values()), ()))


def _add(vectors: Vectors, place: str, doc_id: str, row: Sequence[float] | NDArray[np.float32]) -> None:
    try:
        vector = unit_vector(doc_id, row, _width(vectors) or len(row)).astype(np.float32)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    if not np.array_equal(vectors.setdefault(doc_id, vector), vector):
        raise InputError(f"{place}: document {doc_id[:60]} has two different vectors. Keep one.")


def _is_npz(path: Path) -> bool:
    """Tell whether a file holds NumPy's arrays, and refuse the other forms that Python saves arrays in."""
    if not path.is_file():
        return False
    with reporting_damage(path.name), path.open("rb") as file:
        start = file.read(8)
        for signature, what in _OTHER_STARTS.items():
            if re.match(signature, start):
                raise InputError(f"{path.name} is {what}. {_SAVE}")
        if not start.startswith(b"PK") and path.suffix.lower() != ".npz":
            return False
        names = zipfile.ZipFile(file).namelist()
    if any(name.endswith(".pkl") for name in names):
        raise InputError(f"{path.name} holds a pickle, which is never loaded. {_SAVE}")
    return any(name.endswith(".npy") for name in names)


def _npz_rows(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    with reporting_damage(path.name), zipfile.ZipFile(path) as archive:
        if not {"ids.npy", "vectors.npy"} <= set(archive.namelist()):
            raise InputError(f"{path.name} needs arrays named “ids” and “vectors”. {_SAVE}")
        allowance = Allowance(path.stat().st_size)
        ids, rows = (_array(path.name, archive, name, allowance) for name in ("ids", "vectors"))
    if ids.ndim != 1 or rows.ndim != 2 or len(ids) != len(rows):
        raise InputError(
            f"{path.name} has the wrong shape: its ids are {ids.shape} and its vectors {rows.shape}. {_SAVE}"
        )
    if ids.dtype.kind not in "USiu" or rows.dtype.kind not in "fiub":
        raise InputError(f"{path.name} has ids of type {ids.dtype} and vectors of type {rows.dtype}. {_SAVE}")
    for doc_id, row in zip(ids.tolist(), rows, strict=True):
        yield (doc_id.decode(errors="replace") if isinstance(doc_id, bytes) else str(doc_id)).strip(), row


def _array(file: str, archive: zipfile.ZipFile, name: str, allowance: Allowance) -> NDArray[np.float32]:
    """Load one array, once its header shows that it is no pickle and no larger than it is packed."""
    entry = archive.getinfo(f"{name}.npy")
    allowance.unpack(file, [entry])
    with archive.open(entry) as stream:
        is_first = np.lib.format.read_magic(stream) == (1, 0)
        read = np.lib.format.read_array_header_1_0 if is_first else np.lib.format.read_array_header_2_0
        shape, _, kind = read(stream)
        if kind.hasobject:
            raise InputError(
                f"{file}: “{name}” is an array of pickled objects, which is never loaded. {_SAVE}"
            )
        if max(np.prod(shape, dtype=float) * max(kind.itemsize, 1), *shape, 0) > entry.file_size:
            raise InputError(f"{file}: “{name}” is cut short, or has the wrong shape. {_SAVE}")
        stream.seek(0)
        return np.lib.format.read_array(stream, allow_pickle=False)


def _grids(file_set: FileSet, file: File) -> Iterator[Grid]:
    for grid in study_grids(file_set, file, labels=False):
        if grid.delimiter == "":
            grid = grid.resplit(str.split)
            file_set.take_header(grid, NAMES)
        if file_set.apply_choices(grid, ["doc_id"]):
            yield grid


def _add_table(file_set: FileSet, grid: Grid, vectors: Vectors) -> None:
    """Add rows of an id and numbers. The numbers have a cell each, or share one as a list."""
    file_set.found("Table of vectors")
    file_set.assign_by_name(grid, NAMES, "doc_id", "title", "text")
    grid.assign("doc_id", 0)
    [ids] = grid.roles.get("doc_id", [0])
    # The row numbers of pandas and R, and the text itself, are no part of a vector.
    others = set(range(grid.breadth)) - grid.free.keys() | (
        {0} if grid.header and grid.keys[0] in UNHEADED else set()
    )
    for line, cells in grid.rows():
        if cells == grid.header:
            continue
        written = [cell.strip() for column, cell in enumerate(cells) if column not in others]
        while written and not written[-1]:
            written.pop()
        if len(written) == 1:
            written = re.findall(r"[^\s,\[\]]+", written[0])
        numbers = parse_numbers(written, decimal_mark(written, counts=False))
        if None in numbers:
            raise grid.error(
                line,
                f"“{written[numbers.index(None)][:30]}” is not a number. Each row needs an id and then only "
                "numbers, with no NaN or gap.",
            )
        doc_id = "".join(cells[ids:][:1]).strip()
        _add(vectors, f"{grid.name}, {grid.unit} {line}", doc_id, [number or 0 for number in numbers])
