"""Running a reader on an upload, and keeping its report."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import msgspec

from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions, ReadReport, Skip, UnsureError
from evalsite.core.writing.tables import Table
from evalsite.workspace.models import Upload
from evalsite.workspace.store import write_file

SKIPS_SHOWN = 20


def read[T](upload: Upload, reader: Callable[[list[Path], ReadOptions], tuple[T, ReadReport]]) -> T | None:
    """Run a reader and note the outcome on the upload, which the caller saves. None if there is a problem."""
    content, report = None, ReadReport()
    upload.state, upload.problem = Upload.State.READ, ""
    try:
        content, report = reader(upload.paths, upload.options)
    except UnsureError as error:
        upload.state, upload.problem, report = Upload.State.UNSURE, error.problem, error.report
    except InputError as error:
        # The last good preview stays, so that a wrong correction can be corrected in turn.
        report = replace(upload.report, skipped=[])
        upload.state, upload.problem = Upload.State.REFUSED, str(error)
    write_file(upload.folder / "skipped.json", msgspec.json.encode(report.skipped))
    upload.skipped_count = len(report.skipped)
    upload.stored_report = msgspec.to_builtins(replace(report, skipped=report.skipped[:SKIPS_SHOWN]))
    return content


def correct(upload: Upload, options: ReadOptions) -> None:
    """Store the user's options and mark the upload as unread. The caller queues the job that reads it."""
    upload.stored_options = msgspec.to_builtins(options)
    upload.state, upload.problem = Upload.State.UNREAD, ""
    upload.save()


def skipped_rows(upload: Upload) -> Table:
    """Return every row and file that the reader left out."""
    stored = (upload.folder / "skipped.json").read_bytes() if upload.skipped_count else b"[]"
    rows = ((skip.file, skip.line, skip.reason) for skip in msgspec.json.decode(stored, type=list[Skip]))
    return Table("skipped", ["file", "line", "reason"], rows)
