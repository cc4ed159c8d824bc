"""The files that users bring, and the record of how they were read."""

from evalsite.workspace.models import Upload
from evalsite.workspace.uploads.effort import unpacks_within
from evalsite.workspace.uploads.files import Source, delete, receiving, temporary, with_added
from evalsite.workspace.uploads.reports import correct, read, skipped_rows

__all__ = [
    "Source",
    "correct",
    "delete",
    "is_quick",
    "read",
    "receiving",
    "skipped_rows",
    "temporary",
    "with_added",
]

QUICK_BYTES = 1_500_000
"""Files that unpack to this much at most are read while the user waits, with no worker needed."""


def is_quick(*uploads: Upload) -> bool:
    """Tell whether reading these takes a moment at most."""
    if sum(upload.size for upload in uploads) > QUICK_BYTES:
        return False
    return unpacks_within([path for upload in uploads for path in upload.paths], QUICK_BYTES)
