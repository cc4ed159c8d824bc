"""Section 3.3: from margins to yes or no, by Platt's sigmoid and the cut-off of best expected F1."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from classifier_study.method.classifiers.metrics import Floats

_STEPS = 100
_HALVINGS = 30
_TOLERANCE = 1e-5


def fit_platt(margins: NDArray[np.float32], labels: NDArray[np.int8]) -> tuple[Floats, Floats]:
    """Find each row's slope and offset, so that `sigmoid(slope * margin + offset)` fits the labels best.

    Platt's smoothed targets, fitted by Newton's method with step halving (Lin, Lin and Weng, 2007).
    A label of 0 takes no part.
    """
    used = (labels != 0).astype(np.float64)
    positives, negatives = (labels > 0).sum(axis=1)[:, None], (labels < 0).sum(axis=1)[:, None]
    targets = used * np.where(labels > 0, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    x = margins * used
    # The loss is linear in the targets, so they enter only through these two sums.
    wanted = np.stack([np.einsum("ij,ij->i", targets, x), targets.sum(axis=1)], axis=1)
    fit = np.hstack([np.zeros((len(x), 1)), np.log((positives + 1) / (negatives + 1))])

    def evaluate(fit: Floats) -> tuple[Floats, Floats]:
        z = fit[:, :1] * x + fit[:, 1:]
        softplus = np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))
        return np.einsum("ij,ij->i", softplus, used) - (fit * wanted).sum(axis=1), np.exp(z - softplus) * used

    loss, p = evaluate(fit)
    for _ in range(_STEPS):
        step = _newton_step(x, p, wanted)
        if not step.any():
            break
        for _ in range(_HALVINGS):
            new_loss, p = evaluate(fit + step)
            worse = new_loss > loss + 1e-9
            if not worse.any():
                break
            step[worse] /= 2
        fit, loss = fit + step, new_loss
    return fit[:, 0], fit[:, 1]


def _newton_step(x: Floats, p: Floats, wanted: Floats) -> Floats:
    """Give each row's step, which is zero for those that have converged."""
    gradient = np.stack([np.einsum("ij,ij->i", p, x), p.sum(axis=1)], axis=1) - wanted
    weight = p * (1 - p)
    weighted = weight * x
    mixed = weighted.sum(axis=1)
    hessian = np.array([[np.einsum("ij,ij->i", weighted, x), mixed], [mixed, weight.sum(axis=1)]]).T
    step = -np.linalg.solve(hessian + 1e-9 * np.eye(2), gradient[..., None])[..., 0].astype(np.float64)
    step[np.abs(gradient).max(axis=1) < _TOLERANCE] = 0
    return step


def calibrate(
    inner_margins: NDArray[np.float32], labels: NDArray[np.int8], margins: NDArray[np.float32]
) -> Floats:
    """Turn each row of `margins` into probabilities, or into the training prevalence without a positive slope."""
    slope, offset = fit_platt(inner_margins, labels)
    prevalence = (labels > 0).sum(axis=1) / np.maximum(np.count_nonzero(labels, axis=1), 1)
    # Equal margins fit every slope alike, so the sign that comes out means nothing.
    highest = inner_margins.max(axis=1, where=labels != 0, initial=-np.inf)
    varied = highest > inner_margins.min(axis=1, where=labels != 0, initial=np.inf)
    learnt = (slope > 0) & varied & (prevalence > 0) & (prevalence < 1)
    return np.where(learnt[:, None], expit(slope[:, None] * margins + offset[:, None]), prevalence[:, None])


def decide(probabilities: Floats) -> NDArray[np.bool_]:
    """For each row, say yes to the top k that maximise `2 * sum(p[:k]) / (k + sum(p))`, splitting no tie."""
    ordered = -np.sort(-probabilities, axis=1)
    found = ordered.cumsum(axis=1)
    expected = found / (np.arange(1, found.shape[1] + 1) + found[:, -1:])
    # Along a run of equal probabilities this only rises or only falls, so its best lies at an end of a run.
    lowest = np.take_along_axis(ordered, expected.argmax(axis=1)[:, None], axis=1)
    return (probabilities >= lowest) & (probabilities > 0)
