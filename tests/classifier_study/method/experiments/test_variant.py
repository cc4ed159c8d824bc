from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import SVC

from classifier_study.method.study import run_study
from evalsite.core.errors import InputError
from evalsite.core.wording import by_name
from tests.classifier_study.made_up import QUICK, office_mail
from tests.classifier_study.method.classifiers.test_training import prepared

SMALL = replace(QUICK, leave_out=("contractor",), folds=3, inner_folds=2, simulations=0)


@pytest.fixture(scope="module")
def vectors():
    """A random projection of the texts, in rows of very different lengths."""
    documents, judgments = office_mail("audit")
    features, random = prepared(documents, judgments)[1], np.random.default_rng(0)
    rows = features @ random.normal(size=(features.shape[1], 100)) * random.uniform(0.1, 50, (240, 1))
    return dict(zip(by_name(documents), rows, strict=True))


@pytest.mark.parametrize(
    ("classifier", "oracle", "name"),
    [
        ("svm", SVC(kernel="linear", tol=1e-6), "SVM on document vectors"),
        ("logistic", LogisticRegression(), "logistic regression on document vectors"),
    ],
)
def test_a_variant_scores_as_scikit_learn_does_on_the_papers_folds(vectors, classifier, oracle, name):
    documents, judgments = office_mail("audit")
    outcome = run_study(documents, judgments, replace(SMALL, classifier=classifier), vectors=vectors)
    folds = {row[2]: row[3] for row in outcome.table("margins").rows}
    rows = np.array([vectors[doc_id] / np.linalg.norm(vectors[doc_id]) for doc_id in folds])
    given = {(each.assessor, each.doc_id): int(each.label) for each in judgments}
    for condition, assessor in (("self", "senior"), ("cross", "junior")):
        labels, truth = ([given[who, doc_id] for doc_id in folds] for who in (assessor, "senior"))
        split = PredefinedSplit(list(folds.values()))
        margins = cross_val_predict(oracle, rows, labels, cv=split, method="decision_function")
        expected = roc_auc_score(truth, margins)
        assert outcome.report.variant.means[condition]["auc"] == pytest.approx(expected, abs=0.002)
    assert outcome.report.variant.name == name
    assert len(outcome.report.variant.recheck.doubt) == 4
    assert outcome.report.means == run_study(documents, judgments, SMALL).report.means


def test_the_papers_classifier_as_an_estimator_gives_the_papers_result():
    report = run_study(
        *office_mail("audit", "hiring"), SMALL, estimator=SVC(kernel="linear", tol=1e-6)
    ).report
    assert report.variant.name == "SVC on TF-IDF"
    for condition, scores in report.variant.means.items():
        assert scores == pytest.approx(report.means[condition], abs=0.01)
    assert report.variant.recheck.random == pytest.approx(report.recheck.random, abs=0.01)


def test_an_estimator_that_draws_random_numbers_takes_the_studys_seed_and_is_left_unfitted():
    estimator = SGDClassifier()
    first, second = (run_study(*office_mail("audit"), SMALL, estimator=estimator).report for _ in range(2))
    assert first == second
    assert (estimator.random_state, hasattr(estimator, "coef_")) == (None, False)


def test_any_object_with_a_decision_function_will_do(vectors):
    class Centroid:
        def fit(self, rows, labels):
            self.direction = rows[labels > 0].mean(axis=0) - rows[labels < 0].mean(axis=0)

        def decision_function(self, rows):
            return rows @ self.direction

    report = run_study(*office_mail("audit"), SMALL, vectors=vectors, estimator=Centroid()).report
    assert report.variant.means["self"]["auc"] > 0.6


@pytest.mark.parametrize("estimator", [MultinomialNB(), SVC, "logistic"])
def test_what_has_no_decision_function_is_refused(estimator):
    with pytest.raises(InputError, match="decision_function"):
        run_study(*office_mail("audit"), SMALL, estimator=estimator)
