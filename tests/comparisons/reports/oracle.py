"""The rule for chance done the slow way, sharing no code with the product."""

from collections import Counter
from math import sqrt
from statistics import fmean

from scipy import stats


def jackknife(cells, group):
    """`cells` maps (evaluator, page) to a margin. Really deletes each group in turn."""
    groups = {group(cell) for cell in cells}
    means = [fmean(margin for cell, margin in cells.items() if group(cell) != gone) for gone in groups]
    return (len(means) - 1) / len(means) * sum((mean - fmean(means)) ** 2 for mean in means)


def student(cells, variance, df):
    if variance < 1e-12:
        return None
    mean, error = fmean(cells.values()), sqrt(variance)
    return (*stats.t.interval(0.95, df, mean, error), 2 * stats.t.sf(abs(mean) / error, df))


def for_other_people(cells):
    """The interval's two ends and p, or None."""
    each, pages = Counter(evaluator for evaluator, _ in cells).values(), {page for _, page in cells}
    if len(each) < 2 or len(pages) < 2:
        return None
    ve, vp, vc = (jackknife(cells, group) for group in (lambda c: c[0], lambda c: c[1], lambda c: c))
    effective = sum(each) ** 2 / sum(n * n for n in each)
    return student(cells, max(ve + vp - vc, ve, vp), max(1, min(effective, len(pages)) - 1))


def for_these_people(cells):
    pages = {page for _, page in cells}
    return student(cells, jackknife(cells, lambda c: c[1]), len(pages) - 1) if len(pages) > 1 else None
