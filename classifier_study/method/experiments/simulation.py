"""Section 4.3: is a stand-in's disagreement more or less harmful than as much random disagreement?"""

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.classifiers.training import CrossValidation, as_labels
from classifier_study.method.design.topics import Panel
from classifier_study.method.experiments.significance import tail_p
from classifier_study.method.results import Simulated


def simulate_assessors(
    truth: NDArray[np.bool_], stand_in: NDArray[np.bool_], number: int, random: np.random.Generator
) -> NDArray[np.bool_]:
    """Assessors with exactly the stand-in's false positives and false negatives, on random documents.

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
