from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier_study.method.design.arrangement import arrange
from classifier_study.method.design.judgments import MOST_CROWD, Judgment, Recheck
from classifier_study.method.settings import Settings, describe_settings
from evalsite.core.errors import InputError
from tests.classifier_study.made_up import collected, judged


def arranged(judgments, authority="boss", **settings):
    found = arrange(collected(judgments), Settings(authority, **settings))
    names = (found.topics, found.doc_ids, found.assessors, found.labels)
    return {
        (topic, doc_id, assessor): label
        for topic, doc_id, assessor, label in (
            [own[index] for own, index in zip(names, row, strict=True)] for row in found.judgments.T
        )
    }


def row_of(found, assessor, size, topic="t"):
    return "".join(found.get((topic, f"d{number}", assessor), ".") for number in range(size))


@given(st.lists(st.text("012.", min_size=6, max_size=6), min_size=1, max_size=7))
def test_a_merged_assessor_gives_the_majority_and_a_tie_is_not_judged(crowd):
    workers = {f"worker{number}": f"{labels}0" for number, labels in enumerate(crowd)}
    found = arranged(judged(boss="0110100", **workers), merge={"crowd": "Worker*"})
    expected = ""
    for votes in zip(*crowd, strict=True):
        lead = votes.count("1") + votes.count("2") - votes.count("0")
        expected += "1" if lead > 0 else "0" if lead < 0 else "."
    assert row_of(found, "crowd", 6).replace("2", "1") == expected
    assert row_of(found, "boss", 7) == "0110100"
    assert {assessor for _, _, assessor in found} == {"boss", "crowd"}


def test_a_pattern_spares_the_authority_and_those_left_out():
    rows = judged(boss="01", a="10", b="10", spam="01")
    found = arranged(rows, merge={"all": "*"}, leave_out=("spam",))
    assert [row_of(found, name, 2) for name in ("boss", "all", "spam")] == ["01", "10", "01"]


def test_the_authority_can_be_a_merged_panel():
    found = arranged(judged(a="110", b="100", c="011", llm="001"), "panel", merge={"panel": ("a", "b", "c")})
    assert row_of(found, "panel", 3) == "110"


def test_members_who_list_only_the_relevant_vote_against_the_rest():
    rows = judged(boss="111", a="11.", b="1..", c="111")
    assert row_of(arranged(rows, merge={"m": "?"}, unjudged="irrelevant"), "m", 3) == "11."


def test_the_largest_crowd_is_merged_and_is_refused_unmerged():
    rows = [Judgment("t", f"d{n % 50}", f"w{n}", str(n % 2)) for n in range(MOST_CROWD - 1)] + judged(
        boss="01"
    )
    assert row_of(arranged(rows, merge={"crowd": "w*"}), "crowd", 50) == "01" * 25
    with pytest.raises(InputError, match=r"20,000 assessors.*merge a crowd"):
        arranged(rows)
    with pytest.raises(InputError, match="limit is 20,000"):
        collected([*rows, Judgment("t", "d0", "one more", "1")])


@pytest.mark.parametrize(
    ("merge", "message"),
    [
        ({"m": "x*"}, "No assessor to merge matches “x\\*”"),
        ({"m": "a", "n": "?"}, "a is in both m and n"),
        ({"a": "b"}, "called a already"),
        ({"m": ("a", "boss")}, "boss is the authority"),
        ({"boss": ("boss", "*")}, "Every assessor is merged"),
        ({" ": "a"}, "needs a name"),
    ],
)
def test_a_merge_that_cannot_be_is_refused(merge, message):
    with pytest.raises(InputError, match=message):
        arranged(judged(boss="01", a="10", b="10"), merge=merge)


def test_each_class_becomes_a_topic_before_the_majority_is_taken():
    rows = judged(boss="abc", x="aab", y="abc", z="bb.")
    rows += [Judgment("t", "d2", "z", "b | c"), Judgment("t", "d3", "boss", "skipped")]
    found = arranged(rows, classes_as_topics=True, merge={"m": "?"})
    assert [row_of(found, "boss", 4, topic) for topic in "abc"] == ["100.", "010.", "001."]
    assert [row_of(found, "m", 3, topic) for topic in "abc"] == ["100", "011", "001"]


def test_the_classes_of_several_topics_stay_apart():
    found = arranged(
        judged("food", boss="12", x="11") + judged("noise", boss="13", x="33"), classes_as_topics=True
    )
    assert Counter(topic for topic, _, _ in found) == dict.fromkeys(
        ["food: 1", "food: 2", "noise: 1", "noise: 3"], 4
    )


def test_only_rechecked_rows_under_the_authoritys_name_are_their_word():
    listed = [Recheck("t", "d2", "BOSS", "0"), Recheck("t", "d3", "m", "1")]
    found = arranged(judged(boss="01..", a="0111", b="0111") + listed, merge={"m": "?"})
    assert (row_of(found, "boss", 4), row_of(found, "m", 4)) == ("010.", "0111")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("t", "d2", "a", "1")], "No row of the list to recheck is by boss"),
        ([("t", "d2", "a", "0"), ("t", "d3", "boss", "0")], "a new label, but still by a"),
        ([("t", "d2", "bos", "0")], "“bos”, who is no assessor"),
        ([("t", "d2", "boss", "yes")], "No judgment has the label “yes”"),
        ([("u", "d2", "boss", "0")], "no such document or topic"),
        ([("t", "d2", "boss", "0"), ("t", "d2", "boss", "1")], "twice, with different labels"),
    ],
)
def test_a_list_that_was_filled_in_wrongly_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        arranged(judged(boss="01..", a="0111") + [Recheck(*row) for row in rows])


def test_the_public_settings_quote_no_name_and_no_words_from_a_cell():
    settings = Settings("SECRET", leave_out=("SECRET 2",), merge={"SECRET 3": "SECRET*"})
    labels = {"1": "relevant", "SECRET says yes": "relevant", "0": "irrelevant"}
    described = describe_settings(settings, labels, names=False)
    assert "SECRET" not in str(described)
    assert described["Relevant labels"] == "1, 1 label in words"
