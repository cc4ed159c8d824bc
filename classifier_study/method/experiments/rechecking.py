"""Rechecking: how much is won back if the authority relabels the documents that a stand-in's classifier doubts?"""

from collections.abc import Sequence
from dataclasses import astuple
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.classifiers.metrics import Floats, cutoffs, depth, max_f1
from classifier_study.method.classifiers.training import CrossValidation, as_labels
from classifier_study.method.design.topics import Panel
from classifier_study.method.experiments.contrasts import contrast, contrast_of
from classifier_study.method.experiments.significance import paired_bootstrap, paired_t_test
from classifier_study.method.results import (
    RECHECK_SHARES,
    Contrast,
    Experiment,
    Rechecked,
    Rechecking,
    TopicScores,
)
from evalsite.core.wording import number, share

ORDERS = ("doubt", "random")
_QUOTED = RECHECK_SHARES.index(0.05)
"""The share that the finding quotes. It is fixed, so that it cannot be picked for its luck."""
# A share of a gap that is smaller, or less sure, would be mostly noise.
_LEAST_GAP = 0.01
_GAP_P = 0.2


def doubt(margins: NDArray[np.float32], relevant: NDArray[np.bool_]) -> Floats:
    """Measure how far each document ranks on the wrong side of its label, by a stand-in's held-out margins.

    With r the share of documents that have a lower margin and q the share called irrelevant, that is `q - r` for a
    document called relevant and `r - q` for the rest.
    """
    lower = np.searchsorted(np.sort(margins), margins)
    return (lower - int(np.count_nonzero(~relevant))) * np.where(relevant, -1.0, 1.0) / len(margins)


def retrain(
    validation: CrossValidation, panel: Panel, margins: NDArray[np.float32], random: np.random.Generator
) -> NDArray[np.float32]:
    """Retrain with some of each stand-in's labels replaced by the authority's, given the stand-ins' margins.

    Returns held-out margins as stand-ins by `ORDERS` by `RECHECK_SHARES` by documents.
    """
    truth, size = panel.relevant[0], len(panel.documents)
    counts = np.maximum(np.rint(np.array(RECHECK_SHARES) * size), 1)
    labels = []
    for theirs, held_out in zip(panel.relevant[1:], margins, strict=True):
        most_doubted = np.lexsort((random.permutation(size), -doubt(held_out, theirs)))
        places = np.array([np.argsort(most_doubted), random.permutation(size)])
        labels.append(as_labels(np.where(places[:, None] < counts[:, None], truth, theirs)))
    return validation.margins(np.reshape(labels, (-1, size))).reshape(np.shape(labels))


def measure_rechecked(margins: NDArray[np.float32], truth: NDArray[np.bool_], recall: float) -> Rechecked:
    """Score one stand-in's part of what `retrain` gives."""
    by_doubt, at_random = (cutoffs(each, truth) for each in margins)
    return Rechecked(max_f1(by_doubt).tolist(), max_f1(at_random).tolist(), depth(by_doubt, recall).tolist())


def mean_rechecked(scores: Sequence[Rechecked | None]) -> Rechecked | None:
    """Average the scores, unless some are missing."""
    present = [astuple(each) for each in scores if each]
    return Rechecked(*np.mean(present, axis=0).tolist()) if len(present) == len(scores) else None


def rechecking(topics: Sequence[TopicScores]) -> tuple[Experiment, Rechecking | None]:
    """Test doubt against a random choice, on the mean of the shares."""
    mean = mean_rechecked([each.rechecked for each in topics])
    if mean is None:
        finding = "Left out: the study began before there was rechecking. Run it again."
        return Experiment("recheck", "Rechecking", "", finding, [], ""), None
    evidence = paired_t_test(
        [fmean(it.doubt) - fmean(it.random) for each in topics if (it := each.rechecked)]
    )
    if samples := topics[0].resampled:
        evidence = paired_bootstrap(np.subtract(samples["doubt"]["max_f1"], samples["random"]["max_f1"]))
    found = contrast_of(
        "max_f1",
        {"Rechecked at random": fmean(mean.random), "Rechecked by doubt": fmean(mean.doubt)},
        evidence,
    )
    gap, closed = contrast(topics, "max_f1", "cross", "self"), None
    if gap.difference >= _LEAST_GAP and gap.p is not None and gap.p < _GAP_P:
        closed = {it: [(score - gap.first) / gap.difference for score in getattr(mean, it)] for it in ORDERS}
    helps = found.significant and found.difference > 0
    finding = f"{_gain(mean, gap, closed)} {_verdict(found)}"
    return (
        Experiment("recheck", "Rechecking", "", finding, [found], ""),
        Rechecking(list(RECHECK_SHARES), mean.doubt, mean.random, helps, closed, finding),
    )


def _gain(mean: Rechecked, gap: Contrast, closed: dict[str, list[float]] | None) -> str:
    part = share(RECHECK_SHARES[_QUOTED])
    if closed is None:
        return (
            f"There is no clear gap to close. Rechecking the {part} most doubted labels takes max F1 from "
            f"{gap.first:.3f} to {mean.doubt[_QUOTED]:.3f}; a random {part} takes it to {mean.random[_QUOTED]:.3f}."
        )
    percents = (round(100 * closed[order][_QUOTED]) for order in ORDERS)
    by_doubt, at_random = (f"{number(percent)}%" if percent > 0 else "none" for percent in percents)
    return (
        f"Rechecking the {part} most doubted labels closes {by_doubt} of the gap; a random {part} closes {at_random}."
        f"{'' if gap.significant else ' The gap itself could be chance.'}"
    )


def _verdict(found: Contrast) -> str:
    if found.p is None:
        return "The data give no test of doubt against a random choice."
    if not found.significant:
        return f"Doubt did not clearly beat a random choice ({found.p_in_words})."
    return f"Doubt {'beats' if found.difference > 0 else 'does worse than'} a random choice ({found.p_in_words})."
