from dataclasses import replace
from math import ceil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comparisons.method.output import Kind, OutputContent, RankedList
from comparisons.method.pages import making
from comparisons.method.pages.content import targets
from comparisons.method.pages.index import Index
from comparisons.method.pages.rules import Rules
from evalsite.core.errors import InputError


def sketch(words, kind=Kind.SKETCH):
    lists = [
        RankedList(*(word if isinstance(word, tuple) else (word, "")), relation, list(items))
        for word, relations in words.items()
        for relation, items in relations.items()
    ]
    return OutputContent(kind, lists)


def thesaurus(words):
    return sketch({word: {"": items} for word, items in words.items()}, Kind.THESAURUS)


def terms(items, **columns):
    return OutputContent(Kind.TERMS, [RankedList("", "", "", list(items), **columns)])


def indexes(outputs, rules, names="ABCDEFGHIJKL"):
    return [Index(name, each.kind, each.lists, rules) for name, each in zip(names, outputs, strict=False)]


def preview(a, b, rules):
    return making.make_pages(indexes([a, b], rules), rules)[1]


def make_pages(a, b, rules):
    made, found = making.make_pages(indexes([a, b], rules), rules)
    return list(made.contents), found.account


def pages_if_any(a, b, rules):
    try:
        return make_pages(a, b, rules)[0]
    except InputError as error:
        if "identical" not in str(error):
            raise
        return []


def texts(row):
    return [None if side is None else [item.text for item in side] for side in row.sides]


def only_row(a, b, **rules):
    (page,), _ = make_pages(a, b, Rules(**rules))
    (row,) = page.rows
    return row


def test_repeats_go_before_the_cut_and_common_items_after_it():
    row = only_row(thesaurus({"w": "aabcd"}), thesaurus({"w": "dbxa"}), depth=3)
    assert texts(row) == [["a", "c"], ["d", "x"]]
    assert [item.rank for item in row.sides[0]] == [1, 3]
    assert row.hidden == 1


def test_items_match_whatever_their_case_spacing_or_unicode_form():
    a, b = ["Ice_cream", " caf\u00e9", "PC", "x"], ["ice  cream", "cafe\u0301", "pc", "y"]
    assert texts(only_row(terms(a), terms(b))) == [["x"], ["y"]]
    assert texts(only_row(terms(a), terms(b), match_case=True)) == [
        ["Ice cream", "PC", "x"],
        ["ice cream", "pc", "y"],
    ]


def test_terms_match_on_the_canonical_form_and_show_the_readable_one():
    a = terms(["red cells", "veins"], lemmas=["red cell", "vein"])
    b = terms(["red cell", "lungs"], lemmas=["red cell", "lung"])
    assert texts(only_row(a, b)) == [["veins"], ["lungs"]]
    assert texts(only_row(a, terms(["red cells", "lung"]))) == [["veins"], ["lung"]]


def test_a_headword_among_its_own_neighbours_is_kept():
    assert texts(only_row(thesaurus({"oak": ["oak"]}), thesaurus({"oak": ["elm"]}))) == [["oak"], ["elm"]]


def test_the_default_depth_drops_to_the_shorter_export():
    a, b = thesaurus({"w": "abcabc"}), thesaurus({"w": "abxdefgh"})
    pages, account = make_pages(a, b, Rules())
    assert (account.depth, account.depth_dropped, texts(pages[0].rows[0])) == (3, True, [["c"], ["x"]])
    assert "The depth is 3" in preview(a, b, Rules()).warnings[0]
    assert not make_pages(a, b, Rules(depth=5))[1].depth_dropped


@pytest.mark.parametrize(
    ("other", "threshold", "whole"), [("abxy", 2, False), ("axyz", 2, True), ("abcx", 0, True)]
)
def test_a_relation_that_differs_by_more_than_the_threshold_has_buttons_as_a_whole(other, threshold, whole):
    assert (
        only_row(sketch({"w": {"r": "abcd"}}), sketch({"w": {"r": other}}), threshold=threshold).whole
        == whole
    )


def test_a_relation_differs_by_the_larger_count():
    assert only_row(sketch({"w": {"r": "abcd"}}), sketch({"w": {"r": "ax"}}), depth=10).whole


def test_the_side_that_lacks_a_relation_has_no_buttons():
    a, b = sketch({"w": {"r": "abc", "s": "xyz"}}), sketch({"w": {"r": "abc"}})
    (page,), _ = make_pages(a, b, Rules())
    assert [(target.system, target.points) for target in targets(page)] == [(0, 2)]
    assert page.hidden == 3


def test_headwords_match_by_part_of_speech_then_by_case_where_that_is_unambiguous():
    ours = [
        ("run", "n"),
        ("run", "v"),
        ("Oak", ""),
        ("Polish", ""),
        ("POLISH", ""),
        ("set", "n"),
        ("fly", "n"),
    ]
    theirs = [("run", "v"), ("oak", "n"), ("polish", ""), ("set", "v"), ("fly", "")]
    pages, account = make_pages(
        thesaurus(dict.fromkeys(ours, "a")), thesaurus(dict.fromkeys(theirs, "b")), Rules()
    )
    assert [(page.headword, page.pos) for page in pages] == [("fly", "n"), ("oak", "n"), ("run", "v")]
    assert account.only == [4, 2]


def test_the_sample_is_a_list_or_a_seeded_draw_and_the_rest_is_counted():
    words = [f"w{number}" for number in range(30)]
    a, b = thesaurus(dict.fromkeys(words, "a")), thesaurus(dict.fromkeys(words, "b") | {"w1": "a"})
    pages, account = make_pages(a, b, Rules(headwords=["W2", "w1", "absent"]))
    assert [page.headword for page in pages] == ["w2"]
    assert (account.identical, account.not_sampled, account.not_found) == (1, 28, ["absent"])
    first, again, other = (make_pages(a, b, Rules(sample_size=5, seed=seed))[0] for seed in (1, 1, 2))
    assert first == again != other
    assert make_pages(a, b, Rules(sample_size=5))[1].not_sampled == 25


def test_outputs_with_no_headword_in_common_are_refused():
    with pytest.raises(InputError, match=r"no headword in common.*oak.*elm"):
        make_pages(thesaurus({"oak": "a"}), thesaurus({"elm": "a"}), Rules())


def pairing(a, b, **rules):
    return [(pair.a, pair.b, pair.by) for pair in make_pages(sketch(a), sketch(b), Rules(**rules))[1].pairing]


@pytest.mark.parametrize("name", ['objects of "%w"', "Objects of X", "objects of “buy”", "objects_of buy"])
def test_relation_names_match_once_the_headword_is_normalised(name):
    a, b = {"buy": {'objects of "buy"': "ab"}}, {"buy": {name: "cd"}}
    assert [by for _, _, by in pairing(a, b)] == ["name"]
    assert only_row(sketch(a), sketch(b)).name.lower() == "objects of “buy”"


def test_a_relations_unfilled_slots_read_as_gaps():
    name = "X %(3.lemma) .../... %(3.lemma) X"
    assert only_row(sketch({"oak": {name: "a"}}), sketch({"oak": {name: "b"}})).name == "“oak” … / … “oak”"


def test_a_headword_that_is_a_word_of_a_relations_name_leaves_the_name_alone():
    a = {"object": {"object of": "ab"}, "car": {"object of": "ab"}}
    b = {"object": {"object of": "ac"}, "car": {"object of": "ab"}}
    assert pairing(a, b) == [("object of", "object of", "name")]


def test_differently_named_relations_pair_by_content():
    a = {"buy": {"object": "abcde", "subject": "fghij", "adverb": "klmno"}}
    b = {"buy": {"has_obj": "abcxy", "has_subj": "fgpqr", "has_adv": "kstuv"}}
    assert pairing(a, b) == [
        ("object", "has obj", "content"),
        ("subject", "has subj", "content"),
        ("adverb", None, ""),
        (None, "has adv", ""),
    ]


def test_content_pairs_need_a_dice_of_three_tenths_and_to_be_each_others_best():
    assert all(not by for *_, by in pairing({"w": {"p": "abcdefghij"}}, {"w": {"q": "abklmnopqr"}}))
    assert pairing({"w": {"p": "abcdefghij"}}, {"w": {"q": "abclmnopqr"}}) == [("p", "q", "content")]
    found = pairing({"w": {"r": "abcd", "p": "abxy"}}, {"w": {"r": "abcd", "q": "abcz"}})
    assert ("p", None, "") in found


def test_the_researcher_can_pair_unpair_and_leave_out_relations():
    a, b = {"w": {"r": "ab", "s": "cd", "t": "ef"}}, {"w": {"r": "ax", "u": "yz", "t": "eg"}}
    assert ("s", "u", "choice") in pairing(a, b, pairs={"s": "u"})
    assert {("r", None, ""), (None, "r", "")} <= set(pairing(a, b, pairs={"r": ""}))
    (page,), _ = make_pages(sketch(a), sketch(b), Rules(pairs={"s": "u"}, leave_out=["u", "T"]))
    assert [row.name for row in page.rows] == ["r"]
    with pytest.raises(InputError, match="no relation “nope”"):
        pairing(a, b, leave_out=["nope"])


def test_scores_and_examples_are_shown_only_if_both_systems_give_them():
    rich, other = (terms([text], scores=[0.5], examples=["in use"]) for text in "ab")
    ((item,), _) = only_row(rich, other, show_scores=True).sides
    assert (item.score, item.example) == (0.5, "in use")
    assert only_row(rich, other).sides[0][0].score is None
    ((item,), _) = only_row(rich, terms("b"), show_scores=True).sides
    assert (item.score, item.example) == (None, "")


def test_no_page_has_examples_or_scores_on_one_side_alone():
    full = terms([f"a{n}" for n in range(40)], examples=["in use"] * 40, scores=[1.0] * 40)
    sparse = terms([f"b{n}" for n in range(40)], examples=["in use"] + [""] * 39, scores=[None] * 39 + [1.0])
    for pair in (full, sparse), (sparse, full):
        first, second = (page.rows[0].sides for page in make_pages(*pair, Rules(show_scores=True))[0])
        assert [any(item.example for item in side) for side in (*first, *second)] == [
            True,
            True,
            False,
            False,
        ]
        assert [any(item.score for item in side) for side in (*first, *second)] == [False, False, True, True]


def test_the_preview_points_out_imbalance_giveaways_and_near_misses():
    a, b = terms([f"Big Word{n}" for n in range(30)] + ["w0"]), terms([f"w{n}" for n in range(20)])
    found = preview(a, b, Rules(depth=30))
    assert [(system.item_buttons, system.near_misses) for system in found.systems] == [(30, 0), (20, 1)]
    imbalance, words, capitals = found.warnings
    assert "A has over 20% more" in imbalance
    assert "several words" in words
    assert "capitalised" in capitals


@given(st.integers(0, 130), st.integers(1, 130), st.integers(1, 9))
def test_terms_are_spread_evenly_in_rank_order(size_a, size_b, shared):
    common = [f"c{n}" for n in range(shared)]
    own = [[f"{side}{n}" for n in range(size)] for side, size in [("a", size_a), ("b", size_b)]]
    pages, _ = make_pages(terms(common + own[0]), terms(own[1] + common), Rules(depth=1000))
    assert len(pages) == ceil(max(size_a, size_b) / 20)
    for system in (0, 1):
        parts = [texts(page.rows[0])[system] for page in pages]
        assert [text for part in parts for text in part] == own[system]
        assert max(map(len, parts)) <= min(20, min(map(len, parts)) + 1)
    assert {page.hidden for page in pages} == {shared}


items = st.lists(st.sampled_from("abcdefgAB"), min_size=1, max_size=8)
relations = st.dictionaries(st.sampled_from(["obj", "subj", "mod", "X and"]), items, min_size=1)
sketches = st.fixed_dictionaries({"oak": relations}, optional={"elm": relations, "ash": relations})


@given(sketches, sketches, st.integers(1, 6))
def test_swapping_the_systems_swaps_the_sides_and_nothing_else(a, b, depth):
    rules = Rules(depth=depth, show_common=True)
    forward, backward = pages_if_any(sketch(a), sketch(b), rules), pages_if_any(sketch(b), sketch(a), rules)
    for page in backward:
        for row in page.rows:
            row.sides = row.sides[::-1]
    assert forward == backward


@given(items, items, st.integers(1, 6), st.booleans())
def test_the_difference_is_that_of_two_sets(a, b, depth, match_case):
    fold = str if match_case else str.lower
    tops = [list(dict.fromkeys(map(fold, each)))[:depth] for each in (a, b)]
    expected = [[item for item in tops[side] if item not in tops[1 - side]] for side in (0, 1)]
    pages = pages_if_any(
        thesaurus({"w": a}), thesaurus({"w": b}), replace(Rules(depth), match_case=match_case)
    )
    found = [[fold(text) for text in side] for side in texts(pages[0].rows[0])] if pages else [[], []]
    assert found == expected
