import pytest

from classifier_study.method.design.arrangement import arrange
from classifier_study.method.design.collection import collect
from classifier_study.method.design.judgments import Judgment
from classifier_study.method.design.plan import count_contents, counted_documents, plan_study
from classifier_study.method.settings import Settings, UndecidedError
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.wording import by_name
from tests.classifier_study.made_up import collected, judged


def plan(judgments, extra=(), **chosen):
    return plan_study(collected(judgments, extra), Settings("a", **{"min_relevant": 2} | chosen))


def test_names_sort_as_people_sort_them():
    assert by_name(["t10", "Bo", "t2", "ann"]) == ["ann", "Bo", "t2", "t10"]


def test_a_stand_in_with_under_half_the_best_coverage_is_dropped_and_one_with_half_is_not():
    (topic,) = plan(judged(a="11001100", b="11001100", c="1100....", d="110.....")).topics
    assert (topic.stand_ins, topic.documents, topic.relevant) == (["b", "c"], 4, 2)
    assert "d (3)" in topic.remark


@pytest.mark.parametrize(
    ("assessors", "reason"),
    [
        ({"a": "1100", "b": "1000"}, "Fewer than 2 relevant among 4 documents: b found 1."),
        ({"a": "1100", "b": "1111"}, "b found no document irrelevant."),
        ({"b": "1100"}, "a judged no document."),
        ({"a": "110...", "b": "...110"}, "No stand-in judged a document that a judged."),
        ({"a": "110110", "b": "110...", "c": "...110"}, "No document was judged by all of a, b and c."),
    ],
)
def test_an_excluded_topic_is_listed_with_its_reason(assessors, reason):
    found = plan(judged("good", a="110", b="110") + judged("bad", **assessors))
    assert [(each.topic, each.reason) for each in found.excluded] == [("bad", reason)]


def test_stand_ins_who_split_the_work_are_offered_the_pairwise_design():
    judgments = judged(a="110110", b="110...", c="...110")
    with pytest.raises(InputError, match="pairwise design keeps 1"):
        plan(judgments).require_topics()
    (topic,) = plan(judgments, design="pairwise").kept
    assert (topic.stand_ins, topic.documents) == (["b", "c"], 6)


def test_a_stand_in_who_takes_part_in_nothing_is_named():
    assert plan(judged(a="110.", b="110.", c="...1", d="110."), leave_out=("d",)).unused == ["c"]


def test_a_stand_in_can_be_left_out():
    assert plan(judged(a="110", b="110", c="000"), leave_out=("c",)).kept[0].stand_ins == ["b"]


@pytest.mark.parametrize("relevant_from", [None, 2])
def test_a_list_of_only_relevant_documents_has_no_default_for_unjudged(relevant_from):
    judgments = judged(a="2210", b="2201")
    assert count_contents(collected(judgments)).unjudged is None
    with pytest.raises(UndecidedError, match="irrelevant or unknown"):
        plan(judgments, relevant_from=relevant_from)


def test_unjudged_as_irrelevant_keeps_every_document_whether_or_not_zeros_are_listed():
    listed = plan(judged(a="110", b="011"), ["x", "y"], unjudged="irrelevant")
    omitted = plan(judged(a="11.", b=".11"), ["x", "y"], unjudged="irrelevant")
    assert listed.topics == omitted.topics
    assert listed.kept[0].documents == 5


def test_idf_counts_the_documents_that_are_multiply_judged_for_any_topic():
    collection = collected(judged("t", a="101.1", b="10...", c="....1") + judged("u", a="...0", b="...0"))
    counted = counted_documents(collection, Settings("a", leave_out=("c",), unjudged="unknown"))
    assert counted.tolist() == [True, True, False, True, False]


def test_a_conflicting_repeat_counts_as_not_judged():
    found = plan(judged(a="11000", b="11000") + judged(b="2...1"))
    assert found.kept[0].documents == 4
    assert "In 1 case" in found.notes[0]


def test_judged_documents_without_text_are_reported():
    collection = collect(["d0", "d1", "d2"], judged(a="1100", b="1100"))
    assert count_contents(collection).notes == [
        "Left out for want of a text: 1 judged document.",
        "There is no text for d3.",
    ]
    with pytest.raises(InputError, match="name d0, d1, d2 and 1 more, but the documents' ids are 7"):
        collect(["7"], judged(a="1100", b="1100"))


def test_assessors_are_found_whatever_their_letter_case():
    settings = plan(judged(A="110", B="110", c="110"), leave_out=("C",)).settings
    assert (settings.authority, settings.leave_out) == ("A", ("c",))


def test_an_unknown_authority_is_told_who_there_is():
    with pytest.raises(InputError, match=r"no assessor “a”\. They have b and c"):
        plan(judged(b="110", c="110"))


def test_input_past_a_limit_is_refused(monkeypatch):
    with pytest.raises(InputError, match="limit is 100"):
        arrange(collected([Judgment("t", "d", str(number), "1") for number in range(101)]), Settings("a"))
    with pytest.raises(InputError, match="limit is 2,000"):
        collected([Judgment(str(number), "d", "a", "1") for number in range(2001)])
    monkeypatch.setattr(limits, "TOPIC_DOCUMENTS", 2)
    with pytest.raises(InputError, match="Topic t has 3 documents"):
        plan(judged(a="110", b="110"))
