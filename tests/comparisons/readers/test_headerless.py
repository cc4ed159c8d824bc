"""Lists and blocks whose layout only their shape shows."""

import pytest

from comparisons.method.output import Kind
from evalsite.core.errors import InputError
from evalsite.core.reading.options import UnsureError
from tests.comparisons.readers.layouts import (
    items,
    lines,
    read_output,
)
from tests.evalsite.core.reading.files import save, xlsx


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


def test_a_name_at_the_top_of_one_list_among_many_is_an_item(tmp_path):
    words = [f"{letter}x" for letter in "zyxwvutsrqponmlkjihgfedcba"]
    save(tmp_path, "river.txt", "\n".join(["Thames", *words]))
    save(tmp_path, "tea.txt", "\n".join(words))
    assert items(read_output([tmp_path])[0]) == {("river", ""): ["Thames", *words], ("tea", ""): words}
    with pytest.raises(UnsureError, match="at “Thames”"):
        read_output([tmp_path / "river.txt"])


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


def test_one_odd_term_in_a_long_list_is_a_term(read):
    terms = [f"term {letter}{other}" for letter in "zyxwvutsrqpo" for other in "ihgfedcba"]
    terms.insert(50, "a => b")
    assert items(read("\n".join(terms))[0]) == {("", ""): terms}
