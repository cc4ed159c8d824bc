"""Section 4: two conditions compared across topics, and the words for the result."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from classifier_study.method.experiments.significance import Evidence, paired_bootstrap, paired_t_test
from classifier_study.method.results import CONDITIONS, METRICS, Contrast, Scores, TopicScores
from evalsite.core.wording import SIGNIFICANCE, change


def mean_scores(scores: Sequence[Scores]) -> Scores:
    return {metric: fmean(each[metric] for each in scores) for metric in METRICS}


def contrast(topics: Sequence[TopicScores], metric: str, first: str, second: str) -> Contrast:
    """Compare two conditions, which every one of the topics has."""
    firsts, seconds = ([each.conditions[name][metric] for each in topics] for name in (first, second))
    means = {CONDITIONS[first]: fmean(firsts), CONDITIONS[second]: fmean(seconds)}
    if samples := topics[0].resampled:
        differences = np.subtract(samples[second][metric], samples[first][metric])
        return contrast_of(metric, means, paired_bootstrap(differences))
    return contrast_of(metric, means, paired_t_test(np.subtract(seconds, firsts)))


def contrast_of(metric: str, means: dict[str, float], evidence: Evidence) -> Contrast:
    """Make the record of two named means and the test of their difference."""
    (first_name, first), (second_name, second) = means.items()
    return Contrast(metric, first_name, second_name, first, second, second - first, *evidence)


def certainty(found: Contrast) -> str:
    """Say in a sentence whether the difference is more than chance."""
    if found.p is None:
        return "The data give no test of whether that is chance."
    if SIGNIFICANCE <= found.p <= found.least_p:
        return "There are too few samples to test whether that is chance."
    verdict = "is more than chance" if found.significant else "could be chance"
    return f"The difference {verdict} ({found.p_in_words})."


def quality(found: Contrast) -> str:
    """Word the second condition against the first, as in "5% worse"."""
    if not found.first:
        return "better" if found.second else "no different"
    return change(found.second / found.first, "worse", "better", "about as good")
