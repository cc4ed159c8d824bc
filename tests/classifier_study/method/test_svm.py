import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from benchmarks import solver as benchmark
from classifier_study.method import svm
from classifier_study.method.svm import solver

ACCURACY = 0.003
EVERY_C = [0.01, 0.1, 1, 10, 100]


def assert_like_libsvm(rows, labels, c=1.0):
    rows, labels = np.asarray(rows, float), np.array(labels, np.int8, ndmin=2)
    found = svm.margins(csr_array(rows), labels, c=c)
    assert (found.shape, found.dtype) == (labels.shape, np.float32)
    for problem, margins in zip(labels, found, strict=True):
        used = problem != 0
        if len(set(problem[used])) == 2:
            exact = SVC(kernel="linear", tol=1e-7, C=c).fit(rows[used], problem[used]).decision_function(rows)
        else:
            exact = np.sign(problem.sum())
        np.testing.assert_allclose(margins, exact, rtol=0, atol=ACCURACY)


def made_up(documents, terms, problems, seed=0):
    """Unit rows in which a few terms are common and most are rare, and labels with a tenth held out."""
    random = np.random.default_rng(seed)
    rows = normalize(random.poisson(2 / np.arange(1, terms + 1), (documents, terms)))
    return rows, random.choice(np.int8([1, -1, 0]), (problems, documents), p=[0.3, 0.6, 0.1])


@st.composite
def small_topics(draw):
    """Documents are drawn from a pool with an empty one in it, so duplicates and empty ones are common."""
    counts = st.lists(st.integers(0, 3), min_size=(terms := draw(st.integers(1, 12))), max_size=terms)
    pool = [[0] * terms, *draw(st.lists(counts, min_size=1, max_size=20))]
    rows = draw(st.lists(st.sampled_from(pool), min_size=2, max_size=25))
    problem = st.lists(st.sampled_from([1, -1, 0]), min_size=len(rows), max_size=len(rows))
    return normalize(rows), draw(st.lists(problem, min_size=1, max_size=4))


@given(small_topics(), st.floats(-2, 2))
def test_small_awkward_topics_get_libsvms_margins(topic, exponent):
    assert_like_libsvm(*topic, c=10**exponent)


@given(st.integers(2, 120), st.integers(50, 600), st.sampled_from(EVERY_C), st.integers(0, 2**32))
def test_topics_shaped_like_text_get_libsvms_margins(documents, terms, c, seed):
    assert_like_libsvm(*made_up(documents, terms, 2, seed), c=c)


@pytest.mark.parametrize("c", EVERY_C)
class TestAwkwardCases:
    def test_duplicates_with_opposite_labels(self, c):
        rows, labels = made_up(30, 100, 3)
        assert_like_libsvm(np.vstack([rows, rows[:15]]), np.hstack([labels, -labels[:, :15]]), c)

    @pytest.mark.parametrize("empty", [1, 20, 40])
    def test_empty_documents(self, c, empty):
        rows, labels = made_up(40, 100, 3)
        rows[:empty] = 0
        assert_like_libsvm(rows, labels, c)

    def test_one_positive_or_one_negative(self, c):
        labels = 2 * np.eye(3, 60) - 1
        assert_like_libsvm(made_up(60, 200, 0)[0], np.vstack([labels, -labels]), c)

    def test_documents_that_are_mostly_boilerplate(self, c):
        rows, labels = made_up(60, 200, 3)
        assert_like_libsvm(normalize(np.hstack([rows, np.ones((60, 20))])), labels, c)

    def test_a_handful_of_labels_among_many_documents(self, c):
        rows, labels = made_up(300, 400, 12)
        assert_like_libsvm(rows, labels * (np.arange(300) < np.arange(2, 14)[:, None]), c)


@pytest.mark.parametrize("labelled", [2, 3, 5, 10])
def test_the_first_points_of_a_learning_curve_take_little_work(monkeypatch, labelled):
    monkeypatch.setattr(solver, "MAX_SWEEPS", 200)
    monkeypatch.setattr(solver, "SPARE_VISITS", 0)
    rows, labels = made_up(80, 70, 2 * solver.LANES)
    chosen = np.random.default_rng(0).random(labels.shape).argsort(axis=1) < labelled
    assert_like_libsvm(rows, labels * chosen)


def test_an_intercept_that_could_lie_anywhere_in_an_interval_takes_its_middle():
    # Both multipliers stop at c, so the weight is 0.1 and any intercept from -1 to 0.9 is optimal.
    found = svm.margins(csr_array([[1.0], [0.0]]), np.int8([[1, -1]]), c=0.1)
    np.testing.assert_allclose(found, [[0.05, -0.05]], atol=1e-6)


def test_one_class_or_none_gives_a_constant_margin():
    labels = np.int8([[1, 1, 0], [0, -1, -1], [0, 0, 0], [1, -1, 0]])
    assert svm.margins(csr_array(np.eye(3)), labels)[:3].tolist() == [[1] * 3, [-1] * 3, [0] * 3]


@pytest.mark.parametrize("shape", [(0, 3), (2, 0)])
def test_no_problems_or_no_documents_give_no_margins(shape):
    assert svm.margins(csr_array((shape[1], 4)), np.zeros(shape, np.int8)).shape == shape


def test_problems_past_the_first_bundle_are_solved_too():
    assert_like_libsvm(*made_up(30, 100, 2 * solver.LANES + 1))


def test_equal_problems_get_equal_margins_wherever_they_stand():
    rows, labels = made_up(80, 300, 2 * solver.LANES)
    labels[-1] = labels[0]
    found = svm.margins(csr_array(rows), labels)
    assert np.array_equal(found[0], found[-1])


def test_identical_held_out_documents_tie_even_if_stored_in_another_order():
    rows, labels = made_up(80, 300, 5)
    rows[1], labels[:, :2] = rows[0], 0
    features = csr_array(rows)
    first = slice(features.indptr[1])
    features.data[first], features.indices[first] = features.data[first][::-1], features.indices[first][::-1]
    features.has_sorted_indices = False
    stored = features.indices.copy()
    found = svm.margins(features, labels)
    assert np.array_equal(found[:, 0], found[:, 1])
    assert np.array_equal(features.indices, stored)


def test_held_out_documents_that_share_no_term_with_the_training_set_tie():
    rows, labels = made_up(40, 100, 5)
    rows[:3], labels[:, :3] = 0, 0
    found = svm.margins(csr_array(np.hstack([rows, np.eye(40, 2)])), labels)
    assert (found[:, :3] == found[:, :1]).all()


def test_unused_terms_change_nothing():
    rows, labels = made_up(40, 100, 5)
    narrow = csr_array(rows)
    wide = csr_array((narrow.data, narrow.indices * 1000, narrow.indptr), shape=(40, 100_000))
    assert np.array_equal(svm.margins(narrow, labels), svm.margins(wide, labels))


def test_every_call_and_thread_gets_the_same_bits():
    rows, labels = made_up(200, 500, 40)
    solve = partial(svm.margins, csr_array(rows))
    with ThreadPoolExecutor(2) as pool:
        assert {found.tobytes() for found in pool.map(solve, [labels] * 4)} == {solve(labels).tobytes()}


def test_an_unconverged_fit_is_never_returned(monkeypatch):
    monkeypatch.setattr(solver, "MAX_SWEEPS", 3)
    monkeypatch.setattr(solver, "SPARE_VISITS", 0)
    rows, labels = made_up(100, 200, 1)
    with pytest.raises(svm.ConvergenceError):
        svm.margins(csr_array(rows), labels)


@pytest.mark.parametrize(
    ("value", "labels", "c", "cause"),
    [
        (1, [[1, -1, 0]], 1, "2 documents"),
        (1, [1, -1], 1, "2 documents"),
        (1, [[2, -1]], 1, "labels must be the integers"),
        (1, [[0.5, -1]], 1, "labels must be the integers"),
        (np.nan, [[1, -1]], 1, "finite"),
        (1e30, [[1, -1]], 1, "unit length"),
        (1, [[1, -1]], 0, "positive"),
        (1, [[1, -1]], np.nan, "positive"),
    ],
)
def test_bad_input_is_refused_with_its_cause(value, labels, c, cause):
    with pytest.raises(ValueError, match=cause):
        svm.margins(csr_array([[value], [1.0]]), np.array(labels), c=c)


@pytest.mark.parametrize(
    ("load", "most_sweeps"),
    [(benchmark.cystic_fibrosis, 20), (benchmark.cebab, 60), (partial(benchmark.reuters, 1000), 30)],
    ids=["cystic fibrosis", "CEBaB", "Reuters"],
)
def test_real_topics_get_libsvms_margins_in_few_sweeps(shared_data, monkeypatch, load, most_sweeps):
    topic = load(shared_data / "studies")
    visits, descend = [], solver.descend

    def counted(*arguments):
        result = descend(*arguments)
        visits.append(result[1])
        return result

    monkeypatch.setattr(solver, "descend", counted)
    found = svm.margins(topic.features, topic.labels)
    assert np.mean(visits) < most_sweeps * topic.features.shape[0]
    for problem in topic.fits[[0, 15, 400, 850, -30, -1]]:
        assert benchmark.margin_error(topic.features, topic.labels[problem], found[problem]) < ACCURACY


def cache_hits_in_a_new_process(folder, **environment):
    script = (
        "import sys, numpy, scipy.sparse; from classifier_study.method import svm;"
        "found = svm.margins(scipy.sparse.csr_array(numpy.eye(2)), numpy.int8([[1, -1]]));"
        "assert numpy.allclose(found, [[1, -1]], atol=1e-3) and 'django' not in sys.modules;"
        "print(len(svm.solver.descend.stats.cache_hits))"
    )
    command = [sys.executable, "-c", script]
    return int(subprocess.check_output(command, cwd=folder, env=os.environ | environment))


def test_a_new_process_loads_the_kernel_that_warming_up_compiled():
    svm.warm_up()
    assert cache_hits_in_a_new_process(Path(svm.__file__).parents[3]) == 1


def test_an_install_with_nowhere_to_cache_works_on_the_plainest_processor(tmp_path):
    package = tmp_path / "classifier_study" / "method" / "svm"
    shutil.copytree(
        Path(svm.__file__).parents[1], package.parent, ignore=shutil.ignore_patterns("__pycache__")
    )
    (package.parents[1] / "__init__.py").touch()
    # A file in a folder's place stops even the superuser.
    (blocked := package / "__pycache__").touch()
    folders = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    assert cache_hits_in_a_new_process(tmp_path, NUMBA_CPU_NAME="generic", **folders) == 0
    assert not list(tmp_path.rglob("*.nbi"))
