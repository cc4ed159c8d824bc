"""Section 4.1: a classifier trained on the authority's labels (self) against one trained on a stand-in's (cross)."""

from collections.abc import Sequence

from classifier_study.method.experiments.contrasts import certainty, contrast, quality
from classifier_study.method.results import Experiment, TopicScores


def ranking(topics: Sequence[TopicScores]) -> Experiment:
    found = contrast(topics, "max_f1", "self", "cross")
    return Experiment(
        "ranking",
        "Ranking",
        "4.1",
        f"At its best cut-off, a ranking trained on a stand-in's labels is {quality(found)}. "
        f"{certainty(found)}",
        [found, contrast(topics, "auc", "self", "cross")],
        "Max F1 was 0.738 for the authority and 0.637 for the stand-ins, 14% worse (p < 0.0001).",
    )


def decisions(topics: Sequence[TopicScores], all_relevant_f1: float) -> Experiment:
    found = contrast(topics, "f1", "self", "cross")
    return Experiment(
        "decisions",
        "Yes-or-no decisions",
        "4.1",
        f"Choosing its own cut-off, a classifier trained on a stand-in's labels is {quality(found)}. "
        f"{certainty(found)} Calling every document relevant would score {all_relevant_f1:.3f}.",
        [found],
        "F1 was 0.629 for the authority and 0.456 for the stand-ins, 28% worse.",
    )
