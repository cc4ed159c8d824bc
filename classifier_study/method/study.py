"""Run a whole study in one call, with no Django, server or database."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from classifier_study.method import svm
from classifier_study.method.design.arrangement import arrange
from classifier_study.method.design.collection import Collection, collect
from classifier_study.method.design.plan import counted_documents, plan_study
from classifier_study.method.design.plan_records import Plan
from classifier_study.method.design.vectors import vector_rows
from classifier_study.method.experiments.recheck_list import find_doubts
from classifier_study.method.experiments.topic_run import run_topic
from classifier_study.method.experiments.variant import choose_learner
from classifier_study.method.features.tfidf import build_features
from classifier_study.method.report.building import build_report
from classifier_study.method.report.documents import Loaders
from classifier_study.method.report.drawing import cores
from classifier_study.method.report.outcome import Outcome
from classifier_study.method.settings import Settings
from evalsite.core.reading.options import Progress, no_progress


def run_study(
    documents: Mapping[str, str],
    judgments: Iterable[tuple[object, object, object, object]],
    settings: Settings,
    *,
    vectors: Mapping[str, ArrayLike] | None = None,
    estimator: Any = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> Outcome:
    """Measure how much worse a classifier does when trained on stand-ins' labels than on the authority's.

    `documents` maps ids to texts. `judgments` are rows of topic, document id, assessor and label, as
    `classifier_study.readers` gives them. Topics run on `workers` threads, by default one a core; neither
    that number nor the order of the input changes the result.

        outcome = run_study(documents, judgments, Settings(authority="senior"))
        print(outcome.report.answer, outcome.report.means["cross"]["max_f1"])
        outcome.save("results")

    `vectors` (by document id), an `estimator` with `fit` and `decision_function`, or `settings.classifier` add a
    variant beside the paper's classifier, as `report.variant`.

    Raises `InputError` if the set-up does not fit the data or no topic qualifies. A topic that fails is
    listed in `report.failed`, and the others stand.
    """
    texts = {str(doc_id): text for doc_id, text in documents.items()}
    collection = arrange(collect(texts, judgments), settings)
    plan = plan_study(collection, settings)
    rows = None if vectors is None else vector_rows(collection, plan.settings, vectors)
    return run_plan(
        collection, texts, plan, vectors=rows, estimator=estimator, workers=workers, progress=progress
    )


def study_features(collection: Collection, texts: Iterable[str], settings: Settings) -> csr_array:
    """Make a row for each of the collection's documents, whose texts come in its order.

    A document that only one assessor judged has a row, for the list to recheck, but takes no part in IDF.
    """
    in_idf = counted_documents(collection, settings)
    used = in_idf.copy()
    used[collection.judgments[1]] = True
    wanted = (text if use else "" for text, use in zip(texts, used.tolist(), strict=True))
    return build_features(wanted, settings.stemmer, in_idf)


def run_plan(
    collection: Collection,
    documents: Mapping[str, str],
    plan: Plan,
    *,
    vectors: NDArray[np.float32] | None = None,
    estimator: Any = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> Outcome:
    """Train on each topic that the plan keeps, and report. The collection is the one that `arrange` gave."""
    plan.require_topics()
    names, settings = [topic.name for topic in plan.kept], plan.settings
    learner = choose_learner(settings, vectors, estimator)
    pool = ThreadPoolExecutor(workers or cores())
    try:
        compiled = pool.submit(svm.warm_up)
        features = study_features(collection, map(documents.__getitem__, collection.doc_ids), settings)
        compiled.result()
        doubts = pool.submit(find_doubts, collection, features, settings)
        run = partial(run_topic, collection, features, settings, topics=len(names), learner=learner)
        runs = {name: pool.submit(run, name) for name in names}
        for done, _ in enumerate(as_completed(runs.values()), 1):
            progress(done / len(names))
    finally:
        pool.shutdown(cancel_futures=True)
    failed = {
        name: f"{type(error).__name__}: {error}" for name, it in runs.items() if (error := it.exception())
    }
    finished = {name: it.result() for name, it in runs.items() if name not in failed}
    results = [result for result, _ in finished.values()]
    loaders = Loaders(
        rankings=lambda: ((name, rankings) for name, (_, rankings) in finished.items()),
        collection=lambda: collection,
        doubts=lambda: None if doubts.exception() else doubts.result(),
        texts=lambda places, most: [documents[collection.doc_ids[place]][:most] for place in places],
    )
    return Outcome(build_report(plan, results, failed, list_made=not doubts.exception()), results, loaders)
