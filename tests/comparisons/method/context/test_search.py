import re
from collections import defaultdict
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comparisons.method.context import text as corpus_text
from comparisons.method.context.search import find_lines
from comparisons.method.context.words import Line, fold


def found(keys, *texts):
    lines = defaultdict(list)
    for key, line in find_lines(keys, [[text] if isinstance(text, str) else text for text in texts]):
        lines[key].append(line)
    return lines


def matches(item, *texts):
    return [line.match for line in found({("", fold(item))}, *texts)["", fold(item)]]


@pytest.mark.parametrize(
    ("item", "text", "expected"),
    [
        ("cat", "Concatenate.\nCats.\ncat9.\nA CAT.\n(Cat)", ["CAT", "Cat"]),
        ("neural_network", "A neural\n   network.\nA Neural_Network!", ["neural network", "Neural_Network"]),
        ("neural network", "It is neural\n\nNetwork time.", []),
        ("C++", "C is old.\nC++ is not.\nABC++", ["C++"]),
        ("-ing", "Sing.\nThe -ing form.", ["-ing"]),
        ("café", "Un CAFE\u0301 noir.\nUn cafe.\nDes cafés.", ["CAFÉ"]),
        ("cafe", "Un cafe\u0301 noir.", []),
        ("don't", "Don’t go.", ["Don’t"]),
        ("οδός", "Η ΟΔΌΣ.", ["ΟΔΌΣ"]),
        ("istanbul", "İİİ İstanbul", ["İstanbul"]),
        ("कम", "कमी है।\nकम है।", ["कम"]),
        ("学习", "机器学习很有用。", ["学习"]),
        ("GPU", "使用GPU训练", ["GPU"]),
        ("a.b", "axb 😀 a.b", ["a.b"]),
        ("_", "a _ b", []),
    ],
)
def test_whole_words_match_in_any_case(item, text, expected):
    assert matches(item, text) == expected


def test_nothing_matches_across_two_files():
    assert matches("neural network", "A neural", "network") == []


def test_an_item_inside_another_has_its_own_lines():
    lines = found({("", "deep neural network"), ("", "neural")}, "A deep neural network learns.")
    assert lines["", "neural"] == [Line("A deep ", "neural", " network learns.")]
    assert lines["", "deep neural network"] == [Line("A ", "deep neural network", " learns.")]


def test_a_repeated_line_is_given_once_and_three_are_enough():
    text = "Tea or tea.\n" * 50 + "Green tea.\nBlack tea.\nIced tea.\n"
    lines = found({("", "tea")}, text)["", "tea"]
    assert ["".join(line) for line in lines] == ["Tea or tea.", "Green tea.", "Black tea."]


def test_a_long_passage_is_cut_between_words():
    (line,) = found({("", "tea")}, "seventy " * 50 + "tea" + " seventy" * 50)["", "tea"]
    assert line == Line("… " + "seventy " * 8, "tea", " seventy" * 8 + " …")


def test_a_line_with_the_headword_is_found_however_late_it_comes():
    text = "".join(f"Strong wind {n}.\n" for n in range(20_000)) + "Teapots are strong.\nThe TEA is strong."
    assert found({("tea", "strong")}, text) == {("tea", "strong"): [Line("The TEA is ", "strong", ".")]}


WORDS = ["a", "an", "ant", "Ant", "tea", "TEA", "pot", "teapot", "x" * 25]
SENTENCES = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=30), max_size=30)


@given(SENTENCES, st.sampled_from([" ", "\n", " \t\n "]), st.integers(1, 300), st.integers(20, 900))
def test_any_cutting_gives_the_lines_that_a_regular_expression_finds(sentences, space, block, stretch):
    text = "\n\n".join(space.join(words) for words in sentences)
    keys = {(headword, item) for headword in ("", "tea", "ant") for item in ("a", "pot", "tea pot", "ant")}
    with patch.object(corpus_text, "STRETCH_CHARACTERS", stretch):
        lines = found(keys, [text[start : start + block] for start in range(0, len(text), block)])
    for headword, item in keys:
        expected = {}
        for sentence in map(" ".join, sentences):
            for match in re.finditer(rf"\b{item}\b", sentence, re.IGNORECASE):
                low, high = max(0, match.start() - 60), match.end() + 60
                others = [each.span() for each in re.finditer(rf"\b{headword}\b", sentence, re.IGNORECASE)]
                near = any(low <= a < b <= match.start() or match.end() <= a < b <= high for a, b in others)
                if near or not headword:
                    shown = sentence[low : match.start()], match[0], sentence[match.end() : high]
                    expected.setdefault("".join(sorted(sentence[low:high])), shown)
        ours = lines[headword, item]
        assert len(ours) == min(3, len(expected))
        for line, (before, match, after) in zip(ours, expected.values(), strict=False):
            assert (line.before.endswith(before), line.match, line.after.startswith(after)) == (
                True,
                match,
                True,
            )
