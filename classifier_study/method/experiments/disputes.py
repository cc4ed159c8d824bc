"""The documents of a topic on which a stand-in and the authority disagree."""

import numpy as np

from classifier_study.method.design.collection import Collection
from classifier_study.method.experiments.rankings import Rankings
from classifier_study.method.results import Dispute, Opinion


def disputed_columns(rankings: Rankings) -> list[int]:
    """Find the rankings' disputed columns, first those where the authority's classifier most doubts the authority."""
    _, labels, margins = rankings.by_assessor()
    disputed = np.flatnonzero((labels[1:] == -labels[0]).any(axis=0))
    columns: list[int] = disputed[np.argsort((labels[0] * margins[0])[disputed], kind="stable")].tolist()
    return columns


def describe_disputes(
    collection: Collection, topic: str, rankings: Rankings, columns: list[int], texts: list[str]
) -> list[Dispute]:
    """Describe the disputes in some of `disputed_columns`, given those documents' texts."""
    names, labels, margins = rankings.by_assessor()
    judgments = collection.of_topic(topic)
    wanted = judgments[:, np.isin(judgments[0], rankings.documents[columns])]
    given = {
        (doc, collection.assessors[who]): collection.labels[label] for doc, who, label in wanted.T.tolist()
    }
    disputes = []
    for column, text in zip(columns, texts, strict=True):
        document = int(rankings.documents[column])
        opinions = [
            Opinion(name, given.get((document, name)), bool(label > 0), float(margin))
            for name, label, margin in zip(names, labels[:, column], margins[:, column], strict=True)
            if label
        ]
        disputes.append(Dispute(rankings.doc_ids[column], text, opinions))
    return disputes
