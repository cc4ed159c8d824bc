"""One file's bytes, wherever it is packed, within the limit on what an upload unpacks to."""

import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.options import Progress, no_progress

BLOCK_BYTES = 1 << 18
PACKING_RATIO = 200
"""Real tables pack some 5 to 30 times. Only a bomb is both large and packed tighter than this."""
SMALL_BYTES = 50 * 10**6

_UNPACKING = (zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_DAMAGE = (*_UNPACKING, EOFError, OSError, RuntimeError, ValueError, KeyError, OverflowError)
_EXTENSION = re.compile(
    r"(\.(csv|tsv|tab|te?xt|dat|jsonl?|ndjson|xml|tbx|xls[xm]?|ods|qrels?|md))?(\.gz)?$", re.I
)


class Allowance:
    """How much one upload may unpack to."""

    def __init__(self, stored: int) -> None:
        # Only the command line takes more than an upload, and it streams what it reads.
        most = limits.ZIP_BYTES if stored <= limits.UPLOAD_BYTES else 20 * stored
        self.limit = min(most, max(SMALL_BYTES, PACKING_RATIO * stored))
        self.used = 0
        self.spanned_cells = self.filled_cells = 0
        """Of all its workbooks so far."""

    def spend(self, name: str, size: int) -> None:
        self.used += size
        if self.used > self.limit:
            raise InputError(
                f"{name} unpacks to too much. The limit is {limits.ZIP_BYTES // 10**9} GB, and "
                f"{PACKING_RATIO} times the packed size. Pack only the files that are needed."
            )

    def unpack(self, name: str, entries: Sequence[zipfile.ZipInfo]) -> None:
        """Spend the size of some members of a zip, and refuse a method whose memory is not bounded."""
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise InputError(
                f"{name} is packed in an unusual way. Zip it again with the standard method, Deflate."
            )
        self.spend(name, sum(entry.file_size for entry in entries))


@dataclass
class Source:
    name: str
    """The file's own name, or its path inside the folder or zip."""
    size: int
    open: Callable[[], IO[bytes]]
    allowance: Allowance
    gzipped: bool = False
    workbook: bool = False
    unpacked: int = 0
    start: bytes = b""
    """Its first bytes, unpacked."""
    encoding: str = ""
    """Set by a reader whose format states it."""

    @property
    def stem(self) -> str:
        return without_extension(self.name.rpartition("/")[2])

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def blocks(self, progress: Progress = no_progress, size: int = BLOCK_BYTES) -> Iterator[bytes]:
        with reporting_damage(self.name), self.open() as stored:
            stream = gzip.GzipFile(fileobj=stored) if self.gzipped else stored
            position = 0
            while block := stream.read(size):
                position += len(block)
                if self.gzipped and position > self.unpacked:
                    self.allowance.spend(self.name, position - self.unpacked)
                    self.unpacked = position
                yield block
                progress(stored.tell() / max(self.size, 1))


def part_of(progress: Progress, start: float, size: float) -> Progress:
    """Report the progress of one part of some work as the progress of the whole."""
    return lambda share: progress(min(1.0, start + size * min(1.0, share)))


def without_extension(name: str) -> str:
    """Remove a known extension. Others stay: qrels.ann and qrels.bo are two names."""
    return _EXTENSION.sub("", name, count=1) or name


def telling_paths(sources: Sequence[Source]) -> list[list[str]]:
    """Return each file's stem or, if stems repeat, its path less the start and the end that all share."""
    if len({source.stem for source in sources}) == len(sources):
        return [[source.stem] for source in sources]
    paths = [without_extension(source.name).replace(".zip/", "/").split("/") for source in sources]
    for end in (0, -1):
        while all(len(path) > 1 and path[end] == paths[0][end] for path in paths):
            for path in paths:
                del path[end]
    return paths


@contextmanager
def reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except PermissionError:
        raise InputError(f"{name} cannot be opened: permission denied.") from None
    except _DAMAGE:
        raise InputError(
            f"{name} is damaged, cut short or locked with a password. Save or download it again."
        ) from None
