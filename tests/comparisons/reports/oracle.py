"""Ratings and the rules for chance done the slow way, sharing no code with the product."""

from collections import Counter
from itertools import combinations
from math import sqrt
from statistics import fmean

import numpy as np
from scipy import optimize, stats


def jackknife(cells, group):
    """`cells` maps (evaluator, page) to a margin. Really deletes each group in turn."""
    groups = {group(cell) for cell in cells}
    means = [fmean(margin for cell, margin in cells.items() if group(cell) != gone) for gone in groups]
    return (len(means) - 1) / len(means) * sum((mean - fmean(cells.values())) ** 2 for mean in means)


def evidence(t, df):
    r = 1 / (df + 2)
    return sqrt(r) * ((1 + t * t / df) / (1 + r * t * t / df)) ** ((df + 1) / 2)


def tested(mean, variance, df, rule):
    """The interval's two ends and p, or None. The watching rule's interval is found by search."""
    if variance < 1e-12:
        return None
    error = sqrt(variance)
    if rule == "closing":
        return (*stats.t.interval(0.95, df, mean, error), 2 * stats.t.sf(abs(mean) / error, df))
    if evidence(1e9, df) <= 20:
        return None
    reach = optimize.brentq(lambda t: evidence(t, df) - 20, 0, 1e9, xtol=1e-12) * error
    return mean - reach, mean + reach, min(1, 1 / evidence(mean / error, df))


def effective(evaluators):
    each = Counter(evaluators).values()
    return sum(each) ** 2 / sum(n * n for n in each)


def for_other_people(cells, rule="closing"):
    people, pages = [evaluator for evaluator, _ in cells], {page for _, page in cells}
    if len(set(people)) < 2 or len(pages) < 2:
        return None
    ve, vp, vc = (jackknife(cells, group) for group in (lambda c: c[0], lambda c: c[1], lambda c: c))
    df = max(1, min(effective(people), len(pages)) - 1)
    return tested(fmean(cells.values()), max(ve + vp - vc, ve, vp), df, rule)


def for_these_people(cells, rule="closing"):
    pages = {page for _, page in cells}
    if len(pages) < 2:
        return None
    return tested(fmean(cells.values()), jackknife(cells, lambda c: c[1]), len(pages) - 1, rule)


def solved(systems, rows):
    """From rows of (evaluator, subject, a, b, cell): the ratings, and the differences that the rows determine."""
    design, unit = np.zeros((len(rows) + 1, systems)), np.eye(systems)
    for at, (_, _, a, b, _) in enumerate(rows):
        design[at] = unit[a] - unit[b]
    inverse = np.linalg.pinv(design, rcond=1e-10)
    found, spanned = inverse @ [*(row[4] for row in rows), 0], inverse @ design
    return found, {
        (a, b): found[a] - found[b]
        for a, b in combinations(range(systems), 2)
        if np.abs(spanned @ (unit[a] - unit[b]) - unit[a] + unit[b]).max() < 1e-8
    }


def ranking(systems, rows, rule="closing"):
    """The ratings; each pair's margin, interval and adjusted p; and each system's range of rank."""
    found, margins = solved(systems, rows)
    deletions = [
        [
            solved(systems, [row for row, its in zip(rows, groups, strict=True) if its != gone])[1]
            for gone in set(groups)
        ]
        for groups in ([row[0] for row in rows], [row[1] for row in rows], range(len(rows)))
    ]
    tests = dict.fromkeys(combinations(range(systems), 2))
    for pair, margin in margins.items():
        if all(pair in without for each in deletions for without in each):
            ve, vp, vc = (
                (len(each) - 1) / len(each) * sum((without[pair] - margin) ** 2 for without in each)
                for each in deletions
            )
            own = [[row for row in rows if system in row[2:4]] for system in pair]
            sizes = [size for its in own for size in (effective(r[0] for r in its), len({r[1] for r in its}))]
            tests[pair] = tested(margin, max(ve + vp - vc, ve, vp), max(1, min(sizes) - 1), rule)
    raw = sorted(test[2] if test else 1 for test in tests.values())
    adjusted = {
        pair: min(1, max((len(raw) - place) * p for place, p in enumerate(raw) if p <= test[2]))
        for pair, test in tests.items()
        if test
    }
    wins = [pair if margins[pair] > 0 else pair[::-1] for pair, p in adjusted.items() if p < 0.05]
    ranks = [
        (1 + sum(loser == each for _, loser in wins), systems - sum(winner == each for winner, _ in wins))
        for each in range(systems)
    ]
    return (
        found,
        {pair: (margins.get(pair), test and test[:2], adjusted.get(pair)) for pair, test in tests.items()},
        ranks,
    )
