from operator import attrgetter

from classifier_study.method.report.catalogue import TABLES as STUDY_TABLES
from tests.site.access.rule import ANYONE, MANAGERS, READERS, S_PUBLIC, STUDIES, Rule, S, each

STUDY_FILES = [(name, "csv") for name in STUDY_TABLES]
PASSAGES = [("methods", "txt"), ("table", "tex")]
PRICES = {
    "label_prices": {"senior": 5, "junior": 1, "Privateassessor": 1},
    "review_price": 1,
    "collection_size": 9,
}

RULES = {
    "classifier_study:detail": Rule(READERS, STUDIES),
    "classifier_study:topics": Rule(READERS, [(S,)]),
    "classifier_study:topic": Rule(READERS, [(S, 1)]),
    "classifier_study:cost": Rule(READERS, [(S,)], who_changes=MANAGERS),
    "classifier_study:recheck": Rule(READERS, [(S,)]),
    "classifier_study:passage": Rule(READERS, each(S, PASSAGES)),
    "classifier_study:figure": Rule(READERS, [(S, "ranking", "svg")]),
    "classifier_study:table": Rule(READERS, each(S, STUDY_FILES)),
    "classifier_study:summary": Rule(READERS, [(S,)]),
    "classifier_study:archive": Rule(READERS, [(S,)]),
    "classifier_study:public": Rule(
        ANYONE, [(S_PUBLIC,), (attrgetter("running_study.public_token"),)], link="results"
    ),
    "classifier_study:public-figure": Rule(
        ANYONE, each(S_PUBLIC, [("ranking", "svg"), ("learning-curve", "svg")]), link="results"
    ),
    "v1:study-report": Rule(READERS, [(S,)]),
    "v1:study-topics": Rule(READERS, [(S,)]),
    "v1:study-disputes": Rule(READERS, [(S, 1)]),
    "v1:study-recheck": Rule(READERS, [(S,)]),
    "v1:study-prices": Rule(READERS, [(S,)], [("PUT", PRICES)], MANAGERS),
    "v1:study-passage": Rule(READERS, each(S, PASSAGES)),
    "v1:study-cost": Rule(READERS, [(S,)]),
    "v1:study-table": Rule(READERS, each(S, STUDY_FILES)),
    "v1:study-figure": Rule(READERS, [(S, "ranking", "svg")]),
    "v1:study-archive": Rule(READERS, [(S,)]),
}
