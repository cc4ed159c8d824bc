import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import precision_recall_curve
from sklearn.svm import SVC

from classifier_study.method.classifiers.folds import deal
from classifier_study.method.classifiers.training import CrossValidation, as_labels
from classifier_study.method.cost import Prices, compare_costs
from classifier_study.method.experiments.rechecking import doubt, measure_rechecked, rechecking, retrain
from classifier_study.method.report.documents import RecheckList, about_the_list
from classifier_study.method.results import Rechecked, TopicScores
from classifier_study.method.study import run_study
from classifier_study.readers import read_judgments
from evalsite.core.writing.tables import write_table
from tests.classifier_study.made_up import QUICK, office_mail
from tests.classifier_study.method.classifiers.test_training import prepared


@given(st.lists(st.tuples(st.integers(-3, 3), st.booleans()), min_size=1))
def test_doubt_is_the_distance_in_rank_from_the_stand_ins_own_cut(documents):
    margins, relevant = zip(*documents, strict=True)
    q = relevant.count(False) / len(documents)
    ranks = [sum(other < margin for other in margins) / len(documents) for margin in margins]
    expected = [q - r if label else r - q for r, label in zip(ranks, relevant, strict=True)]
    assert doubt(np.float32(margins), np.array(relevant)) == pytest.approx(expected)


def test_rechecking_scores_as_a_plain_scikit_learn_loop_does():
    panel, features = prepared(*office_mail("audit"))
    dealt, kernel = deal(panel.relevant, 10, np.random.default_rng(0)), (features @ features.T).toarray()
    validation, (truth, theirs, _) = CrossValidation(features, dealt, QUICK), panel.relevant
    margins = validation.margins(as_labels(panel.relevant[1:]))
    found = measure_rechecked(retrain(validation, panel, margins, np.random.default_rng(0))[0], truth, 0.75)
    doubts = doubt(margins[0], theirs)
    for count, score in zip((5, 12, 24, 48), found.doubt, strict=True):
        best = []
        # Two documents can tie in doubt, one on each side of the cut.
        for tie in (theirs, ~theirs):
            labels, held_out, checked = theirs.copy(), np.zeros(240), np.lexsort((tie, -doubts))[:count]
            labels[checked] = truth[checked]
            for train in (dealt != fold for fold in range(10)):
                model = SVC(kernel="precomputed", tol=1e-7).fit(kernel[train][:, train], labels[train])
                held_out[~train] = model.decision_function(kernel[~train][:, train])
            precision, recall, _ = precision_recall_curve(truth, held_out)
            best.append((2 * precision * recall / (precision + recall + 1e-12)).max())
        assert min(abs(score - each) for each in best) < 0.005


def topics(gaps, leads):
    """Topics with a cross score of 0.5, where a random choice wins 0.01 and doubt `leads` more."""
    return [
        TopicScores(
            conditions={"self": {"max_f1": 0.5 + gap}, "cross": {"max_f1": 0.5}},
            rechecked=Rechecked([0.51 + lead] * 4, [0.51] * 4, [0.3] * 4),
        )
        for gap, lead in zip(gaps, leads, strict=True)
    ]


def test_shares_are_of_the_gap_and_doubt_helps_only_if_a_paired_test_says_so():
    experiment, found = rechecking(topics([0.09, 0.1, 0.11], [0.07, 0.077, 0.084]))
    assert found.finding.startswith(
        "Rechecking the 5% most doubted labels closes 87% of the gap; a random 5% closes 10%."
    )
    assert found.doubt_helps
    assert experiment.contrasts[0].p == pytest.approx(stats.ttest_1samp([0.07, 0.077, 0.084], 0).pvalue)
    for leads, words in (
        ([0.07, -0.05, 0.01], "did not clearly beat"),
        ([-0.07, -0.08, -0.075], "does worse"),
    ):
        _, found = rechecking(topics([0.09, 0.1, 0.11], leads))
        assert not found.doubt_helps
        assert words in found.finding


@pytest.mark.parametrize(
    "gaps", [[0, 0, 0], [-0.09, -0.1, -0.11], [0.002, 0.0021, 0.0022], [0.3, -0.2, 0.05]]
)
def test_no_share_is_given_without_a_gap_to_close(gaps):
    _, found = rechecking(topics(gaps, [0.07, 0.077, 0.084]))
    assert found.gap_closed is None
    assert "closes" not in found.finding


def partly_checked(*names):
    """The authority has judged only the documents whose ids end in 0 to 3."""
    documents, judgments = office_mail(*names)
    return documents, [each for each in judgments if each.assessor != "senior" or each.doc_id[-1] in "0123"]


@pytest.fixture(scope="module")
def outcome():
    return run_study(*partly_checked("audit", "hiring"), replace(QUICK, leave_out=("contractor",)))


def test_the_list_holds_each_unchecked_label_with_its_text_and_puts_wrong_ones_first(outcome):
    documents, judgments = office_mail("audit", "hiring")
    rows = list(outcome.table("recheck").rows)
    assert {(*row[:4], row[5]) for row in rows} == {
        (each.topic, "junior", each.doc_id, each.label, documents[each.doc_id])
        for each in judgments
        if each.assessor == "junior" and each.doc_id[-1] not in "0123"
    }
    assert [row[4] for row in rows] == sorted((row[4] for row in rows), reverse=True)
    truth = {(each.topic, each.doc_id): each.label for each in judgments if each.assessor == "senior"}
    wrong = [row[3] != truth[row[0], row[2]] for row in rows]
    assert np.mean(wrong[:30]) > 1.5 * np.mean(wrong)


def test_the_authoritys_labels_play_no_part_in_the_list(outcome):
    documents, judgments = partly_checked("audit", "hiring")
    flipped = [
        it._replace(label=str(1 - int(it.label))) if it.assessor == "senior" else it for it in judgments
    ]
    other = run_study(documents, flipped, outcome.report.settings)
    assert list(other.table("recheck").rows) == list(outcome.table("recheck").rows)


def test_the_head_of_the_list_says_when_doubt_did_not_help(outcome):
    def head(helps):
        report = replace(outcome.report, recheck=replace(outcome.report.recheck, doubt_helps=helps))
        return about_the_list(report, RecheckList(outcome.loaders))

    assert head(False).startswith("Doubt did not help on this data")
    assert head(True).startswith("Start at the top")


def test_the_list_once_filled_in_adds_to_the_authoritys_judgments(outcome, tmp_path):
    documents, judgments = partly_checked("audit", "hiring")
    header, *rows = csv.reader(io.StringIO(b"".join(write_table(outcome.table("recheck"), "csv")).decode()))
    for row in rows[:20]:
        row[1], row[3] = "senior", "1"
    with (tmp_path / "recheck.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    added, _ = read_judgments([tmp_path / "recheck.csv"])
    again = run_study(documents, [*judgments, *added], outcome.report.settings)
    assert {row[:3] for row in again.table("recheck").rows} == {tuple(row[:3]) for row in rows[20:]}
    assert sum(each.relevant for each in again.results) == sum(each.relevant for each in outcome.results) + 20


def test_a_topic_that_the_authority_has_not_begun_is_listed_too():
    documents, judgments = office_mail("audit", "hiring")
    outcome = run_study(documents, [each for each in judgments if each[::2] != ("hiring", "senior")], QUICK)
    assert [len(RecheckList(outcome.loaders, topic)) for topic in ("", "hiring", "audit", "no")] == [
        480,
        480,
        0,
        0,
    ]
    (found,) = outcome.report.experiments[-1].contrasts
    assert found.test == "paired bootstrap over documents"
    assert found.interval[0] < found.difference < found.interval[1]


def test_rechecking_is_costed_at_the_authoritys_price_and_its_own_depth(outcome):
    prices = Prices({"senior": 5, "junior": 1}, 0.5, 1000)
    (cost,) = compare_costs(outcome.report, **vars(prices))
    depth = np.mean([each.pairs[0].rechecked.depth[2] for each in outcome.results])
    assert cost.rechecks[2].total == pytest.approx(96 * 1 + 9.6 * 5 + depth * 500)
    rows = list(outcome.with_prices(prices).table("costs").rows)
    assert [(row[2], row[5]) for row in rows] == [
        (0, cost.total),
        *((it.share, it.total) for it in cost.rechecks),
    ]
