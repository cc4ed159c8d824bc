"""Sections 4.1 and 4.2: whose labels a classifier is trained on."""

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.classifiers.training import as_labels
from classifier_study.method.design.topics import Panel

COMBINATIONS = ("union", "intersection", "agreed")


def training_labels(panel: Panel) -> NDArray[np.int8]:
    """Give a row for each assessor, then one for each of `COMBINATIONS` if there are stand-ins to combine."""
    labels = as_labels(panel.relevant)
    if len(panel.assessors) == 2:
        return labels
    union, intersection = labels[1:].max(axis=0), labels[1:].min(axis=0)
    return np.vstack([labels, union, intersection, union * (union == intersection)])


def condition_rows(panel: Panel) -> dict[str, list[int]]:
    """List, for each condition that the panel supports, the rows of `training_labels` that it averages."""
    stand_ins = list(range(1, len(panel.assessors)))
    rows = {"self": [0], "cross": stand_ins}
    if len(stand_ins) > 1:
        # The sort is stable, so the order by name breaks ties.
        by_prevalence = sorted(stand_ins, key=lambda row: int(panel.relevant[row].sum()))
        rows |= {"conservative": by_prevalence[:1], "liberal": by_prevalence[-1:]}
        rows |= {name: [row] for row, name in enumerate(COMBINATIONS, len(panel.assessors))}
    return rows
