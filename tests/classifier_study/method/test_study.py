import csv
import json
import random
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace

import hypothesis
import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score

from classifier_study.method import study, svm
from classifier_study.method.cost import compare_costs
from classifier_study.method.design.plan_records import Remark
from classifier_study.method.report.catalogue import figures_of
from classifier_study.method.results import Report
from classifier_study.method.settings import Settings
from classifier_study.method.study import run_study
from evalsite.core.errors import InputError
from tests.classifier_study.made_up import QUICK, judged, office_mail

THREE = ("audit", "hiring", "pricing")


@pytest.fixture(scope="module")
def outcome():
    return run_study(*office_mail(*THREE), QUICK, workers=1)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def left_out(report):
    return [each.key for each in report.experiments if not each.contrasts]


def test_neither_workers_nor_row_order_change_the_result(outcome):
    documents, judgments = office_mail(*THREE)
    shuffled = random.Random(0).sample(judgments, len(judgments))
    again = run_study(dict(reversed(documents.items())), shuffled, QUICK, workers=2)
    assert (again.report, again.results) == (outcome.report, outcome.results)
    assert list(again.table("margins").rows) == list(outcome.table("margins").rows)


def test_the_seed_moves_the_folds_but_the_number_of_simulations_does_not(outcome):
    unsimulated = run_study(*office_mail(*THREE), replace(QUICK, simulations=0)).report
    assert unsimulated.means == outcome.report.means
    assert left_out(unsimulated) == ["random-errors"]
    assert run_study(*office_mail(*THREE), replace(QUICK, seed=1)).report.means != outcome.report.means


def test_the_saved_tables_reproduce_the_summary(outcome, tmp_path):
    outcome.save(tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text())
    truth = {(j.topic, j.doc_id): j.label == "1" for j in office_mail(*THREE)[1] if j.assessor == "senior"}
    rankings = defaultdict(list)
    for row in read(tmp_path / "margins.csv"):
        rankings[row["training"], row["topic"]].append(
            (truth[row["topic"], row["doc_id"]], float(row["margin"]))
        )
    for condition, trainings in {
        "self": ["senior"],
        "cross": ["junior", "contractor"],
        "union": ["union"],
    }.items():
        areas = [
            roc_auc_score(*zip(*rows, strict=True)) for key, rows in rankings.items() if key[0] in trainings
        ]
        assert summary["means"][condition]["auc"] == pytest.approx(np.mean(areas))
    topics = read(tmp_path / "topics.csv")
    test = stats.ttest_rel(*([float(row[f"{name}_max_f1"]) for row in topics] for name in ("cross", "self")))
    assert summary["experiments"][0]["contrasts"][0]["p"] == pytest.approx(test.pvalue)
    pairs = read(tmp_path / "assessors.csv")
    assert summary["deeper"] == np.median(
        [float(row["cross_depth"]) / float(row["self_depth"]) for row in pairs]
    )
    assert summary["topics"] == len(topics) == 3
    assert len(list(tmp_path.glob("figure-*"))) == 24


def test_one_topic_with_one_stand_in_gets_a_bootstrap_interval_and_no_section_4_2():
    report = run_study(*office_mail("audit"), replace(QUICK, leave_out=("junior",))).report
    found = report.experiments[0].contrasts[0]
    assert found.test == "paired bootstrap over documents"
    assert found.interval[0] < found.difference < found.interval[1]
    assert left_out(report) == ["strictness", "combination"]
    assert list(report.means) == ["self", "cross"]


def test_a_stand_in_who_always_agrees_is_no_worse():
    documents, judgments = office_mail("audit", "hiring")
    own = [each for each in judgments if each.assessor == "senior"]
    report = run_study(documents, own + [each._replace(assessor="twin") for each in own], QUICK).report
    assert report.means["cross"] == report.means["self"]
    assert "ranking is about as good, and you would read about as deep" in report.answer
    assert report.experiments[0].contrasts[0].p == 1


def test_the_pairwise_design_compares_each_stand_in_on_their_own_documents():
    documents, judgments = office_mail("audit")
    halves = {"junior": "01234", "contractor": "56789", "senior": "0123456789"}
    split = [each for each in judgments if each.doc_id[-1] in halves[each.assessor]]
    outcome = run_study(documents, split, replace(QUICK, design="pairwise"))
    (result,) = outcome.results
    assert [pair.agreement.documents for pair in result.pairs] == [120, 120]
    assert result.conditions["self"]["auc"] == np.mean(
        [pair.authority_scores["auc"] for pair in result.pairs]
    )
    assert left_out(outcome.report) == ["strictness", "combination"]
    assert outcome.report.experiments[0].contrasts[0].interval
    trainings = {row[1] for row in outcome.table("margins").rows}
    assert trainings == {"senior (with contractor)", "contractor", "senior (with junior)", "junior"}


def test_a_topic_that_lost_a_stand_in_says_so_and_stays_out_of_section_4_2():
    documents, judgments = office_mail("audit", "hiring")
    kept = [each for each in judgments if each[::2] != ("audit", "junior") or each.doc_id.endswith("0")]
    report = run_study(documents, kept, QUICK).report
    assert (report.condition_topics["cross"], report.condition_topics["union"]) == (2, 1)
    assert [(each.topic, "junior (24)" in each.reason) for each in report.reduced] == [("audit", True)]


def test_learning_curves_rise_to_the_full_scores(outcome):
    curve, means = outcome.report.curve, outcome.report.means
    assert curve.labels == pytest.approx([7.2, 13.5, 27, 54, 108, 216])
    for scores, condition in ((curve.authority, "self"), (curve.stand_in, "cross")):
        assert scores[0] < scores[3] < scores[-1] == pytest.approx(means[condition]["max_f1"])


def test_thirty_stand_ins_take_part():
    documents, judgments = office_mail("audit")
    chance = random.Random(0)
    own = [each for each in judgments if each.assessor == "senior"][:80]
    crowd = [(*each[:2], n, int(each.label) ^ (chance.random() < 0.1)) for each in own for n in range(30)]
    report = run_study(documents, own + crowd, QUICK).report
    assert [each.name for each in report.stand_ins] == [str(number) for number in range(30)]
    assert not left_out(report)


@pytest.mark.filterwarnings("error")
def test_the_smallest_topic_that_settings_allow_gives_finite_numbers():
    settings = Settings("a", min_relevant=1, simulations=3, unjudged="unknown")
    outcome = run_study({"d0": "red fox", "d1": ""}, judged(a="10", b="01", c="10"), settings)
    assert np.isfinite([list(scores.values()) for scores in outcome.report.means.values()]).all()
    assert "little better than chance" in outcome.report.notes[0]
    assert all(outcome.figure(key, "svg") for key in figures_of(outcome.report))


@hypothesis.settings(max_examples=20)
@given(
    st.lists(
        st.tuples(st.lists(st.sampled_from(["red", "fox", "hen"])), st.text("01.", min_size=3, max_size=3))
    ),
    st.sampled_from(["unknown", "irrelevant"]),
    st.sampled_from(["shared", "pairwise"]),
)
def test_any_topic_that_qualifies_gives_a_report_that_survives_storage(rows, unjudged, design):
    rows = [(["red"], "111"), (["hen"], "000"), *rows]
    documents = {f"d{number}": " ".join(words) for number, (words, _) in enumerate(rows)}
    judgments = judged(**{name: [labels[place] for _, labels in rows] for place, name in enumerate("abc")})
    settings = Settings("a", min_relevant=1, simulations=2, unjudged=unjudged, design=design)
    outcome = run_study(documents, judgments, settings)
    assert msgspec.json.decode(outcome.summary(), type=Report) == outcome.report


def test_one_failing_topic_is_reported_and_the_rest_stand(outcome, monkeypatch):
    run_topic, failing = study.run_topic, {"hiring"}

    def fail_some(collection, features, settings, name, **options):
        if name in failing:
            raise svm.ConvergenceError("No luck.")
        return run_topic(collection, features, settings, name, **options)

    monkeypatch.setattr(study, "run_topic", fail_some)
    partial = run_study(*office_mail(*THREE), QUICK)
    assert partial.results == [each for each in outcome.results if each.topic != "hiring"]
    assert partial.report.failed == [Remark("hiring", "ConvergenceError: No luck.")]
    failing.update(THREE)
    with pytest.raises(InputError, match="No topic could be run"):
        run_study(*office_mail(*THREE), QUICK)


def test_at_the_break_even_price_both_assessors_cost_the_same(outcome):
    prices = {"senior": 5, "junior": 1, "contractor": 1}
    cost, _ = compare_costs(outcome.report, label_prices=prices, review_price=0.5, collection_size=1000)
    assert cost.authority_total == pytest.approx(240 * 5 + 500 * outcome.report.means["self"]["depth"])
    prices["contractor"] = cost.break_even
    even, _ = compare_costs(outcome.report, label_prices=prices, review_price=0.5, collection_size=1000)
    assert even.saving == pytest.approx(0, abs=1e-9)
    costs = compare_costs(outcome.report, label_prices=prices, review_price=1, collection_size=10**9)
    assert None in [each.break_even for each in costs]


def test_a_study_needs_no_django():
    code = "import sys, classifier_study.method.study; print('django' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
