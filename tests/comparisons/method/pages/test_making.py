"""Pages for three systems or more, and for a system that joins later."""

from dataclasses import replace
from itertools import combinations
from math import ceil

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comparisons.method.pages import making
from comparisons.method.pages.pairing import with_partner
from comparisons.method.pages.preview import Preview
from comparisons.method.pages.rules import Rules, RulesError
from comparisons.method.pages.sampling import Traits
from evalsite.core.errors import InputError
from tests.comparisons.method.pages.test_diff import indexes, sketch, terms, texts, thesaurus


def make(outputs, strata=None, names="ABCDEFGHIJKL", **rules):
    return making.make_pages(indexes(outputs, Rules(**rules), names), Rules(**rules), strata)


def add(outputs, earlier, against=None, strata=None, **rules):
    return making.add_pages(indexes(outputs, Rules(**rules)), Rules(**rules), earlier, against, strata)


def own_words(systems, headwords, items=1):
    words = [f"w{n:03}" for n in range(headwords)]
    return [
        thesaurus({w: [f"{w}-{system}-{n}" for n in range(items)] for w in words})
        for system in range(systems)
    ]


def placed(made):
    return zip(made.places, made.contents, strict=True)


items = st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=6)
lists = st.fixed_dictionaries({"oak": items, "elm": items}, optional={"ash": items})


@given(st.lists(lists, min_size=2, max_size=5), st.integers(1, 5))
def test_each_pair_has_a_page_for_each_shared_headword_where_their_sets_differ(systems, depth):
    systems = [each | {"yew": [f"own{n}"]} for n, each in enumerate(systems)]
    shared, expected = set.intersection(*map(set, systems)), {}
    for word in shared:
        tops = [list(dict.fromkeys(each[word]))[:depth] for each in systems]
        for a, b in combinations(range(len(systems)), 2):
            if set(tops[a]) != set(tops[b]):
                expected[word, a, b] = [[i for i in tops[x] if i not in tops[y]] for x, y in [(a, b), (b, a)]]
    made, preview = make(map(thesaurus, systems), depth=depth)
    assert {(page.headword, at.a, at.b): texts(page.rows[0]) for at, page in placed(made)} == expected
    for pair in preview.pairs:
        own = [sides for (_, a, b), sides in expected.items() if (a, b) == (pair.a, pair.b)]
        assert (pair.subjects, pair.pages) == (len(shared), len(own))
        assert pair.differences == sum(len(side) for sides in own for side in sides)
    assert preview.subjects == [len({word for word, _, _ in expected})]


relations = st.dictionaries(st.sampled_from(["obj", "object", "subj", "mod", "X and"]), items, min_size=1)
sketches = st.fixed_dictionaries(
    {"oak": relations, "elm": relations}, optional={"Ash": relations, "ash": relations}
)


@given(st.lists(sketches, min_size=3, max_size=4), st.randoms(), st.sampled_from([None, 3]))
def test_nothing_depends_on_the_order_of_upload(systems, chance, size):
    named = {
        f"s{n}": each | {f"yew{k}": {"own": [f"own{n}"]} for k in (1, 2)} for n, each in enumerate(systems)
    }

    def outcome(names):
        rules = {"checks": 2, "sample_size": size, "show_common": True}
        try:
            made, preview = make([sketch(named[name]) for name in names], names=names, **rules)
        except RulesError:
            return None
        pages = {
            (at.subject, page.headword, page.hidden, frozenset([names[at.a], names[at.b]])): sorted(
                msgspec.json.encode([row.name, row.whole, row.common, names[system], row.sides[side]])
                for row in page.rows
                for side, system in enumerate([at.a, at.b])
            )
            for at, page in placed(made)
        }
        return pages, preview.warnings

    assert outcome(list(named)) == outcome(chance.sample(list(named), len(named)))


def test_attention_checks_do_not_depend_on_the_order_of_upload():
    systems = own_words(4, 9, items=3)
    assert make(systems, checks=3)[0].checks == make(systems[::-1], checks=3)[0].checks != []


def test_one_depth_serves_every_system():
    systems = [thesaurus({"w": "abcde"}), thesaurus({"w": "abxyz"}), thesaurus({"w": "pqr"})]
    made, preview = make(systems)
    assert (preview.account.depth, texts(made.contents[0].rows[0])) == (3, [["c"], ["x"]])


def test_relations_get_one_pairing_with_a_column_for_each_system():
    a = {"buy": {"object": "abcde", "adverb": "klm"}}
    b = {"buy": {"has_obj": "abcxy", "adverb": "kln"}}
    c = {"buy": {"object": "abcdz", "manner": "pqr"}}

    def rows(**rules):
        return [each.names for each in make(map(sketch, [a, b, c]), **rules)[1].account.pairing]

    assert rows() == [["object", "has obj", "object"], ["adverb", "adverb", None], [None, None, "manner"]]
    assert ["adverb", "adverb", "manner"] in rows(pairing=[["adverb", "adverb", "manner"]])
    assert ["object", None, "object"] in rows(pairs={"object": ""})


def test_changing_a_cell_of_the_pairing_twice_is_changing_it_once():
    once = with_partner([["p", "q", "r"]], ["x", "y", ""], 2, "r")
    assert once == [["p", "q", ""], ["x", "y", "r"]]
    assert with_partner(once, ["x", "y", ""], 2, "r") == once
    assert with_partner(once, ["x", "y", ""], 1, "")[-1] == ["x", "", "r"]


@given(st.lists(st.integers(1, 90), min_size=3, max_size=4))
def test_every_pairs_terms_are_spread_over_the_largest_pairs_bands(sizes):
    own = [[f"s{system}t{n}" for n in range(size)] for system, size in enumerate(sizes)]
    made, preview = make(map(terms, own), depth=1000)
    assert preview.subjects == [bands := ceil(max(sizes) / 20)]
    for pair in preview.pairs:
        parts = [texts(page.rows[0]) for at, page in placed(made) if (at.a, at.b) == (pair.a, pair.b)]
        assert (pair.subjects, pair.pages) == (bands, len(parts))
        assert all(a or b for a, b in parts)
        for side, system in enumerate([pair.a, pair.b]):
            assert [text for part in parts for text in part[side]] == own[system]
            assert max(len(part[side]) for part in parts) == ceil(sizes[system] / bands)


@given(st.lists(st.lists(st.sampled_from("abcdefghijkl"), min_size=1, max_size=30), min_size=2, max_size=3))
def test_shortening_very_long_lists_changes_no_page_and_no_near_miss(systems):
    outputs = [terms([f"own{n}", *each], scores=list(range(len(each) + 1))) for n, each in enumerate(systems)]
    whole = make(outputs, depth=4, show_scores=True)
    with pytest.MonkeyPatch.context() as patch:
        for module in ("items", "diff"):
            patch.setattr(f"comparisons.method.pages.{module}.LONG_LIST", 2)
        assert make(outputs, depth=4, show_scores=True) == whole


def test_identical_systems_are_refused_by_name():
    a, b, _ = own_words(3, 4)
    with pytest.raises(InputError, match=r"^A and C are identical") as refusal:
        make([a, b, a])
    assert not isinstance(refusal.value, RulesError)


@pytest.mark.parametrize(
    ("other", "advice", "depth"), [("abcdx", "to 5 or more", 5), ("bacde", "a depth of 1", 1)]
)
def test_systems_that_differ_at_another_depth_are_told_which(other, advice, depth):
    systems = [thesaurus({"w": "abcde"}), thesaurus({"w": other})]
    with pytest.raises(RulesError, match=advice):
        make(systems, depth=3)
    assert make(systems, depth=depth)[1].pages == 1


def test_a_system_that_shares_few_headwords_is_named():
    rest = own_words(2, 100)
    few, half = (thesaurus({f"w{n:03}": "x" for n in range(count)}) for count in (3, 40))
    with pytest.raises(InputError, match="B has only 3 of the 100 headwords that the other systems share"):
        make([rest[0], few, rest[1]])
    with pytest.raises(InputError, match="C has none of the 100 headwords"):
        make([*rest, thesaurus({"oak": "x"})])
    assert "C has only 40 of the 100" in make([*rest, half])[1].warnings[-1]
    assert make([*rest, few], headwords=["w000"])[1].pages == 3


def test_past_the_limit_of_pages_a_sample_is_asked_for_after_a_probe(monkeypatch):
    monkeypatch.setattr(making, "MAX_PAGES", 600)
    monkeypatch.setattr(making, "encode", None)
    with pytest.raises(RulesError, match="Draw a sample"):
        make(own_words(3, 300))
    monkeypatch.undo()
    monkeypatch.setattr(making, "MAX_PAGES", 600)
    assert make(own_words(3, 300), sample_size=200)[1].pages == 600
    with pytest.raises(RulesError, match="Draw a sample"):
        make(own_words(3, 300), sample_size=201)


def test_frequencies_make_three_equal_bands_of_the_shared_headwords_and_the_sample_takes_equally():
    table = [Traits(f"W{n:03}", frequency=1000 - n) for n in range(200)]
    made, preview = make(own_words(2, 90), table, sample_size=30)
    assert [(each.name, each.shared, each.sampled, each.frequencies) for each in preview.account.strata] == [
        ("high frequency", 30, 10, (971, 1000)),
        ("middle frequency", 30, 10, (941, 970)),
        ("low frequency", 30, 10, (911, 940)),
    ]
    assert all(
        at.stratum.startswith(["high", "middle", "low"][int(p.headword[1:]) // 30]) for at, p in placed(made)
    )
    assert set(preview.pairs[0].subjects_by_stratum.values()) == {10}


def test_a_part_of_speech_crosses_the_bands_and_a_small_stratum_is_made_up_for():
    table = [Traits(f"w{n:03}", "verb" if n % 30 == 0 else "noun", 1000 - n) for n in range(90)]
    account = make(own_words(2, 95), table, sample_size=33)[1].account
    assert {each.name: each.sampled for each in account.strata} == {
        f"{pos}, {band} frequency": count
        for pos, count in [("noun", 10), ("verb", 1)]
        for band in ("high", "middle", "low")
    }
    assert (account.sampled, account.unstratified) == (33, 5)


def test_time_proposes_a_quota_that_fits_and_a_sample_that_two_people_see():
    preview = make(own_words(4, 400, items=5), evaluators=6, minutes=20, checks=2)[1]
    # A page of ten items takes 20 seconds, so 60 pages fit, of which two are checks.
    assert (preview.account.proposed_quota, preview.account.sampled) == (58, 6 * 58 // 2)
    assert vars(preview.workload(58, 2)) == {"pages": 60, "minutes": 20}
    assert vars(preview.workload(None, 0)) == {"pages": 174, "minutes": 58}


def test_scores_on_different_scales_are_withheld():
    def scored(letter, unit):
        return terms([f"{letter}{n}" for n in range(20)], scores=[unit * (20 - n) for n in range(20)])

    for unit, shown in [(1.1, True), (100, False)]:
        made, preview = make([scored("a", 1), scored("b", unit)], show_scores=True)
        assert (made.contents[0].rows[0].sides[0][0].score is not None) == shown
        assert any("scales differ" in warning for warning in preview.warnings) != shown


def test_a_late_system_gets_the_pages_that_it_would_have_had_from_the_start():
    systems, table = own_words(4, 30, items=2), [Traits(f"w{n:03}", frequency=n) for n in range(30)]
    first = make(systems[:3], table, sample_size=9)[1]
    late, preview = add(systems, first, strata=table, sample_size=9)
    whole, expected = make(systems, table, sample_size=9)
    assert list(placed(late)) == [(at, page) for at, page in placed(whole) if at.b == 3]
    assert (preview.pages, preview.subjects, first.pages) == (expected.pages, [9, 9], 27)
    assert {(at.a, at.b) for at in add(systems, first, 1, table, sample_size=9)[0].places} == {(1, 3)}


def test_a_late_system_covers_the_sampled_headwords_that_it_and_its_rival_have():
    a, b = thesaurus({"ash": "a", "elm": "a", "oak": "a"}), thesaurus({"ash": "b", "elm": "a", "oak": "b"})
    c, d = thesaurus({"ELM": "c", "oak": "c", "yew": "c"}), thesaurus({"ash": "d", "elm": "d", "oak": "d"})
    third, preview = add([a, b, c], make([a, b])[1])
    assert [(page.headword, at.a) for at, page in placed(third)] == [
        ("elm", 0),
        ("elm", 1),
        ("oak", 0),
        ("oak", 1),
    ]
    fourth, preview = add([a, b, c, d], preview, against=2)
    assert [page.headword for page in fourth.contents] == ["elm", "oak"]
    assert [(pair.round, pair.subjects, pair.pages) for pair in preview.pairs] == [
        (1, 3, 2),
        (2, 2, 2),
        (2, 2, 2),
        (3, 2, 2),
    ]


def test_a_late_system_leaves_the_relations_their_places_and_names():
    a, b = (
        sketch({"w": {"object": "abcd", "subject": "ef"}}),
        sketch({"w": {"object": "abcx", "subject": "eg"}}),
    )
    c = sketch({"w": {"new": "pq", "subject": "eh", "obj": "abcy"}})
    first = make([a, b])[1]
    pairing = add([a, b, c], first)[1].account.pairing
    assert [(each.name, each.names[2]) for each in pairing] == [
        ("object", "obj"),
        ("subject", "subject"),
        ("new", "new"),
    ]
    chosen = add([a, b, c], first, pairing=[["object", "object", "new"]])[1].account.pairing
    assert [each.names[2] for each in chosen] == ["new", "subject", "obj"]


def test_a_late_system_is_refused_if_it_is_short_or_identical_to_any_earlier_one():
    a, b = own_words(2, 4, items=3)
    first = make([a, b])[1]
    with pytest.raises(InputError, match="A and C are identical"):
        add([a, b, a], first, against=1)
    with pytest.raises(InputError, match="longest list of C has 1 item"):
        add([a, b, own_words(3, 4)[2]], first)


@pytest.mark.parametrize(("shared", "subjects"), [(70, [0, 1]), (0, [2, 3, 4, 5, 6])])
def test_a_late_term_list_keeps_the_bands_if_it_fits_them(shared, subjects):
    a = [f"a{n}" for n in range(100)]
    systems = [
        terms(a),
        *(terms(a[:same] + [f"{x}{n}" for n in range(100 - same)]) for x, same in [("b", 60), ("c", shared)]),
    ]
    made, preview = add(systems, make(systems[:2])[1], against=0)
    assert [at.subject for at in made.places] == subjects
    assert preview.pairs[-1].subjects == 2


def test_a_preview_of_version_0_1_gets_its_one_pair():
    preview = make([thesaurus({"elm": "ab", "oak": "ab"}), thesaurus({"elm": "ab", "oak": "cd"})])[1]
    stored = {
        name: value
        for name, value in msgspec.to_builtins(preview).items()
        if name not in ("pairs", "subjects")
    }
    old = msgspec.convert(stored, Preview)
    assert (old.pairs, old.subjects) == ([replace(preview.pairs[0], common=0)], [1])
