"""The files behind the paths that a user gives: folders walked, zips opened, unreadable files passed over."""

import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO

from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.options import Skip
from evalsite.core.reading.sources import Allowance, Source, reporting_damage

_JUNK = re.compile(r"(^|/)(\.[^/]|__MACOSX/|~\$|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
_READ_ME = re.compile(r"(^|/)(README|LICEN[CS]E|COPYING|(?i:readme))(\.(md|txt|rst))?$")
_OUTSIDE = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
_PICKLE = rb"\x80[\x02-\x05]"
_PICKLES = (".pkl", ".pickle", ".model", ".kv")
_UNREADABLE = {
    rb"%PDF-": "a PDF. Save its content as text or as a table",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture, not a table or text",
    rb"\xd0\xcf\x11\xe0": "an old or locked Office file. Save it as XLSX or CSV, with no password",
    rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|.{257}ustar[\0 ]": "an archive but not a zip. Unpack it first",
    rb"\{\\rtf": "rich text. Save it as plain text",
    _PICKLE: "a Python pickle, which is never loaded since it can run code. "
    'Export word vectors with model.wv.save_word2vec_format("vectors.bin", binary=True), or from KeyedVectors '
    "without the .wv. Save anything else as CSV or JSON",
    rb"\x93NUMPY": "a NumPy array, which holds no words. Export word vectors in word2vec's format",
    rb"\xba\x16\x4f\x2f": "a whole fastText model. Give the .vec file that was written with it",
}


def find_sources(paths: Sequence[Path], stack: ExitStack) -> tuple[list[Source], list[Skip]]:
    """Return the readable files, in the order given and then by name, and the files passed over."""
    distinct = dict.fromkeys(path.absolute() for path in paths)
    names = Counter(path.name for path in distinct)
    found = [pair for path in distinct for pair in _walk(path, names)]
    allowance = Allowance(sum(path.stat().st_size for _, path in found))
    sources: list[Source] = []
    for name, path in found:
        source = Source(name, path.stat().st_size, partial(io.FileIO, path), allowance)
        sources += _members(source, path, stack, alone=len(found) == 1) or [source]
    reasons = [_inspect(source, alone=len(sources) == 1) for source in sources]
    return (
        [source for source, reason in zip(sources, reasons, strict=True) if not reason],
        [Skip(source.name, None, reason) for source, reason in zip(sources, reasons, strict=True) if reason],
    )


def _walk(path: Path, names: Counter[str]) -> list[tuple[str, Path]]:
    """Name the files at a path, with as much of it as tells them from those at the paths of other `names`."""
    if path.is_file():
        return [(_printable(f"{path.parent.name}/" * (names[path.name] > 1) + path.name), path)]
    if not path.is_dir():
        raise InputError(f"There is no file or folder called {_printable(path.name)}. Check the path.")
    prefix = f"{path.name}/" if names.total() > 1 else ""
    files = ((file.relative_to(path).as_posix(), file) for file in path.rglob("*") if file.is_file())
    kept = [(_printable(prefix + name), file) for name, file in files if not _JUNK.search(name)]
    if not kept:
        raise InputError(f"The folder {_printable(path.name)} holds no files.")
    return sorted(kept, key=_in_counting_order)


def _printable(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _in_counting_order(named: tuple[str, object]) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), named[0])


class _ZipReader(io.BufferedReader):
    """Refuses a list of files far past the limit, which `zipfile` would load in one read."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > 400 * limits.ZIP_FILES:
            raise _too_many_files(_printable(Path(self.name).name))
        return super().read(size)


def _too_many_files(name: str) -> InputError:
    return InputError(f"{name} holds more than {limits.ZIP_FILES:,} files. Join them into one table.")


def _members(source: Source, path: Path, stack: ExitStack, *, alone: bool) -> list[Source]:
    """Return the files in a zip, or none if this is not one. Office files are zips too, but stay whole."""
    if not _start(source).startswith((b"PK\3\4", b"PK\5\6")):
        return []
    with reporting_damage(source.name), ExitStack() as opened:
        archive = _open_zip(opened.enter_context(_ZipReader(io.FileIO(path))))
        if {"[Content_Types].xml", "mimetype", "xl/workbook.xml"} & set(archive.namelist()):
            return []
        stack.push(opened.pop_all())
    entries = _checked_entries(source, archive)
    prefix = "" if alone else f"{source.name}/"
    return [
        Source(prefix + name, entry.file_size, partial(archive.open, entry), source.allowance)
        for name, entry in sorted(entries, key=_in_counting_order)
    ]


def _open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file, metadata_encoding="utf-8")  # macOS writes UTF-8 without saying so.
    except UnicodeDecodeError:
        return zipfile.ZipFile(file)


def _checked_entries(source: Source, archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    entries = []
    for entry in archive.infolist():
        name = _printable(entry.filename).replace("\\", "/")
        if _OUTSIDE.search(name):
            raise InputError(f"{source.name} names a path outside itself ({name[:80]}). Zip the files again.")
        if not name.endswith("/") and not _JUNK.search(name.removeprefix("./")):
            entries.append((name.removeprefix("./"), entry))
    if len(entries) > limits.ZIP_FILES:
        raise _too_many_files(source.name)
    if not entries:
        raise InputError(f"{source.name} holds no files.")
    source.allowance.unpack(source.name, [entry for _, entry in entries])
    return entries


def _start(source: Source) -> bytes:
    return next(source.blocks(size=512), b"")


def _inspect(source: Source, *, alone: bool) -> str:
    """Mark how the file is packed, and give the reason to pass it over, if there is one."""
    start = _start(source)
    if start.startswith(b"\x1f\x8b"):
        source.gzipped = True
        start = _start(source)
    source.start, source.workbook = start, start.startswith(b"PK\3\4")
    if source.workbook and source.suffix == ".zip":
        raise InputError(f"{source.name} is a zip inside another packed file. Unpack it first.")
    if not alone and _READ_ME.search(source.name):
        return "it describes the other files"
    # word2vec's own format, which starts with a count, is sometimes saved under these names too.
    named_pickle = source.suffix in _PICKLES and not start[:1].isdigit()
    for signature, what in _UNREADABLE.items():
        if re.match(signature, start, re.DOTALL) or (signature == _PICKLE and named_pickle):
            return f"it is {what}"
    return "" if start else "it is empty"
