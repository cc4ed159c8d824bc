"""Run a whole study in one call, with no Django, server or database."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed

from scipy.sparse import csr_array

from classifier_study.method import svm
from classifier_study.method.design.collection import Collection, collect
from classifier_study.method.design.judgments import Judgment
from classifier_study.method.design.plan import counted_documents, plan_study
from classifier_study.method.design.plan_records import Plan
from classifier_study.method.experiments.topic_run import run_topic
from classifier_study.method.features.tfidf import build_features
from classifier_study.method.report.building import build_report
from classifier_study.method.report.outcome import Outcome
from classifier_study.method.settings import Settings
from evalsite.core.reading.options import Progress, no_progress


def run_study(
    documents: Mapping[str, str],
    judgments: Iterable[tuple[object, object, object, object]],
    settings: Settings,
    *,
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

    Raises `InputError` if the set-up does not fit the data or no topic qualifies. A topic that fails is
    listed in `report.failed`, and the others stand.
    """
    texts = {str(doc_id): text for doc_id, text in documents.items()}
    collection = collect(texts, (Judgment(*map(str, row)) for row in judgments))
    return run_plan(collection, texts, plan_study(collection, settings), workers=workers, progress=progress)


def study_features(collection: Collection, texts: Iterable[str], settings: Settings) -> csr_array:
    """A row for each of the collection's documents, whose texts come in its order."""
    counted = counted_documents(collection, settings).tolist()
    return build_features(
        (text if used else None for text, used in zip(texts, counted, strict=True)), settings.stemmer
    )


def run_plan(
    collection: Collection,
    documents: Mapping[str, str],
    plan: Plan,
    *,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> Outcome:
    """The second half of `run_study`, for a caller who wants to see the plan first."""
    plan.require_topics()
    names = [topic.name for topic in plan.kept]
    pool = ThreadPoolExecutor(workers or _cores())
    try:
        compiled = pool.submit(svm.warm_up)
        features = study_features(collection, map(documents.__getitem__, collection.doc_ids), plan.settings)
        compiled.result()
        runs = {
            name: pool.submit(run_topic, collection, features, plan.settings, name, topics=len(names))
            for name in names
        }
        for done, _ in enumerate(as_completed(runs.values()), 1):
            progress(done / len(names))
    finally:
        pool.shutdown(cancel_futures=True)
    failed = {
        name: f"{type(error).__name__}: {error}" for name, run in runs.items() if (error := run.exception())
    }
    finished = {name: run.result() for name, run in runs.items() if name not in failed}
    results = [result for result, _ in finished.values()]
    report = build_report(plan, results, failed)
    return Outcome(report, results, lambda: ((name, run[1]) for name, run in finished.items()))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
