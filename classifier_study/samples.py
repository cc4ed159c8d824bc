"""The sample study: made-up office mail, with made-up judgments of six topics by three assessors."""

import csv
from pathlib import Path

from django.contrib.staticfiles import finders

from evalsite.core.writing.tables import Table

AUTHORITY = "senior"


def sample_path(role: str) -> Path:
    """Find the file of "documents" or "judgments"."""
    return Path(str(finders.find(f"samples/{role}.csv")))


def sample_tables() -> dict[str, Table]:
    """Load the documents and the judgments."""
    tables = {}
    for role in ("documents", "judgments"):
        header, *rows = csv.reader(sample_path(role).read_text("utf-8").splitlines())
        tables[role] = Table(role, header, rows)
    return tables
