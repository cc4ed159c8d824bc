from classifier_study.services import datasets, runs, status
from evalsite.workspace import jobs

jobs.handler(datasets.READ_TASK)(datasets.run_read)
jobs.handler(runs.FEATURES_TASK)(runs.run_features)
jobs.handler(status.TOPIC_TASK)(runs.run_one_topic)
jobs.handler(runs.REPORT_TASK)(runs.run_report)


def warm_up() -> None:
    """Pay for compiling, importing and loading fonts when the worker starts, not in the first study."""
    from classifier_study.method import storage, study, svm  # noqa: F401
    from classifier_study.method.features import tfidf
    from evalsite.core.writing.figures import new_figure, render

    svm.warm_up()
    tfidf.english_stop_words()
    with new_figure() as (figure, _):
        render(figure, "svg")
