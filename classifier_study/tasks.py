from classifier_study.services import datasets, runs, status
from evalsite.workspace import jobs

jobs.handler(datasets.READ_TASK)(datasets.run_read)
jobs.handler(runs.FEATURES_TASK)(runs.run_features)
jobs.handler(status.TOPIC_TASK)(runs.run_one_topic)
jobs.handler(runs.RECHECK_TASK)(runs.run_recheck_list)
jobs.handler(runs.REPORT_TASK)(runs.run_report)
