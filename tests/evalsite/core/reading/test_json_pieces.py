import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalsite.core.errors import InputError
from evalsite.core.reading import json_pieces

words = st.text('a,:"[]{}\\\n é', max_size=5)
values = st.recursive(words, lambda inner: st.lists(inner) | st.dictionaries(words, inner), max_leaves=30)


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(json_pieces, "PIECE_CHARACTERS", 30)
    monkeypatch.setattr(json_pieces, "COLUMNS", 1)


def pieces(text):
    return json_pieces.json_pieces("a", (text[start : start + 7] for start in range(0, len(text), 7)))


def joined(text):
    whole, *rest = pieces(text)
    for piece in rest:
        whole = whole | piece if isinstance(whole, dict) else whole + piece
    return whole


@given(values, st.sampled_from([None, 1]))
def test_the_pieces_make_up_what_the_json_module_reads(value, indent):
    assert joined(" " + json.dumps(value, indent=indent)) == value


def test_a_number_is_not_cut_in_two():
    assert joined(json.dumps([123456] * 50)) == ["123456"] * 50


@pytest.mark.parametrize(("bad", "cause"), [("oops", "not valid JSON"), ('"\\ud800"', "lone surrogate")])
def test_a_fault_in_a_later_piece_is_named_by_its_line(bad, cause):
    with pytest.raises(InputError, match=f"line 41: .*{cause}"):
        list(pieces("[" + '"a",\n' * 40 + bad + ',\n"b"' * 40 + "]"))


def test_only_values_that_are_held_at_once_are_limited(monkeypatch):
    monkeypatch.setattr(json_pieces, "VALUES", 20)
    assert joined(json.dumps(["a"] * 100)) == ["a"] * 100
    with pytest.raises(InputError, match="too large for one JSON value"):
        joined(json.dumps([["a"] * 100]))
