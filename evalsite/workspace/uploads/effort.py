"""How much work reading an upload is, which decides whether a request or a worker does it."""

import io
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path

from evalsite.core.errors import InputError
from evalsite.core.reading.finding import find_sources
from evalsite.core.reading.sources import BLOCK_BYTES, reporting_damage

MARKUP_RATIO = 2
"""A workbook's XML is read at least this many times as fast as a table of the same size."""


def unpacks_within(paths: Sequence[Path], most: int) -> bool:
    """Tell whether some small files hold at most `most` bytes once zips, gzip and workbooks are unpacked."""
    with ExitStack() as stack, suppress(InputError):  # The reader will refuse them as quickly.
        for source in find_sources(paths, stack)[0]:
            data = b"".join(islice(source.blocks(), 1 + most // BLOCK_BYTES))
            most -= len(data)
            if source.workbook and most >= 0:
                with reporting_damage(source.name), zipfile.ZipFile(io.BytesIO(data)) as archive:
                    most -= sum(entry.file_size for entry in archive.infolist()) // MARKUP_RATIO
            if most < 0:
                return False
    return True
