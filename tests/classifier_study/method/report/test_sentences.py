from dataclasses import replace

import pytest

from classifier_study.method.experiments.contrasts import certainty
from classifier_study.method.report.advice import advise
from classifier_study.method.report.passages import findings
from classifier_study.method.results import Contrast
from classifier_study.method.study import run_study
from tests.classifier_study.made_up import QUICK, office_mail
from tests.evalsite.core.writing.typesetting import compile_latex


@pytest.fixture(scope="module")
def one_topic():
    """A stand-in who is always wrong, so that every bootstrap sample is on one side."""
    documents, judgments = office_mail("audit")
    own = [each for each in judgments if each.assessor == "senior"]
    contrary = [each._replace(assessor="contrary", label=str(1 - int(each.label))) for each in own]
    return run_study(
        documents,
        own + contrary,
        replace(QUICK, unjudged="unknown", classifier="logistic", folds=3, inner_folds=2),
    )


def found(p, least_p=0, difference=-0.1):
    return Contrast("max_f1", "a", "b", 0.5, 0.5 + difference, difference, (-0.2, 0.1), p, "test", least_p)


def test_a_p_just_under_the_line_is_not_rounded_onto_it():
    assert certainty(found(0.0497)) == "The difference is more than chance (p < 0.05)."
    assert certainty(found(0.0503)) == "The difference could be chance (p = 0.050)."


def test_a_test_that_could_never_pass_says_so():
    assert "too few samples" in certainty(found(1 / 3, least_p=1 / 3))


def test_the_bootstraps_least_p_is_given_as_a_bound_everywhere(one_topic):
    assert one_topic.report.certainty.endswith("(p ≤ 0.002).")
    assert r"$\leq 0.002$" in one_topic.passage("table.tex")
    assert "p = 0.002" not in " ".join([findings(one_topic.report), one_topic.passage("methods.txt")])


def test_the_latex_table_fits_the_page_and_has_a_row_for_each_comparison(one_topic, tmp_path):
    table = one_topic.passage("table.tex")
    assert table.count(r"\\") == 1 + len(list(one_topic.table("experiments").rows))
    compile_latex(tmp_path, table)


def test_the_methods_paragraph_follows_the_settings(one_topic):
    paragraph = one_topic.passage("methods.txt")
    for words in (
        "1 stand-in,",
        "240 documents",
        "3-fold",
        "5 simulated",
        "bootstrap",
        "logistic regression",
    ):
        assert words in paragraph
    assert "t tests" not in paragraph
    assert "senior" not in paragraph


@pytest.mark.parametrize(
    ("key", "difference", "words"),
    [
        ("strictness", 0.1, "finds more documents"),
        ("strictness", -0.1, "finds fewer documents"),
        ("combination", 0.1, "if any does"),
        ("combination", -0.1, "only if all do"),
        ("decisions", -0.1, "set the cut-off"),
        ("ranking", 0.1, "use the stand-ins' labels"),
    ],
)
def test_advice_follows_a_difference_only_if_it_is_more_than_chance(one_topic, key, difference, words):
    def advice(p):
        experiments = [
            replace(each, contrasts=[found(p if each.key == key else 1, difference=difference)])
            for each in one_topic.report.experiments
        ]
        return " ".join(advise(replace(one_topic.report, experiments=experiments)))

    assert words in advice(0.01)
    assert words not in advice(0.06)
