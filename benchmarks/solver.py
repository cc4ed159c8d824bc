"""The SVM fits of one topic: our solver against scikit-learn's two fastest routes, on one core.

We solve every fit. The peers solve a sample, and their time is scaled. They get the benefit of each doubt:
their training rows are cut before the clock starts, their input checks are off, they stop at a looser gap,
they score only the held-out documents, and LinearSVC takes whichever of its two losses is quicker.
"""

import csv
import gzip
import json
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import linear_kernel
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from classifier_study.method import svm
from classifier_study.method.classifiers.folds import deal, deal_inner, hold_out
from classifier_study.method.classifiers.training import as_labels
from classifier_study.method.experiments.simulation import simulate_assessors
from classifier_study.method.features.tfidf import build_features

STUDIES = Path(__file__).parents[2] / "shared" / "data" / "studies"
PEER_TOLERANCE = 1e-3
# The kernel matrix grows with the square of the documents: 1.6 GB at 14,000.
LARGEST_PRECOMPUTED = 5_000


@dataclass(frozen=True)
class Topic:
    name: str
    features: csr_array
    labels: NDArray[np.int8]

    @property
    def fits(self) -> NDArray[np.intp]:
        """The problems that have both classes. The rest cost nobody anything."""
        return np.flatnonzero((self.labels.max(axis=1) > 0) & (self.labels.min(axis=1) < 0))

    def sample(self, count: int) -> NDArray[np.intp]:
        """Fits spread evenly over the topic's kinds of fit."""
        return self.fits[((np.arange(count) + 0.5) * len(self.fits) / count).astype(np.intp)]


def build_topic(name: str, texts: list[str], relevant: NDArray[np.bool_]) -> Topic:
    """930 problems: ten folds of three assessors and 81 simulated ones, inner folds, and a learning curve."""
    random = np.random.default_rng(0)
    dealt = deal(relevant, 10, random)
    assessors = np.vstack([relevant, simulate_assessors(relevant[0], relevant[1], 81, random)])
    outer = hold_out(as_labels(assessors), dealt, 10)
    inner = hold_out(outer[:10], deal_inner(outer[:10], 5, random.permutation(len(texts))), 5)
    place = random.random(len(texts))
    curve = [outer[:10] * (place < share) for share in (0.1, 0.2, 0.4, 0.7)]
    features = build_features(texts, "lovins")
    return Topic(name, features[:, np.unique(features.indices)], np.vstack([outer, inner, *curve]))


def reuters(size: int, studies: Path = STUDIES) -> Topic:
    """The category "acq". It has one set of labels, so the stand-ins are made up by flipping some."""
    with gzip.open(studies / "reuters" / "documents.jsonl.gz") as lines:
        stories = [json.loads(line) for line in lines]
    random = np.random.default_rng(0)
    stories = [stories[index] for index in random.choice(len(stories), size, replace=False)]
    truth = np.array(["acq" in story["categories"] for story in stories])
    stand_ins = truth ^ (random.random((2, size)) < np.where(truth, 0.3, 0.05))
    return build_topic("Reuters", [story["text"] for story in stories], np.vstack([truth, stand_ins]))


def dense(size: int, width: int = 384, studies: Path = STUDIES) -> Topic:
    """Reuters as vectors like a sentence encoder's: the texts' leading singular directions, at unit length."""
    topic = reuters(size, studies)
    vectors = normalize(TruncatedSVD(width, random_state=0).fit_transform(topic.features))
    return Topic(f"Reuters, {width} dense dimensions", csr_array(vectors.astype(np.float32)), topic.labels)


def cystic_fibrosis(studies: Path = STUDIES) -> Topic:
    texts, grades = _read(studies / "cystic-fibrosis", "1")
    relevant = [[grades.get((name, doc), 0) > 0 for doc in texts] for name in ("REW", "faculty", "postdoc")]
    return build_topic("Cystic fibrosis", list(texts.values()), np.array(relevant))


def cebab(studies: Path = STUDIES) -> Topic:
    texts, grades = _read(studies / "cebab", "service-good")
    names = ("diner", "crowd_even", "crowd_odd")
    judged = [doc for doc in texts if all((name, doc) in grades for name in names)]
    relevant = [[grades[name, doc] > 0 for doc in judged] for name in names]
    return build_topic("CEBaB", [texts[doc] for doc in judged], np.array(relevant))


def _read(folder: Path, topic: str) -> tuple[dict[str, str], dict[tuple[str, str], int]]:
    documents = map(json.loads, (folder / "documents.jsonl").read_bytes().splitlines())
    rows = csv.DictReader((folder / "judgments.csv").read_text(encoding="utf-8").splitlines())
    grades = {(row["assessor"], row["doc_id"]): int(row["label"]) for row in rows if row["topic"] == topic}
    return {document["doc_id"]: document["text"] for document in documents}, grades


def _our_seconds(topic: Topic) -> float:
    start = time.process_time()
    svm.margins(topic.features, topic.labels)
    return time.process_time() - start


def _linear_svc_seconds(topic: Topic, sample: NDArray[np.intp], loss: str) -> float:
    features, seconds = topic.features.astype(np.float64), 0.0
    features.indices, features.indptr = features.indices.astype(np.int32), features.indptr.astype(np.int32)
    for labels in topic.labels[sample]:
        training, held_out, classes = features[labels != 0], features[labels == 0], labels[labels != 0]
        start = time.process_time()
        model = LinearSVC(loss=loss, tol=PEER_TOLERANCE, random_state=0).fit(training, classes)
        held_out @ model.coef_[0] + model.intercept_
        seconds += time.process_time() - start
    return seconds * len(topic.fits) / len(sample)


def _precomputed_seconds(topic: Topic, sample: NDArray[np.intp]) -> float:
    start = time.process_time()
    kernel = linear_kernel(topic.features.astype(np.float64))
    once, seconds = time.process_time() - start, 0.0
    for labels in topic.labels[sample]:
        used = labels != 0
        training, held_out = kernel[np.ix_(used, used)], kernel[np.ix_(used, ~used)]
        start = time.process_time()
        model = SVC(kernel="precomputed", tol=PEER_TOLERANCE).fit(training, labels[used])
        model.dual_coef_[0] @ held_out[model.support_] + model.intercept_
        seconds += time.process_time() - start
    return once + seconds * len(topic.fits) / len(sample)


def margin_error(features: csr_array, labels: NDArray[np.int8], margins: NDArray[np.float32]) -> float:
    """The largest difference from an exact LibSVM fit.

    To save time that fit leaves out the documents that we put over 0.1 beyond the margin. If the difference
    is below 0.1 they are beyond its margin too, and so would not have changed it.
    """
    near = (labels != 0) & (labels * margins < 1.1)
    rows = features[near].astype(np.float64)
    model = SVC(kernel="precomputed", tol=1e-7).fit(linear_kernel(rows), labels[near])
    exact = features @ (model.dual_coef_[0] @ rows[model.support_]) + model.intercept_
    return float(np.abs(exact - margins).max())


def measure_topic(topic: Topic) -> dict[str, Any]:
    size = topic.features.shape[0]
    small = size < 2_000
    svm.warm_up()
    margins = svm.margins(topic.features, topic.labels)
    sample = topic.sample(93 if small else 31)
    with (
        threadpool_limits(1),
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        ours = float(np.median([_our_seconds(topic) for _ in range(9 if small else 3)]))
        linear = min(_linear_svc_seconds(topic, sample, loss) for loss in ("hinge", "squared_hinge"))
        precomputed = _precomputed_seconds(topic, sample) if size <= LARGEST_PRECOMPUTED else None
    checked = topic.sample(20 if small else 2)
    return {
        "topic": topic.name,
        "documents": size,
        "fits": len(topic.fits),
        "seconds": ours,
        "linear_svc_seconds": linear,
        "precomputed_svc_seconds": precomputed,
        "ratio": min(linear, precomputed or linear) / ours,
        "ratio_over_linear_svc": linear / ours,
        "margin_error": max(margin_error(topic.features, topic.labels[k], margins[k]) for k in checked),
    }


def _topics() -> Iterator[Topic]:
    yield reuters(264)
    yield cystic_fibrosis()
    yield cebab()
    yield reuters(4_000)
    yield reuters(14_000)
    yield dense(1_000)
    yield dense(4_000, 768)


def measure() -> list[dict[str, Any]]:
    """A row for each topic. Times are CPU seconds."""
    return [measure_topic(topic) for topic in _topics()]
