"""Small made-up studies."""

import csv
from functools import cache
from pathlib import Path

from classifier_study.method.design.collection import collect
from classifier_study.method.design.judgments import Judgment
from classifier_study.method.settings import Settings
from evalsite.core.writing.tables import Table

QUICK = Settings("senior", simulations=5)
SAMPLES = Path(__file__).parents[2] / "static" / "samples"


def sample_tables():
    """The sample study's documents and judgments."""
    tables = {}
    for role in ("documents", "judgments"):
        header, *rows = csv.reader((SAMPLES / f"{role}.csv").read_text("utf-8").splitlines())
        tables[role] = Table(role, header, rows)
    return tables


@cache
def office_mail(*topics):
    """The sample's documents, and its judgments of some topics."""
    tables = sample_tables()
    judgments = [Judgment(*map(str, row)) for row in tables["judgments"].rows if row[0] in topics]
    return dict(tables["documents"].rows), judgments


def judged(topic="t", **assessors):
    """Judgments from one string an assessor, with a character a document and "." for unjudged."""
    return [
        Judgment(topic, f"d{number}", assessor, label)
        for assessor, labels in assessors.items()
        for number, label in enumerate(labels)
        if label != "."
    ]


def collected(judgments, extra=()):
    return collect({*extra, *(judgment.doc_id for judgment in judgments)}, judgments)
