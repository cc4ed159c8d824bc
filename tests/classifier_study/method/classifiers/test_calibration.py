import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.calibration import _sigmoid_calibration

from classifier_study.method.classifiers.calibration import calibrate, decide, fit_platt


def test_platts_sigmoid_is_that_of_scikit_learn_from_noise_to_full_separation():
    random = np.random.default_rng(0)
    labels = random.choice(np.array([1, -1, 0], np.int8), (8, 300), p=[0.05, 0.8, 0.15])
    signal = np.array([-1, 0, 0.01, 0.3, 1, 3, 10, 40])[:, None]
    margins = (labels * signal + random.normal(size=labels.shape)).astype(np.float32)
    for row, (slope, offset) in enumerate(zip(*fit_platt(margins, labels), strict=True)):
        used = labels[row] != 0
        expected = _sigmoid_calibration(margins[row, used].astype(float), labels[row, used])
        assert (-slope, -offset) == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize(
    ("inner", "labels", "prevalence"),
    [
        ([-1, 1, 1, 1, 9], [1, -1, -1, -1, 0], 0.25),
        ([-1, -1, -1, -1, -1], [1, -1, -1, -1, 0], 0.25),
        ([0.7, 0.7, 0.7, 0.7, 0.7], [1, -1, -1, -1, 0], 0.25),
        ([-1, -1, -1, -1, -1], [-1, -1, -1, -1, 0], 0),
        ([0, 0, 0, 0, 0], [0, 0, 0, 0, 0], 0),
    ],
)
def test_margins_that_teach_nothing_give_the_training_prevalence(inner, labels, prevalence):
    found = calibrate(np.float32([inner]), np.int8([labels]), np.float32([[-2, 0, 2]]))
    assert found.tolist() == [[prevalence] * 3]


@given(st.lists(st.sampled_from([0.01, 0.05, 0.2, 0.45, 0.5, 0.9]), min_size=1, max_size=20))
def test_the_cut_off_has_the_best_expected_f1_of_those_that_split_no_tie(values):
    p = np.array(values)

    def expected(chosen):
        return 2 * p[chosen].sum() / (chosen.sum() + p.sum())

    (found,) = decide(p[None])
    assert expected(found) == pytest.approx(max(expected(p >= lowest) for lowest in values))
    assert not set(p[found]) & set(p[~found])


def test_a_classifier_that_saw_nothing_relevant_says_yes_to_nothing():
    assert not decide(np.zeros((1, 5))).any()
