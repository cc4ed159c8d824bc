import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as oracle

from classifier_study.method.classifiers.metrics import measure
from classifier_study.method.results import Agreement

# Few distinct margins, so that ties are everywhere.
documents = st.lists(
    st.tuples(st.integers(-3, 3), st.booleans(), st.booleans(), st.integers(1, 3)), min_size=2, max_size=30
).filter(lambda rows: len({row[2] for row in rows}) == 2)


def columns(rows):
    margins, decisions, truth, weights = map(np.array, zip(*rows, strict=True))
    return margins.astype(np.float32), decisions, truth, weights


@given(documents, st.sampled_from([0.1, 0.7, 0.75, 1.0]))
def test_the_measures_are_those_of_scikit_learn(rows, recall):
    margins, decisions, truth, _ = columns(rows)
    cuts = [margins >= margin for margin in set(margins)]
    expected = [
        max(oracle.f1_score(truth, cut) for cut in cuts),
        oracle.f1_score(truth, decisions),
        oracle.roc_auc_score(truth, margins),
        min(cut.mean() for cut in cuts if truth[cut].sum() / truth.sum() >= recall),
    ]
    assert measure(margins[None], decisions[None], truth, recall)[0] == pytest.approx(expected)


@given(documents)
def test_a_weight_counts_as_that_many_copies_and_zero_as_none(rows):
    *values, weights = columns(rows)
    weights = np.append(weights, 0)
    margins, decisions, truth = (np.append(each, each.max()) for each in values)
    weighted = measure(margins[None], decisions[None], truth, 0.75, weights[None].astype(float))
    margins, decisions, truth = (each.repeat(weights) for each in (margins, decisions, truth))
    assert weighted == pytest.approx(measure(margins[None], decisions[None], truth, 0.75))


@given(documents.filter(lambda rows: len({row[1] for row in rows}) == 2))
def test_agreement_is_that_of_scikit_learn(rows):
    _, theirs, truth, _ = columns(rows)
    found = Agreement(len(truth), truth.sum(), theirs.sum(), (truth & theirs).sum())
    expected = [
        score(truth, theirs) for score in (oracle.f1_score, oracle.jaccard_score, oracle.cohen_kappa_score)
    ]
    assert [found.f1, found.overlap, found.kappa] == pytest.approx(expected)


def test_depth_stops_at_the_document_that_reaches_the_recall_exactly():
    truth, margins = np.arange(200) < 100, -np.arange(200, dtype=np.float32)
    assert measure(margins[None], truth[None], truth, 0.55)[0, 3] == 55 / 200
