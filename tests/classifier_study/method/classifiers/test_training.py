import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.calibration import _sigmoid_calibration
from sklearn.metrics import precision_recall_curve
from sklearn.svm import SVC

from classifier_study.method.classifiers import training
from classifier_study.method.classifiers.calibration import decide
from classifier_study.method.classifiers.folds import deal, deal_inner, generator
from classifier_study.method.classifiers.training import CrossValidation
from classifier_study.method.design.collection import collect
from classifier_study.method.design.topics import Panel, select_topic
from classifier_study.method.experiments import topic_run
from classifier_study.method.experiments.conditions import condition_rows, training_labels
from classifier_study.method.study import study_features
from tests.classifier_study.made_up import QUICK, office_mail


def prepared(documents, judgments):
    collection = collect(documents, judgments)
    (panel,) = select_topic(collection, QUICK, "audit").panels
    return panel, study_features(collection, map(documents.get, collection.doc_ids), QUICK)


@given(arrays(bool, st.tuples(st.integers(1, 3), st.integers(1, 60))), st.integers(2, 10))
def test_folds_share_out_each_pattern_of_labels_and_the_authoritys_relevant_evenly(relevant, folds):
    dealt = deal(relevant, folds, np.random.default_rng(0))
    patterns = [(pattern == relevant.T).all(axis=1) for pattern in relevant.T]
    for members in [*patterns, relevant[0], slice(None)]:
        assert np.ptp(np.bincount(dealt[members], minlength=folds)) <= 1


def test_each_seed_topic_and_purpose_deals_its_own_folds():
    streams = [(0, "t", "folds"), (1, "t", "folds"), (0, "u", "folds"), (0, "t", "stability")]
    relevant = np.arange(60)[None] < 20
    assert len({deal(relevant, 10, generator(*stream)).tobytes() for stream in streams}) == len(streams)


@given(arrays(np.int8, (2, 40), elements=st.integers(-1, 1)))
def test_inner_folds_share_out_each_class_evenly(labels):
    for row, dealt in zip(
        labels, deal_inner(labels, 5, np.random.default_rng(0).permutation(40)), strict=True
    ):
        for members in (row > 0, row < 0, row != 0):
            assert np.ptp(np.bincount(dealt[members], minlength=5)) <= 1


def test_margins_and_decisions_are_those_of_a_plain_scikit_learn_loop():
    panel, features = prepared(*office_mail("audit"))
    dealt, shuffle = deal(panel.relevant, 10, np.random.default_rng(0)), np.arange(240)
    labels, kernel = training_labels(panel)[-1], (features @ features.T).toarray()

    def margins_after(train):
        model = SVC(kernel="precomputed", tol=1e-7).fit(kernel[train][:, train], labels[train])
        return model.decision_function(kernel[:, train])

    margins, probabilities = np.zeros(240), np.zeros(240)
    for fold in range(10):
        held, train = dealt == fold, (dealt != fold) & (labels != 0)
        margins[held] = margins_after(train)[held]
        (inner,) = deal_inner((labels * train)[None], 5, shuffle)
        inner_margins = np.choose(inner, [margins_after(train & (inner != part)) for part in range(5)])
        a, b = _sigmoid_calibration(inner_margins[train], labels[train])
        probabilities[held] = 1 / (1 + np.exp(a * margins[held] + b))

    validation = CrossValidation(features, dealt, QUICK)
    found, decisions = validation.classify(labels[None], shuffle)
    assert found[0] == pytest.approx(margins, abs=0.003)
    assert (decisions != decide(probabilities[None])).sum() <= 1
    precision, recall, _ = precision_recall_curve(panel.relevant[0], margins)
    best = (2 * precision * recall / (precision + recall + 1e-12)).max()
    assert validation.max_f1(labels[None], panel.relevant[0]) == pytest.approx([best], abs=0.005)


def test_large_topics_are_solved_in_parts_to_the_same_margins(monkeypatch):
    panel, features = prepared(*office_mail("audit"))
    validation = CrossValidation(features, deal(panel.relevant, 10, np.random.default_rng(0)), QUICK)
    labels, truth, shuffle = training_labels(panel), panel.relevant[0], np.arange(240)
    margins, scores = validation.classify(labels, shuffle)[0], validation.max_f1(labels, truth)
    monkeypatch.setattr(training, "_CELLS_A_CALL", 10_000)
    assert validation.classify(labels, shuffle)[0] == pytest.approx(margins, abs=0.003)
    assert validation.max_f1(labels, truth) == pytest.approx(scores, abs=0.005)


def test_the_authoritys_labels_reach_a_cross_classifier_through_nothing_but_the_folds(monkeypatch):
    panel, features = prepared(*office_mail("audit"))
    other = panel.relevant.copy()
    other[0] = np.random.default_rng(0).random(240) < 0.5
    monkeypatch.setattr(topic_run, "deal", lambda *_: np.int8(np.arange(240) % 10))
    real, scrambled = (
        topic_run._train(Panel(panel.assessors, panel.documents, relevant), features, QUICK, "audit")
        for relevant in (panel.relevant, other)
    )
    np.testing.assert_array_equal(real.margins[1:], scrambled.margins[1:])
    np.testing.assert_array_equal(real.decisions[1:], scrambled.decisions[1:])
    assert (real.decisions[0] != scrambled.decisions[0]).any()


def test_stand_ins_are_combined_and_ordered_by_prevalence_then_name():
    relevant = np.array([[1, 0, 0, 1], [1, 1, 0, 0], [1, 0, 0, 0], [1, 0, 1, 0]], bool)
    panel = Panel(["authority", "a", "b", "c"], np.arange(4), relevant)
    labels, rows = training_labels(panel).tolist(), condition_rows(panel)
    assert [rows[name] for name in ("cross", "conservative", "liberal")] == [[1, 2, 3], [2], [3]]
    combined = [labels[rows[name][0]] for name in ("union", "intersection", "agreed")]
    assert combined == [[1, 1, 1, -1], [1, -1, -1, -1], [1, 0, 0, -1]]
