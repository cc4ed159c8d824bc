"""JSON, XML and lists as Python prints them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalsite.core.errors import InputError
from evalsite.core.reading import json_pieces
from tests.comparisons.readers.layouts import (
    items,
)


def test_xml_that_is_longer_than_several_blocks_keeps_every_entry_whole(read):
    terms = [f"term {number}" for number in range(30_000, 0, -1)]
    body = "".join(f"<collocation><item>{term}</item><score>1.5</score></collocation>" for term in terms)
    [ranked] = read(f"<export><collocations>{body}</collocations></export>")[0].lists
    assert (ranked.items, set(ranked.scores)) == (terms, {1.5})


def test_an_entry_nested_to_any_depth_is_refused(read):
    for depth in range(1_000, 100_000, 3_000):  # Where the stack ends depends on the platform.
        for opening, closing in ("[]", ('{"a":', "}")):
            with pytest.raises(InputError, match=r"not read|nested too deeply"):
                read(f'{{"river": [["stream", 0.5], {opening * depth}1{closing * depth}]}}')


@given(st.lists(st.tuples(st.text("a'\"\\,:()[]é7", min_size=1), st.floats(-1, 1)), min_size=1))
def test_a_list_that_python_printed_is_read_back(read, pairs):
    [ranked] = read(f"word\tneighbours\nphone\t{pairs}\n")[0].lists
    assert list(zip(ranked.items, ranked.scores, strict=True)) == pairs


def test_the_rows_of_a_table_kept_by_columns_stay_in_order_though_its_keys_were_sorted(read):
    terms = [f"term {letter}" for letter in "zyxwvutsrqpo"]
    content = json.dumps({"term": {str(row): term for row, term in enumerate(terms)}}, sort_keys=True)
    assert items(read(content)[0]) == {("", ""): terms}


def test_a_printed_string_that_never_closes_is_refused(read):
    with pytest.raises(InputError, match="is not a whole list"):
        read("['b', 'a" + "\\'" * 500_000 + "]\n")


def test_xml_keeps_the_text_of_inline_markup_and_reads_children_as_attributes(read):
    entry = "<coll hits='3'>salt &amp; <b>pep</b>per<score>7.5</score></coll>"
    [ranked] = read(f"<export><keyword>add</keyword><gramrel name='r'>{entry}</gramrel></export>")[0].lists
    assert (ranked.items, ranked.scores, ranked.frequencies) == (["salt & pepper"], [7.5], [3])


def test_a_long_json_object_is_read_in_pieces(read, monkeypatch):
    monkeypatch.setattr(json_pieces, "PIECE_CHARACTERS", 100_000)
    monkeypatch.setattr(json_pieces, "VALUES", 70_000)
    lists = {f"word{number}": [["b", 0.5], ["a", 0.4]] for number in range(20_000)}
    assert items(read(json.dumps(lists))[0]) == {(word, ""): ["b", "a"] for word in lists}
