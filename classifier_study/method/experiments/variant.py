"""The variant: do self against cross, and rechecking, come out alike beyond TF-IDF and an SVM?"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.classifiers import estimators
from classifier_study.method.experiments import self_and_cross
from classifier_study.method.experiments.contrasts import certainty, mean_scores, quality
from classifier_study.method.experiments.rechecking import rechecking
from classifier_study.method.results import Contrast, TopicResult, Variant
from classifier_study.method.settings import Settings
from evalsite.core.errors import InputError


@dataclass(frozen=True)
class Learner:
    """The variant's features and classifier. Where either is None, it is the paper's."""

    name: str
    vectors: NDArray[np.float32] | None
    estimator: Any


def choose_learner(
    settings: Settings, vectors: NDArray[np.float32] | None, estimator: Any = None
) -> Learner | None:
    """Give the variant's learner, or None if the study has no variant."""
    if estimator is not None:
        if settings.classifier != "svm":
            raise InputError(f"Give either an estimator or the classifier “{settings.classifier}”, not both.")
        name, estimator = type(estimator).__name__, estimators.seeded(estimator, settings.seed)
    elif settings.classifier == "logistic":
        name, estimator = "logistic regression", estimators.logistic_regression(settings.c)
    elif vectors is not None:
        name = "SVM"
    else:
        return None
    return Learner(f"{name} on {'TF-IDF' if vectors is None else 'document vectors'}", vectors, estimator)


def variant(results: list[TopicResult], papers: Contrast, all_relevant_f1: float) -> Variant | None:
    """Gather the variant's scores. `papers` is self against cross, in max F1, with the paper's classifier."""
    topics = [each.variant for each in results if each.variant]
    if not topics:
        return None
    name, (recheck_experiment, recheck) = topics[0].name, rechecking(topics)
    ranking = self_and_cross.ranking(topics)
    found = ranking.contrasts[0]
    experiments = [ranking, self_and_cross.decisions(topics, all_relevant_f1), recheck_experiment]
    return Variant(
        name=name,
        means={it: mean_scores([each.conditions[it] for each in topics]) for it in ("self", "cross")},
        finding=f"With {name}, a stand-in's labels make ranking {quality(found)} (with the paper's classifier, "
        f"{quality(papers)}). {certainty(found)} {recheck_experiment.finding}",
        experiments=[
            replace(each, title=f"{each.title}, {name}", section="", paper="") for each in experiments
        ],
        recheck=recheck,
    )
