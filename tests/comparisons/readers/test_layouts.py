import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comparisons.method.output import Kind, OutputContent, RankedList
from comparisons.readers import PLAIN_COLUMNS, plain_rows
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions, UnsureError, by_role
from evalsite.core.writing.tables import Table, write_table
from tests.comparisons.readers.layouts import ASKED, LAYOUTS, TERM_ROWS, items, lines, read_output
from tests.evalsite.core.reading.files import damaged, json_values, save, tables

each_layout = pytest.mark.parametrize(
    ("kind", "name", "content", "expected"), LAYOUTS, ids=[f"{kind}-{name}" for kind, name, *_ in LAYOUTS]
)


@each_layout
@pytest.mark.parametrize("told", [True, False], ids=["told", "detected"])
def test_each_layout_gives_its_lists(tmp_path, kind, name, content, expected, told):
    output, report = read_output([save(tmp_path, name, content)], Kind(kind) if told else None)
    assert (output.kind, items(output)) == (kind, expected)
    assert "secret" not in repr((output, report))


@each_layout
def test_confirming_the_previewed_columns_changes_nothing(tmp_path, kind, name, content, expected):
    path = save(tmp_path, name, content)
    output, report = read_output([path], Kind(kind))
    roles = report.preview.role_by_number if report.preview else {}
    columns = by_role((role, report.preview.reference(number)) for number, role in roles.items())
    assert read_output([path], Kind(kind), ReadOptions(columns=columns))[0] == output


@pytest.mark.parametrize(
    ("kind", "name", "content", "options", "expected"), ASKED, ids=[row[1] for row in ASKED]
)
@pytest.mark.parametrize("told", [True, False], ids=["told", "detected"])
def test_an_unclear_layout_is_asked_about_and_has_a_right_answer(
    tmp_path, kind, name, content, options, expected, told
):
    paths, given = [save(tmp_path, name, content)], Kind(kind) if told else None
    with pytest.raises(UnsureError, match=name):
        read_output(paths, given)
    output, _ = read_output(paths, given, ReadOptions(**options))
    assert (output.kind, items(output)) == (kind, expected)


TABLES = [row for row in LAYOUTS if isinstance(row[2], str) and row[1].endswith((".csv", ".tsv", ".sims"))]


@pytest.mark.parametrize(
    ("kind", "name", "content", "expected"), TABLES, ids=[f"{r[0]}-{r[1]}" for r in TABLES]
)
@pytest.mark.parametrize(
    "title", ["Results\n", "Run of May, final; draft\n\n", "Word list\nMade by our lab\n\n"]
)
def test_a_title_above_a_table_changes_nothing_or_is_asked_about(
    tmp_path, kind, name, content, expected, title
):
    options = ReadOptions(answers={"top": "title"})
    assert items(read_output([save(tmp_path, name, title + content)], Kind(kind), options)[0]) == expected


@pytest.mark.parametrize(
    ("header", "units", "row"),
    [
        ("term,score,freq", "(text),(bits),(count)", "{0},{1},7"),
        ("term,score,freq", ",bits,per million", "{0},{1},7"),
        ("term,score,freq", "text,,count", "{0},{1},7"),
        ("term,note", "[text],[free text]", "{0},fine"),
        ("term", "(text)", "{0}"),
    ],
)
def test_a_row_of_units_changes_nothing(tmp_path, header, units, row):
    clean, with_units = (
        read_output([save(tmp_path, "a.csv", lines(row, TERM_ROWS, top))])[0]
        for top in (f"{header}\n", f"{header}\n{units}\n")
    )
    assert with_units == clean


def read_back(folder, output):
    data = b"".join(write_table(Table("plain", PLAIN_COLUMNS, plain_rows(output)), "csv", spreadsheet=False))
    return read_output([save(folder, "back.csv", data)])[0]


@each_layout
def test_the_plain_table_reads_back_as_the_same_lists(tmp_path, kind, name, content, expected):
    output, _ = read_output([save(tmp_path, name, content)])
    shown = [replace(ranked, pos="", lemmas=[], examples=[]) for ranked in output.lists]
    assert read_back(tmp_path, output) == OutputContent(output.kind, shown)


awkward = st.sampled_from(
    [
        "007",
        "1984",
        "NA",
        "null",
        "nan",
        "true",
        "-ing",
        "=1",
        "#",
        "a,b",
        "a;b",
        "x|y",
        '"',
        "it''s",
        "item",
        "é",
    ]
)
numbers = st.integers(-5, 2000).map(float) | st.floats(-100, 100).map(lambda value: round(value, 3))


@given(
    st.dictionaries(
        st.tuples(awkward, awkward), st.lists(st.tuples(awkward, numbers), min_size=1), min_size=1
    )
)
def test_awkward_words_survive_the_plain_table(tmp_path, lists):
    ranked = [
        RankedList(headword, "", relation, [item for item, _ in rows], [score for _, score in rows])
        for (headword, relation), rows in sorted(lists.items())
    ]
    output = OutputContent(Kind.SKETCH, ranked)
    assert read_back(tmp_path, output) == output


def test_one_headword_in_two_parts_of_speech_stays_two_lists_in_the_plain_table(tmp_path):
    lists = [RankedList("run", "noun", "", ["race"]), RankedList("run", "verb", "", ["walk"])]
    assert read_back(tmp_path, OutputContent(Kind.THESAURUS, lists)).lists == lists


KEYS = ["Gramrels", "Words", "word", "lemma", "name", "score", "error", "terms", "neighbours", "item", "a"]
WORDS = [
    "headword",
    "relation",
    "item",
    "lemma",
    "type",
    "T",
    "corpus",
    "subcorpus",
    "-n",
    "a",
    "b: c",
    "rank",
]
any_file = st.one_of(
    st.tuples(st.sampled_from(["a.csv", "a.json", "a.xml", "a.xlsx", "a.zip"]), st.binary(max_size=200)),
    damaged([(name, content) for _, name, content, _ in LAYOUTS]),
    st.tuples(st.just("a.json"), json_values(KEYS).map(json.dumps)),
    st.tuples(st.just("a.csv"), tables(WORDS)),
)


@settings(max_examples=500)
@given(any_file, st.sampled_from([None, *Kind]))
def test_any_bytes_give_a_sound_output_or_an_error_that_names_the_file(tmp_path, file, kind):
    try:
        output, _ = read_output([save(tmp_path, *file)], kind)
    except InputError as error:
        message = str(error)
    else:
        return assert_sound(output)
    assert str(tmp_path) not in message
    assert file[0].rpartition("/")[2] in message or file[0].endswith(".zip")
    return None


def assert_sound(output):
    assert (
        len({(ranked.headword, ranked.pos, ranked.relation) for ranked in output.lists})
        == len(output.lists)
        > 0
    )
    for ranked in output.lists:
        assert ranked.items
        assert all(ranked.items)
        assert bool(ranked.headword) == (output.kind is not Kind.TERMS)
        assert bool(ranked.relation) == (output.kind is Kind.SKETCH)
        beside = (ranked.scores, ranked.frequencies, ranked.lemmas, ranked.examples)
        assert {len(values) for values in beside} <= {0, len(ranked.items)}
