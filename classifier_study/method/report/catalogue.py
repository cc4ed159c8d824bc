"""The names of the tables and figures that a study gives."""

from classifier_study.method.results import Report

TABLES = {
    "experiments": "Each comparison with its interval and p",
    "topics": "Every condition's scores, by topic",
    "assessors": "Agreement and scores, by stand-in",
    "learning-curves": "Max F1 by the number of labels",
    "recheck-curves": "Max F1 by the share of labels rechecked",
    "recheck": "The labels for the authority to recheck",
    "disputes": "The disputed documents, with their texts",
    "costs": "Labelling plus review, at the prices given",
    "excluded": "The topics left out, with the reason",
    "margins": "Every document's held-out margin",
}
FIGURES = {
    "ranking": "figure-1-ranking",
    "decisions": "figure-2-decisions",
    "strictness": "figure-3-strictness",
    "combination": "figure-4-combination",
    "random-errors": "figure-5-random-errors",
    "effort": "figure-6-effort",
    "learning-curve": "figure-7-learning-curve",
    "recheck": "figure-8-recheck",
}
"""Key to file name, less the extension. The first six are numbered as in the paper."""
FIGURE_FORMATS = ("svg", "pdf", "png")


def figures_of(report: Report) -> list[str]:
    """List those of `FIGURES` that the data support."""
    drawn = ["learning-curve", *(each.key for each in report.experiments if each.contrasts)]
    return [key for key in FIGURES if key in drawn]
