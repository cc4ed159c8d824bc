"""Small made-up studies."""

from functools import cache

from classifier_study import samples
from classifier_study.method.design.collection import collect
from classifier_study.method.design.judgments import Judgment
from classifier_study.method.settings import Settings

QUICK = Settings("senior", simulations=5)


@cache
def office_mail(*topics):
    """The sample's documents, and its judgments of some topics."""
    tables = samples.sample_tables()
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
