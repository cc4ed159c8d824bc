"""The order of items."""

import pytest

from comparisons.method.output import Kind
from evalsite.core.reading.options import UnsureError
from tests.comparisons.readers.layouts import (
    items,
)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("word\tterm\nword\tlemma\nterm\tword\n", {"word": ["term", "lemma"], "term": ["word"]}),
        ("a\tx\t0.1\na\ty\t0.9\nb\tz\t0.5\n", {"a": ["x", "y"], "b": ["z"]}),
        ("a\tx\t0.1\nb\tz\t0.5\na\ty\t0.9\n", {"a": ["y", "x"], "b": ["z"]}),
        ("headword,item,rank,score\na,x,10,0.9\na,y,2,0.1\n", {"a": ["y", "x"]}),
        ("headword,item,score\na,x,\nb,z,1\na,y,-1\n", {"a": ["y", "x"], "b": ["z"]}),
        ("headword,item,rank\na,x,2\na,y,1\na,z,\n", {"a": ["y", "z", "x"]}),
        (
            "a,p,0.1\nb,q,0.1\na,r,0.9\nb,s,0.9\nc,t,0.1\nc,u,0.9\n",
            {"a": ["r", "p"], "b": ["s", "q"], "c": ["u", "t"]},
        ),
        ("headword,item,distance\na,x,0.9\nb,z,0.5\na,y,0.1\n", {"a": ["y", "x"], "b": ["z"]}),
        ("headword,item\na,x\na,a\na,x\n", {"a": ["x", "a", "x"]}),
        ("headword,item\nvitamin-a,x\n", {"vitamin-a": ["x"]}),
        ("a\tb\tc\td\ne\tf\ng\th\ti\n", {"a": ["b", "c", "d"], "e": ["f"], "g": ["h", "i"]}),
        ("source,target,weight\na,b,0.5\na,c,0.4\n", {"a": ["b", "c"]}),
        ("lemma,term\napple,apricot\napple,apples\n", {"apple": ["apricot", "apples"]}),
        ("a\t1\tx\t5\na\t2\ty\t4\n", {"a": ["x", "y"]}),
        ("wind farm\nrotor blade\n", {"out": ["wind farm", "rotor blade"]}),
        ("corpus,x\nsubcorpus,-\n1983,0,-m\n1984,0.5,77\n007,0.4,7\n", {"1983": ["1984", "007"]}),
        ("word;score;contexts\nx;0.5;p, q, r\ny;0.4;s, t, u\n", {"out": ["x", "y"]}),
        ("a b:0.5 c:0.4\nd e:0.5 f:0.3\n", {"a": ["b", "c"], "d": ["e", "f"]}),
        ("a b c d\ne f g\n", {"a": ["b", "c", "d"], "e": ["f", "g"]}),
        ("a\t1984\t0.5\na\t007\t0.4\n", {"a": ["1984", "007"]}),
        ('{"error": [["x", 1]], "terms": [["y", 1]]}', {"error": ["x"], "terms": ["y"]}),
        ('{"a": [[0.9, "x"], [0.8, "1984"], [0.5, "y"]]}', {"a": ["x", "1984", "y"]}),
        ('{"a": [["1984", NaN], ["007", NaN]], "b": [["1984", 0.5]]}', {"a": ["1984", "007"], "b": ["1984"]}),
        ('{"data": {"word": 0.5, "score": 0.4}}', {"data": ["word", "score"]}),
    ],
)
def test_rank_rules_and_awkward_thesauri(read, content, expected):
    assert items(read(content, Kind.THESAURUS)[0]) == {
        (word, ""): listed for word, listed in expected.items()
    }


def test_the_note_on_scattered_rows_names_the_column_that_ranks_them(read):
    _, report = read("headword,item,freq\na,x,1\nb,z,5\na,y,9\n")
    assert report.notes[0].endswith("ranked by frequency.")


@pytest.mark.parametrize(
    "content",
    ['{"a": 0.3, "b": 0.1, "c": 0.5, "d": 0.2, "e": 0.4}', "term,score\na,0.3\nb,0.1\nc,0.5\nd,0.2\ne,0.4\n"],
)
def test_scores_order_a_term_list_only_once_their_direction_is_known(read, content):
    with pytest.raises(UnsureError, match="Which come first"):
        read(content)
    for answer, order in {"highest": "ceadb", "lowest": "bdaec", "first": "abcde"}.items():
        assert read(content, answers={"best": answer})[0].lists[0].items == list(order)
