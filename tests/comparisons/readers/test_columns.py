"""The roles and values of columns under a header."""

import pytest

from comparisons.method.output import Kind
from evalsite.core.reading.options import UnsureError
from tests.comparisons.readers.layouts import (
    items,
)


@pytest.mark.parametrize(
    ("rows", "scores", "frequencies"),
    [
        ("a;1,250;1.200\nb;0,5;30", [1.25, 0.5], [1200, 30]),
        ("a;13,360;1 200\nb;13,250;30", [13.36, 13.25], [1200, 30]),
        ("a;1,234.5;1,200\nb;-1e-2;30", [1234.5, -0.01], [1200, 30]),
        ("a;0;0\nb;0;0", [0, 0], [0, 0]),
        ("a;n/a;\nb;inf;3", [], [None, 3]),
    ],
)
def test_numbers_are_read_as_spreadsheets_write_them(read, rows, scores, frequencies):
    [ranked] = read(f"term;score;freq\n{rows}")[0].lists
    assert (ranked.scores, ranked.frequencies) == (scores, frequencies)


@pytest.mark.parametrize("written", ["2.415", "2,415"])
def test_a_frequency_far_down_may_group_its_thousands(read, written):
    assert read("term;freq\n" + "a;5\n" * 300 + f"b;{written}\n")[0].lists[0].frequencies[-1] == 2415


@pytest.mark.parametrize("pos", ["-n", "n", "noun", "NOUN"])
def test_parts_of_speech_agree(read, pos):
    assert read(f"headword,pos,item\nrun,{pos},race\n")[0].lists[0].pos == "noun"


def test_a_part_of_speech_after_the_item_is_asked_about_if_it_varies(read):
    content = "headword,item,pos\nrun,race,n\nrun,walk,v\nrun,jog,v\n"
    with pytest.raises(UnsureError, match="“pos” splits the lists"):
        read(content)
    assert items(read(content, ignore=["pos"])[0]) == {("run", ""): ["race", "walk", "jog"]}


@pytest.mark.parametrize(
    "content", ["keyword,ngram,freq\nrotor,1,5\nhub,1,3\n", "term,head\nrotor,a\nhub,b\n"]
)
def test_a_term_list_gets_no_headword_from_a_column_that_merely_has_the_name_of_one(read, content):
    assert items(read(content, Kind.TERMS)[0]) == {("", ""): ["rotor", "hub"]}


def test_a_lemma_beside_a_term_is_its_own_in_a_term_list_and_is_asked_about_with_no_kind(read):
    content = "term,lemma,freq\nrotors,rotor,5\nblades,blade,3\n"
    assert read(content, Kind.TERMS)[0].lists[0].lemmas == ["rotor", "blade"]
    with pytest.raises(UnsureError, match="which of “term” and “lemma”"):
        read(content)


@pytest.mark.parametrize(
    ("content", "kind", "cause"),
    [
        ("headword;item\nbuy;car, bus, van\nbuy;tea, milk, jam\n", None, "a whole list"),
        ('"","tea","tv"\n"1","chai","set"\n"2","milk","radio"\n', None, "each column is a headword's list"),
        ("term,score,term,score\nrotor,2,hub,2\n", Kind.TERMS, "“term” and “term” could each be"),
    ],
)
def test_a_header_whose_items_are_in_doubt_is_asked_about(read, content, kind, cause):
    with pytest.raises(UnsureError, match=cause):
        read(content, kind)


def test_unclear_columns_are_asked_about_with_a_preview_and_then_obeyed(read):
    content = "alpha,beta,gamma\nwind farm,parc éolien,0.5\nrotor,hélice,0.4\n"
    with pytest.raises(UnsureError, match=r"out\.csv: no header says") as asked:
        read(content, Kind.TERMS)
    assert asked.value.report.preview.columns == ["alpha", "beta", "gamma"]
    for column in ("Beta", "2"):
        assert items(read(content, Kind.TERMS, columns={"item": column})[0]) == {
            ("", ""): ["parc éolien", "hélice"]
        }
    with pytest.raises(UnsureError, match="no column “delta”"):
        read(content, Kind.TERMS, columns={"item": "delta"})


def test_a_number_with_an_unknown_or_contested_header_takes_no_role(read):
    output, report = read("collocate,p,logDice,MI\ntea,0,9.5,3.5\nale,0,8.5,4.5\n")
    assert (output.lists[0].scores, output.lists[0].frequencies) == ([], [])
    assert report.preview.summary == "Read “collocate” as item. Not used: “p”, “logDice” and “MI”."
    assert "“logDice” and “MI” could each be the score" in report.notes[0]


def test_columns_of_evidence_are_never_left_out_in_silence(read):
    content = "term,Context,URL\nrotor,The rotor turns,https://example.org/1\n"
    assert [note.split("“")[1][:3] for note in read(content)[1].notes] == ["Con", "URL"]
    output, report = read(content, columns={"example": "context"})
    assert (output.lists[0].examples, len(report.notes)) == (["The rotor turns"], 1)
