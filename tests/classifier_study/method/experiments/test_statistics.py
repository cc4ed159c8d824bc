from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from classifier_study.method.classifiers import stability
from classifier_study.method.design.topics import Panel
from classifier_study.method.experiments.curves import matches
from classifier_study.method.experiments.significance import (
    bootstrap_weights,
    paired_bootstrap,
    paired_t_test,
)
from classifier_study.method.experiments.simulation import random_disagreement, simulate_assessors
from classifier_study.method.results import Curve
from classifier_study.method.settings import Settings


@given(st.lists(st.integers(-50, 50), min_size=2, max_size=40).filter(lambda values: len(set(values)) > 1))
def test_the_t_test_is_that_of_scipy(values):
    differences = np.array(values) / 100
    expected, found = stats.ttest_1samp(differences, 0), paired_t_test(differences)
    assert (found.p, *found.interval) == pytest.approx((expected.pvalue, *expected.confidence_interval()))


@pytest.mark.parametrize(("differences", "p"), [([0.1], None), ([0.1, 0.1], None), ([0, 0], 1)])
def test_no_spread_never_reads_as_significant(differences, p):
    assert paired_t_test(differences).p == p


def test_the_bootstrap_interval_of_a_mean_is_that_of_scipy():
    values = np.random.default_rng(1).normal(0.2, 1, 400)
    weights = np.vstack(list(bootstrap_weights(400, np.random.default_rng(2))))
    found = paired_bootstrap(weights @ values / 400)
    expected = stats.bootstrap([values], np.mean, method="percentile", rng=3).confidence_interval
    assert found.interval == pytest.approx(tuple(expected), abs=0.012)
    assert (found.p < 0.05) == (expected.low > 0)


@given(arrays(np.float32, (4, 12), elements=st.integers(0, 4)))
def test_mean_tau_is_that_of_scipy(rankings):
    varied = [row for row in rankings if np.ptp(row)]
    taus = [stats.kendalltau(*pair).statistic for pair in combinations(varied, 2)]
    assert stability.mean_kendall_tau(rankings) == (pytest.approx(np.mean(taus)) if taus else None)


def test_tau_is_the_same_block_by_block(monkeypatch):
    rankings = np.random.default_rng(0).normal(size=(5, 33)).astype(np.float32)
    whole = stability.mean_kendall_tau(rankings)
    monkeypatch.setattr(stability, "_CELLS_A_BLOCK", 700)
    assert stability.mean_kendall_tau(rankings) == whole


def test_simulated_assessors_make_exactly_the_stand_ins_errors_in_other_places():
    random = np.random.default_rng(0)
    truth, stand_in = random.random((2, 200)) < 0.3
    simulated = simulate_assessors(truth, stand_in, 81, random)
    assert set((simulated & ~truth).sum(axis=1)) == {(stand_in & ~truth).sum()}
    assert set((~simulated & truth).sum(axis=1)) == {(~stand_in & truth).sum()}
    assert len(np.unique(simulated, axis=0)) == 81


def test_the_band_holds_the_middle_95_percent_of_the_simulations():
    panel = Panel(["a", "b"], np.arange(4), np.array([[1, 1, 0, 0], [1, 0, 1, 0]], bool))
    validation = SimpleNamespace(settings=Settings("a"), max_f1=lambda *_: np.linspace(0, 1, 81))
    found = random_disagreement(validation, panel, 0.99, np.random.default_rng(0))
    assert (found.low, found.median, found.high, found.p) == pytest.approx((0.025, 0.5, 0.975, 4 / 82))


def test_stability_is_measured_on_a_tenth_that_no_fold_model_learnt_from():
    def solve(problems):
        unseen = ~problems.any(axis=0)
        assert (len(problems), unseen.sum()) == (10, 10)
        return np.where(unseen, np.arange(100), np.random.default_rng(0).random(problems.shape))

    panel = Panel(["a", "b"], np.arange(100), np.tile(np.arange(100) < 30, (2, 1)))
    validation = SimpleNamespace(settings=Settings("a"), solve=solve)
    assert stability.stability(validation, panel, np.random.default_rng(0)) == pytest.approx(1)


def test_matching_numbers_of_labels_are_read_off_the_curve():
    found = matches(Curve([10, 100, 1000], authority=[0.2, 0.5, 0.7], stand_in=[0.3, 0.4, 0.6]))
    assert [match.stand_in_labels for match in found] == [10, pytest.approx(10**2.5), None]
