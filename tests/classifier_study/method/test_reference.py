"""Real data, against figures from a plain scikit-learn implementation of the method."""

import csv
import json
from functools import partial

import pytest

from classifier_study.method.results import METRICS
from classifier_study.method.settings import Settings
from classifier_study.method.study import run_study

CONDITIONS = ["conservative", "liberal", "union", "intersection", "agreed"]
REFERENCE = {
    "cystic-fibrosis": {
        "settings": Settings("REW", unjudged="irrelevant", simulations=0),
        "topics": 64,
        "self": [0.607, 0.548, 0.919, 0.098],
        "cross": [0.575, 0.495, 0.908, 0.109],
        "others": [0.570, 0.559, 0.577, 0.555, 0.588],
        "closed": {"doubt": [0.69, 0.87, 1.02, 1.07], "random": [0.01, 0.02, 0.10, 0.17]},
        "within": 0.006,
    },
    "cebab": {
        "settings": Settings("diner", simulations=0),
        "topics": 8,
        "self": [0.734, 0.728, 0.832, 0.456],
        "cross": [0.711, 0.664, 0.804, 0.482],
        "others": [0.708, 0.713, 0.718, 0.705, 0.719],
        "closed": {"doubt": [0.09, 0.34, 0.52, 0.79], "random": [0.05, 0.09, 0.12, 0.25]},
        "within": 0.003,
    },
}
# Some means are closer than the tolerance, so their order is held too. The first ranks worse than the second.
ORDERED = {
    "cystic-fibrosis": [("liberal", "conservative"), ("conservative", "union"), ("intersection", "liberal")],
    "cebab": [("conservative", "liberal"), ("liberal", "union"), ("intersection", "conservative")],
}


@pytest.mark.parametrize("name", REFERENCE)
def test_every_reference_figure_is_met(shared_data, name):
    folder, expected = shared_data / "studies" / name, REFERENCE[name]
    with (folder / "documents.jsonl").open() as lines, (folder / "judgments.csv").open() as rows:
        documents = {each["doc_id"]: each["text"] for each in map(json.loads, lines)}
        report = run_study(documents, list(csv.reader(rows))[1:], expected["settings"]).report
    close = partial(pytest.approx, abs=expected["within"])
    best = {condition: scores["max_f1"] for condition, scores in report.means.items()}
    assert report.topics == expected["topics"]
    for condition in ("self", "cross"):
        assert [report.means[condition][metric] for metric in METRICS] == close(expected[condition])
    assert [best[condition] for condition in CONDITIONS] == close(expected["others"])
    assert all(best[worse] < best[better] for worse, better in ORDERED[name])
    for order, shares in expected["closed"].items():
        scores = [best["cross"] + share * (best["self"] - best["cross"]) for share in shares]
        assert getattr(report.recheck, order) == pytest.approx(scores, abs=0.005)
        assert report.recheck.gap_closed[order] == pytest.approx(shares, abs=0.2)
    assert report.recheck.doubt_helps
