import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comparisons.method.output import Kind
from comparisons.readers import entries, read_outputs
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading import json_pieces
from evalsite.core.reading.options import ReadOptions, Skip, UnsureError
from tests.comparisons.readers.layouts import (
    PHONES,
    SKETCH,
    SKETCHES,
    TERM_LISTS,
    THESAURI,
    items,
    lines,
    read_output,
)
from tests.evalsite.core.reading.files import save, xlsx


@pytest.fixture
def read(tmp_path):
    def read(content, kind=None, name="out.csv", **options):
        return read_output([save(tmp_path, name, content)], kind, ReadOptions(**options))

    return read


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("007\n1984\nNA\nnull\nnan\ntrue\n", ["007", "1984", "NA", "null", "nan", "true"]),
        ("null,0.9\nNA,0.8\n007,0.7\n1984,0.6\n", ["null", "NA", "007", "1984"]),
        ("term,score\n007,2\n1984,1\n", ["007", "1984"]),
        ("1984\t0.5\n007\t0.4\n", ["1984", "007"]),
        (
            "1,2-dichloroethane\nbenzene\nacid, nitric\nurea\n",
            ["1,2-dichloroethane", "benzene", "acid, nitric", "urea"],
        ),
        ("benzene\nacid, nitric\n", ["benzene", "acid, nitric"]),
        ('term\n"acid, nitric"\nterm\n', ["acid, nitric", "term"]),
        ("word,0.9\nscore,0.8\nterm,0.7\n", ["word", "score", "term"]),
        ("corpus,12\nsubcorpus,5\nquery,3\n", ["corpus", "subcorpus", "query"]),
        ('a\t5\n"\t4\nb\t3\n"\t2\n"c" d\t1\n', ["a", '"', "b", '"', '"c" d']),
        ("#metoo\t5\n#tbt\t4\n", ["#metoo", "#tbt"]),
        ("<unk>\n<s>\n[UNK]\n", ["<unk>", "<s>", "[UNK]"]),
        ("covid 19\nvaccine\nwindows 10\n", ["covid 19", "vaccine", "windows 10"]),
        ("term,freq\na,5\nb,4\ntotal,3\n", ["a", "b", "total"]),
        ("term,freq\na,5\nb,4\nTotal,9\n", ["a", "b"]),
        ("term,freq\na,5\nterm,freq\nb,4\n", ["a", "b"]),
        ("My terms,\nExported,2026\n\nterm,freq\na,5\nb,4\n", ["a", "b"]),
        ("My terms\n\nterm\na\nb\n", ["a", "b"]),
        ("Type\tPOS\tHeadword\tFreq\nthe\tNone\tNone\t9\nof\tNone\tNone\t5\n", ["the", "of"]),
        ("id,text,score\n1,rotor,0.5\n2,blade,0.4\n", ["rotor", "blade"]),
        ("domain,term\nwind,rotor\nwind,blade\n", ["rotor", "blade"]),
        ("term,score\na,2\n# checked so far\nb,1\n", ["a", "b"]),
        ('"term" "p"\n"1" "a b" 0.5\n"2" "c" 0.4\n', ["a b", "c"]),
        ("item,gloss\na,the first\nb,the second\n", ["a", "b"]),
        ("item\nalpha 1\nbeta 2\n", ["alpha 1", "beta 2"]),
        (
            "term number 0\nterm number 1\nterm number 2\n",
            ["term number 0", "term number 1", "term number 2"],
        ),
        ("type 1\ntype 2\ncovid 19\n", ["type 1", "type 2", "covid 19"]),
        ("# Made in May\nterm\na\n", ["a"]),
        ("range\nscore\nrotor\n", ["range", "score", "rotor"]),
        ("wind\xa0farm\nrotor\n", ["wind farm", "rotor"]),
        ("term score\nwind farm 0.5\nrotor 0.4\n", ["wind farm", "rotor"]),
        ("| term | score |\n|---|---|\n| a | 2 |\n| b | 1 |\n", ["a", "b"]),
        ("word,pos,freq\nrotor,n,5\nturn,v,3\n", ["rotor", "turn"]),
        ("keyword,keyness\nrotor,5\nturn,3\n", ["rotor", "turn"]),
        (",mot\n0,rotor\n1,hub\n2,blade\n", ["rotor", "hub", "blade"]),
        ("term,score\nrotor\nblade\n", ["rotor", "blade"]),
        ("term,score\nit''s,1\n", ["it''s"]),
        (xlsx(a=[["term"], [1984], [True], [0.5], ["007"]]), ["1984", "true", "0.5", "007"]),
        ('[{"term": 1.10}, {"term": true}, {"term": "b", "score": NaN}]', ["1.10", "true", "b"]),
    ],
)
@pytest.mark.parametrize("kind", [None, Kind.TERMS])
def test_awkward_term_lists_are_read_as_meant(read, content, expected, kind):
    assert items(read(content, kind)[0]) == {("", ""): expected}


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
    ("content", "kind", "looks"),
    [
        (SKETCHES["plain.csv"], Kind.THESAURUS, "word sketches"),
        (SKETCHES["engine.xml"], Kind.TERMS, "word sketches"),
        (THESAURI["byblo.sims"], Kind.TERMS, "a thesaurus"),
        (THESAURI["gensim.json"], Kind.TERMS, "a thesaurus"),
        (THESAURI["neighbours-scored.tsv"], Kind.TERMS, "a thesaurus"),
        (PHONES["engine.csv"], Kind.SKETCH, "a thesaurus"),
        (TERM_LISTS["jate.json"], Kind.THESAURUS, "a term list"),
        (TERM_LISTS["termsuite.tsv"], Kind.SKETCH, "a term list"),
        ("topic,doc_id,assessor,label\n1,d,ann,1\n", Kind.TERMS, "a study's judgments"),
        ("301 0 d1 1\n301 0 d2 0\n", None, "a study's judgments"),
        ('{"id": 1, "text": "Some words."}\n{"id": 2, "text": "More."}', None, "a study's documents"),
        ("d1\tThe river rose and burst its banks today.\n", None, "a study's documents"),
        ('key,keywords,notes\nr1,rain,"RAYYAN-INCLUSION: {}"\n', None, "a study's judgments"),
        ("<DOC>\n<DOCNO> 1 </DOCNO>\n</DOC>", None, "a study's documents"),
    ],
)
def test_the_wrong_kind_is_named_with_its_file(read, content, kind, looks):
    with pytest.raises(InputError, match=f"out.csv(: it)? looks like {looks}"):
        read(content, kind)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("phone:\nradio 0.5\ntv 0.3\ntea:\nmilk 0.4\ncocoa 0.2\n", "a heading"),
        ("a\t{'word': 'x', 'sim': 0.5}\nb\t{'word': 'y', 'sim': 0.4}\n", "holds more than an item"),
        ("a\n\tx\t0.5\n\ty\t0.4\nb\n\tz\t0.3\n", "indents part it"),
        ("{'tea': ['milk', 'cocoa'], 'tv': ['radio']}\n", "holds more than an item"),
        ("[('tea', 'milk', 0.5), ('tv', 'radio', 0.4)]\n", "holds more than an item"),
        ("(0.6, 'milk')\n(0.5, 'cocoa')\n(0.4, 'chai')\n", "brackets"),
        ("Counter({'the': 5, 'of': 3})\n", "holds more than an item"),
        ("Near tea:\nmilk\n\nNear tv:\nradio\nset\n", "a heading"),
        ("tv, radio, set\ntea, chai\nkiln => oven\n", "a rule"),
        ("phone -> radio, tv, set\ntea -> milk, cocoa, chai\n", "a rule"),
        ("radio\ntv\n# tea\nmilk\ncocoa\n", "a comment"),
        ("Nearest to 'phone' are\nradio\ntv\nNearest to 'tea' are\nmilk\n", "a quoted word"),
        ("[('a', 0.5), ('b', 0.4)]\n[('c', 0.5), ('d', 0.4)]\n", "no headwords"),
        ('{"tea": {"words": ["milk", "cocoa"], "scores": [0.5, 0.4]}}', "is not a list of items"),
        ("- wind turbine 9.5\n- rotor 7.2\n- hub 3.5\n", "a bullet"),
        ('[[["tea", 0.7], ["chai", 0.6]], [["tv", 0.8], ["set", 0.3]]]', "no headwords"),
        (
            '{"tea": [{"word": "chai", "model": "a"}, {"word": "milk", "model": "b"}]}',
            "'model': 'a'. holds more than an item",
        ),
        ('{"tea": ["milk"], "tv": ["set"], "qq": "not in vocabulary"}', "not in vocabulary is not a list"),
        ("1. wind turbine (9.5)\n2. rotor (7.5)\n3. hub (3.5)\n", "numbering"),
        ('{"synonyms": ["tea, chai", "tv, set"]}', "a whole list"),
    ],
)
@pytest.mark.parametrize("kind", [None, Kind.THESAURUS])
def test_a_layout_that_no_answer_would_mend_is_said_not_to_be_read(read, content, cause, kind):
    with pytest.raises(
        InputError, match=f"out.csv: this layout is not read .*{cause}.*Save it as"
    ) as refused:
        read(content, kind)
    assert not isinstance(refused.value, UnsureError)


def test_blocks_parted_by_blank_lines_are_not_taken_for_one_headwords_list(read):
    with pytest.raises(InputError, match="blank lines or indents part it into blocks"):
        read("tea\nmilk\nchai\n\ntv\nradio\nset\n\noak\nelm\nash\n", Kind.THESAURUS)


BY_COLUMN = {
    ("river", ""): ["stream", "water", "bank"],
    ("tea", ""): ["milk", "water"],
    ("sea", ""): ["bay", "water", "gulf"],
}


@pytest.mark.parametrize(
    "content",
    [
        "river,tea,sea\nstream,milk,bay\nwater,water,water\nbank,,gulf\n",
        "Our lists\n\nriver;tea;sea\nstream;milk;bay\nwater;water;water\nbank;;gulf\n",
        xlsx(a=[["river", "tea", "sea"], ["stream", "milk", "bay"], ["water"] * 3, ["bank", None, "gulf"]]),
    ],
    ids=range(3),
)
def test_a_column_for_each_headword_is_asked_about_if_a_row_could_be_no_list(read, content):
    with pytest.raises(UnsureError, match="each row hold a headword and its neighbours, or each column"):
        read(content, Kind.THESAURUS)
    assert items(read(content, Kind.THESAURUS, answers={"headwords": "columns"})[0]) == BY_COLUMN


def test_a_block_of_distinct_words_can_be_read_either_way_and_is_asked_about_in_a_workbook(read):
    rows = [["river", "tea", "sea"], ["stream", "milk", "bay"]]
    output, report = read(lines("{0}\t{1}\t{2}", rows))
    assert items(output) == {("river", ""): ["tea", "sea"], ("stream", ""): ["milk", "bay"]}
    assert [question.key for question in report.questions] == ["headwords"]
    turned, _ = read(lines("{0}\t{1}\t{2}", rows), answers={"headwords": "columns"})
    assert items(turned) == {("river", ""): ["stream"], ("tea", ""): ["milk"], ("sea", ""): ["bay"]}
    with pytest.raises(UnsureError, match="or each column"):
        read(xlsx(a=rows))
    assert read(xlsx(a=rows), answers={"headwords": "rows"})[0] == output


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("a\tb\tc\nd\te\tf\tg\nh\ti\tj\tk\nl\tm\tn\to\n", ("a", ["b", "c"])),
        ("source\t[('b', 0.5), ('c', 0.4)]\nd\t[('e', 0.5)]\n", ("source", ["b", "c"])),
        ("type\tb, c, d\ne\tf, g, h\n", ("type", ["b", "c", "d"])),
        ("My second run\na b:0.5 c:0.4\nd e:0.5 f:0.4\ng h:0.5 i:0.4\n", ("a", ["b", "c"])),
        ("word,n1,n2,n3,n4,n5\na,b,c,d,e,f\ng,h,i,j,k,l\n", ("a", list("bcdef"))),
    ],
)
def test_the_first_headwords_row_is_not_taken_for_a_title_or_a_header(read, content, first):
    ranked = read(content, Kind.THESAURUS)[0].lists[0]
    assert (ranked.headword, ranked.items) == first


def test_sheets_of_neighbours_in_rows_can_be_systems(tmp_path):
    sheets = {
        name: [("word", "neighbours"), ("river", ", ".join(own["river", ""]))]
        for name, own in SYSTEMS.items()
    }
    assert systems([save(tmp_path, "all.xlsx", xlsx(**sheets))], answers={"parts": "systems"}) == SYSTEMS


def test_xml_that_is_longer_than_several_blocks_keeps_every_entry_whole(read):
    terms = [f"term {number}" for number in range(30_000, 0, -1)]
    body = "".join(f"<collocation><item>{term}</item><score>1.5</score></collocation>" for term in terms)
    [ranked] = read(f"<export><collocations>{body}</collocations></export>")[0].lists
    assert (ranked.items, set(ranked.scores)) == (terms, {1.5})


def test_a_name_at_the_top_of_one_list_among_many_is_an_item(tmp_path):
    words = [f"{letter}x" for letter in "zyxwvutsrqponmlkjihgfedcba"]
    save(tmp_path, "river.txt", "\n".join(["Thames", *words]))
    save(tmp_path, "tea.txt", "\n".join(words))
    assert items(read_output([tmp_path])[0]) == {("river", ""): ["Thames", *words], ("tea", ""): words}
    with pytest.raises(UnsureError, match="at “Thames”"):
        read_output([tmp_path / "river.txt"])


@pytest.mark.parametrize(
    "content", ["keyword,ngram,freq\nrotor,1,5\nhub,1,3\n", "term,head\nrotor,a\nhub,b\n"]
)
def test_a_term_list_gets_no_headword_from_a_column_that_merely_has_the_name_of_one(read, content):
    assert items(read(content, Kind.TERMS)[0]) == {("", ""): ["rotor", "hub"]}


def test_files_that_share_a_headword_are_asked_about_though_their_items_differ(tmp_path):
    save(tmp_path, "brew.tsv", "objects\ttea\t9.5\nobjects\tale\t8.5\n")
    save(tmp_path, "bake.tsv", "objects\tbread\t9.5\nobjects\tpie\t8.5\n")
    with pytest.raises(UnsureError, match="If the columns are right"):
        read_output([tmp_path], Kind.SKETCH)
    output, _ = read_output([tmp_path], Kind.SKETCH, ReadOptions(columns={"relation": "1", "item": "2"}))
    assert items(output) == {("bake", "objects"): ["bread", "pie"], ("brew", "objects"): ["tea", "ale"]}


def test_terms_beside_the_measures_that_found_them_are_offered_as_systems(read):
    with pytest.raises(UnsureError, match="if column 1 names systems") as asked:
        read("t;rotor;5.3\nt;hub;5.2\nt;mast;4.9\npmi;hub;9.1\npmi;gear;8.2\n", Kind.TERMS)
    assert asked.value.report.preview.roles == {"system": 1, "item": 2, "score": 3}


def test_a_block_of_printed_pairs_is_refused_since_no_choice_of_columns_reads_it(read):
    rows = ["\"('rotor', 0.5)\",\"('hub', 0.4)\"", "\"('mast', 0.6)\",\"('gear', 0.3)\""]
    with pytest.raises(InputError, match="its cells are printed pairs"):
        read("\n".join(["0,1", *rows]), Kind.TERMS)


def test_a_run_of_columns_with_one_role_is_named_by_its_ends(read):
    _, report = read("river\ta\tb\tc\td\nbread\te\tf\tg\th\n", Kind.THESAURUS)
    assert report.preview.summary == "Read column 1 as headword and column 2 to column 5 as neighbours."


def test_an_entry_nested_to_any_depth_is_refused(read):
    for depth in range(1_000, 100_000, 3_000):  # Where the stack ends depends on the platform.
        for opening, closing in ("[]", ('{"a":', "}")):
            with pytest.raises(InputError, match=r"not read|nested too deeply"):
                read(f'{{"river": [["stream", 0.5], {opening * depth}1{closing * depth}]}}')


def test_one_odd_term_in_a_long_list_is_a_term(read):
    terms = [f"term {letter}{other}" for letter in "zyxwvutsrqpo" for other in "ihgfedcba"]
    terms.insert(50, "a => b")
    assert items(read("\n".join(terms))[0]) == {("", ""): terms}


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


def test_a_sheet_of_notes_is_not_taken_for_terms(read):
    output, report = read(xlsx(about=[["Made in May"]], terms=[["term", "score"], ["a", 2], ["b", 1]]))
    assert items(output) == {("", ""): ["a", "b"]}
    assert [skip.file for skip in report.skipped] == ["out.csv, sheet about"]


def test_a_list_with_one_relation_can_be_read_as_a_sketch(read):
    assert items(read("headword,item\nbuy,car\n", Kind.SKETCH)[0]) == {("buy", "collocates"): ["car"]}


def test_files_of_different_kinds_are_refused(tmp_path):
    save(tmp_path, "a.xml", SKETCHES["engine.xml"])
    save(tmp_path, "b.json", TERM_LISTS["jate.json"])
    with pytest.raises(InputError, match=r"b\.json looks like a term list, but a\.xml like word sketches"):
        read_output([tmp_path])


FAILURES = [
    ("bad.json", json.dumps({"error": "Word not found", "request": {"api_key": "secret"}})),
    ("bad.xml", "<export><error>Word not found</error></export>"),
    ("bad.xml", "<!DOCTYPE html>\n<html><body><p>Sign in<br></body></html>"),
    ("bad.csv", "An error occurred: word not found\n"),
]


@pytest.mark.parametrize(("name", "content"), FAILURES)
def test_a_failed_export_is_skipped_among_others_and_refused_alone(tmp_path, name, content):
    save(tmp_path, name, content)
    with pytest.raises(InputError, match=f"{name} .*failed export"):
        read_output([tmp_path])
    save(tmp_path, "buy.xml", SKETCHES["engine.xml"])
    output, report = read_output([tmp_path])
    assert (items(output), output.corpora, report.files) == (SKETCH, ["demo/one"], 2)
    assert [(skip.file, skip.line) for skip in report.skipped] == [(name, None)]
    assert "secret" not in repr(report)


def test_every_skipped_row_is_listed_with_its_line(read):
    _, report = read('Results\n\nheadword,item\na,"x\ny"\na,\na,z\n')
    assert report.skipped == [
        Skip("out.csv", 1, "a title or note, not a row of the table"),
        Skip("out.csv", 6, "there is no item"),
    ]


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


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "out.csv .*empty"),
        ("term,score\n", "out.csv .*no rows"),
        ("headword,relation,score\na,b,1\n", "out.csv: no header says which column holds the items"),
        ("term,score\na,1\nb,0,5\n", "out.csv, line 3: the row has 3 cells"),
        (
            "a\t3.5\nwind\nfarm\t2.5\nb\t1.5\nc\t1.2\nd\t0.5\n",
            "out.csv, line 2: the row has 1 cell.*line break",
        ),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY a "ha">]><export>&a;</export>', "declares XML entities"),
        ("<export>" + "<a>" * 100_000, "out.csv, line 1: this is not valid XML .Excessive depth"),
        ('term,score\na,1\n"b,2\nc,3\n', "out.csv, line 3: a double quote"),
        (f"term\na\n{'b' * 501}\n", "out.csv, line 3: an entry can have 500 characters"),
        (SKETCHES["engine.xml"][:-30], r"out.csv, line \d+: this is not valid XML"),
        (
            '<!DOCTYPE tbx SYSTEM "a.dtd"><tbx><term>caf&eacute;</term></tbx>',
            "line 1: .*'eacute' not defined",
        ),
        (TERM_LISTS["jate.json"][:-30], "out.csv, line 1: this is not valid JSON"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_the_limit_on_entries_counts_every_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "OUTPUT_ENTRIES", 5)
    save(tmp_path, "a.txt", "x\ny\nz\n")
    save(tmp_path, "b.txt", "x\ny\n")
    assert len(read_output([tmp_path])[0].lists) == 2
    save(tmp_path, "c.txt", "x\n")
    with pytest.raises(InputError, match=r"c\.txt, line 1: an output can have 5 entries"):
        read_output([tmp_path])


def test_a_list_continued_in_another_file_keeps_its_columns_parallel(tmp_path):
    save(tmp_path, "part2.csv", "term\na\n")
    save(tmp_path, "part10.csv", "term,score\nb,0.5\n")
    [ranked] = read_output([tmp_path])[0].lists
    assert (ranked.items, ranked.scores) == (["a", "b"], [None, 0.5])


def test_a_long_table_is_read_whole_and_reports_its_progress(tmp_path):
    rows = "".join(f"word{n // 70},item{n},{1 / (1 + n):.6f}\n" for n in range(35_000))
    shares = []
    output, _ = read_output([save(tmp_path, "long.csv", rows)], progress=shares.append)
    assert [item for ranked in output.lists for item in ranked.items] == [f"item{n}" for n in range(35_000)]
    assert {len(ranked.items) for ranked in output.lists} == {70}
    assert shares == sorted(shares)
    assert 0 < shares[0] < 0.5 < shares[-1] == 1


@pytest.mark.parametrize("kind", Kind)
def test_the_sample_file_is_read_with_nothing_skipped(kind):
    output, report = read_output([Path(__file__).parents[3] / "static" / "samples" / f"{kind}.csv"])
    assert (output.kind, report.skipped, report.notes) == (kind, [], [])


def test_xml_keeps_the_text_of_inline_markup_and_reads_children_as_attributes(read):
    entry = "<coll hits='3'>salt &amp; <b>pep</b>per<score>7.5</score></coll>"
    [ranked] = read(f"<export><keyword>add</keyword><gramrel name='r'>{entry}</gramrel></export>")[0].lists
    assert (ranked.items, ranked.scores, ranked.frequencies) == (["salt & pepper"], [7.5], [3])


def test_the_note_on_scattered_rows_names_the_column_that_ranks_them(read):
    _, report = read("headword,item,freq\na,x,1\nb,z,5\na,y,9\n")
    assert report.notes[0].endswith("ranked by frequency.")


def test_files_that_name_different_corpora_get_a_note(tmp_path):
    save(tmp_path, "a.xml", SKETCHES["engine.xml"])
    assert not any("corpora" in note for note in read_output([tmp_path])[1].notes)
    save(tmp_path, "b.xml", SKETCHES["engine.xml"].replace("demo/one", "demo/two").replace("buy", "sell"))
    assert "2 different corpora (demo/one and demo/two)" in read_output([tmp_path])[1].notes[-1]


def test_a_long_json_object_is_read_in_pieces(read, monkeypatch):
    monkeypatch.setattr(json_pieces, "PIECE_CHARACTERS", 100_000)
    monkeypatch.setattr(json_pieces, "VALUES", 70_000)
    lists = {f"word{number}": [["b", 0.5], ["a", 0.4]] for number in range(20_000)}
    assert items(read(json.dumps(lists))[0]) == {(word, ""): ["b", "a"] for word in lists}


def test_the_limit_on_lists_is_named(read, monkeypatch):
    monkeypatch.setattr(entries, "LISTS", 2)
    with pytest.raises(InputError, match="lists at most"):
        read("headword,item\na,x\nb,x\nc,x\n")


SYSTEM_ROWS = [
    ("old", "river", "stream"),
    ("new", "river", "brook"),
    ("old", "river", "bank"),
    ("new", "river", "stream"),
]
SYSTEMS = {"old": {("river", ""): ["stream", "bank"]}, "new": {("river", ""): ["brook", "stream"]}}


def systems(paths, **options):
    return {
        name: items(output) for name, output in read_outputs(paths, None, ReadOptions(**options))[0].items()
    }


@pytest.mark.parametrize(
    "content",
    [
        lines("{0},{1},{2}", SYSTEM_ROWS, "System,headword,item\n"),
        lines("{2};{1};{0}", SYSTEM_ROWS, "neighbour;word;model\n"),
        "system,headword,item\nold,river,stream\n,,bank\nnew,river,brook\n,,stream\n",
        "model,word,neighbour 1,neighbour 2\nold,river,stream,bank\nnew,river,brook,stream\n",
        "\n".join(
            json.dumps({"model": name, "word": "river", "neighbours": own["river", ""]})
            for name, own in SYSTEMS.items()
        ),
    ],
)
def test_a_system_column_splits_a_file(tmp_path, content):
    paths = [save(tmp_path, "all", content)]
    assert systems(paths) == SYSTEMS


def test_naming_the_other_columns_does_not_blend_the_systems(tmp_path):
    paths = [save(tmp_path, "all", lines("{0},{1},{2}", SYSTEM_ROWS, "system,a,b\n"))]
    assert systems(paths, columns={"headword": "a", "item": "b"}) == SYSTEMS


@pytest.mark.parametrize("names", [("old", "new"), ("2", "5")])
def test_any_column_that_splits_the_lists_is_asked_about_however_far_down_it_does(tmp_path, names):
    rows = [(name, f"word{n // 3}", f"item{n}") for name in names for n in range(300)]
    paths = [save(tmp_path, "all", lines("{0},{1},{2}", rows, "window,headword,item\n"))]
    with pytest.raises(UnsureError, match="“window” splits the lists") as asked:
        read_outputs(paths)
    assert asked.value.report.doubt.ignorable == ["window"]
    with pytest.raises(UnsureError, match="“window” splits the lists"):
        systems(paths, columns={"headword": "headword", "item": "item"})
    assert tuple(systems(paths, columns={"system": "window"})) == names
    assert list(systems(paths, ignore=["window"])) == [""]


def test_a_headword_with_two_rows_of_neighbours_is_asked_about_if_a_column_is_unused(tmp_path):
    paths = [save(tmp_path, "all", "run;word;neighbours\nold;river;stream, bank\nnew;river;brook, stream\n")]
    with pytest.raises(UnsureError, match="“river” has two rows") as asked:
        read_outputs(paths)
    assert asked.value.report.doubt.ignorable == ["run"]
    assert systems(paths, columns={"system": "run"}) == SYSTEMS
    assert list(systems(paths, ignore=["run"])) == [""]


@pytest.mark.parametrize("as_sheets", [True, False])
def test_sheets_or_folders_that_repeat_a_list_are_asked_about(tmp_path, as_sheets):
    tables = {
        name: [("headword", "item"), *(row[1:] for row in SYSTEM_ROWS if row[0] == name)] for name in SYSTEMS
    }
    for name, rows in {"all": None}.items() if as_sheets else tables.items():
        save(tmp_path, f"{name}/a", lines("{0},{1}", rows) if rows else xlsx(**tables))
    with pytest.raises(UnsureError, match="parts of one system"):
        read_outputs([tmp_path])
    assert systems([tmp_path], answers={"parts": "systems"}) == SYSTEMS
    assert list(systems([tmp_path], answers={"parts": "one"})) == [""]


@pytest.mark.parametrize(
    "content",
    ['{"a": 0.3, "b": 0.1, "c": 0.5, "d": 0.2, "e": 0.4}', "term,score\na,0.3\nb,0.1\nc,0.5\nd,0.2\ne,0.4\n"],
)
def test_scores_order_a_term_list_only_once_their_direction_is_known(read, content):
    with pytest.raises(UnsureError, match="Which come first"):
        read(content)
    for answer, order in {"highest": "ceadb", "lowest": "bdaec", "first": "abcde"}.items():
        assert read(content, answers={"best": answer})[0].lists[0].items == list(order)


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
