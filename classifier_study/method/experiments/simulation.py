"""Section 4.3: is a stand-in's disagreement more or less harmful than as much random disagreement?"""

from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.classifiers.training import CrossValidation, as_labels
from classifier_study.method.design.topics import Panel
from classifier_study.method.experiments.contrasts import certainty, contrast_of, quality
from classifier_study.method.experiments.significance import Evidence, least_tail_p, paired_t_test, tail_p
from classifier_study.method.results import Experiment, Simulated, TopicResult
from classifier_study.method.settings import Settings


def simulate_assessors(
    truth: NDArray[np.bool_], stand_in: NDArray[np.bool_], number: int, random: np.random.Generator
) -> NDArray[np.bool_]:
    """Make assessors with exactly the stand-in's false positives and false negatives, on random documents.

    Shuffling the stand-in's labels within each of the authority's classes keeps both counts.
    """
    simulated = np.tile(stand_in, (number, 1))
    for members in (truth, ~truth):
        simulated[:, members] = random.permuted(simulated[:, members], axis=1)
    return simulated


def random_disagreement(
    validation: CrossValidation, panel: Panel, actual: float, random: np.random.Generator
) -> Simulated | None:
    """Place the first stand-in's max F1, `actual`, among those of simulated assessors."""
    number = validation.settings.simulations
    if not number:
        return None
    truth, stand_in = panel.relevant[:2]
    labels = as_labels(simulate_assessors(truth, stand_in, number, random))
    scores = validation.max_f1(labels, truth)
    low, median, high = np.quantile(scores, [0.025, 0.5, 0.975]).tolist()
    return Simulated(
        panel.assessors[1], actual, float(scores.mean()), median, low, high, tail_p(scores - actual)
    )


def _against_band(topics: list[Simulated]) -> str:
    """Say how often the actual stand-in falls outside the simulations' band."""
    above = sum(each.actual > each.high for each in topics)
    below = sum(each.actual < each.low for each in topics)
    if len(topics) == 1:
        return f"The stand-in is {'above' if above else 'below' if below else 'within'} the simulations' 95% band."
    return (
        f"The stand-in is outside the simulations' 95% band in {above + below:,} of {len(topics):,} topics: "
        f"above in {above:,}, below in {below:,}."
    )


def random_errors(results: list[TopicResult], settings: Settings) -> Experiment:
    finding, contrasts = "Left out: the number of simulated assessors is 0.", []
    if topics := [each.simulated for each in results if each.simulated]:
        evidence = paired_t_test([each.actual - each.median for each in topics])
        if len(topics) == 1:
            (only,) = topics
            band = only.actual - only.high, only.actual - only.low
            evidence = Evidence(
                band, only.p, "rank among the simulations", least_tail_p(settings.simulations)
            )
        simulated, actual = fmean(each.median for each in topics), fmean(each.actual for each in topics)
        contrasts = [
            contrast_of("max_f1", {"Median simulation": simulated, "Actual stand-in": actual}, evidence)
        ]
        finding = (
            f"Training on the first stand-in by name is {quality(contrasts[0])}, compared with simulated "
            f"assessors who make as many errors at random. {certainty(contrasts[0])} {_against_band(topics)}"
        )
    paper = "Max F1 was 0.633 against a median simulation of 0.615 (p < 0.05), and outside in 7 of 39 topics."
    return Experiment("random-errors", "Real or random disagreement", "4.3", finding, contrasts, paper)
