import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier_study.readers import read_documents
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions, UnsureError
from tests.classifier_study.readers.layouts import DOCUMENT_FILES, DOCUMENTS
from tests.evalsite.core.reading.files import damaged, json_values, save, tables


@pytest.mark.parametrize("name", DOCUMENT_FILES)
def test_each_layout_gives_the_documents(tmp_path, name):
    path = save(tmp_path, name, DOCUMENT_FILES[name])
    documents, report = read_documents([path])
    assert documents == DOCUMENTS
    columns = {role: str(number) for role, number in report.preview.roles.items()} if report.preview else {}
    assert read_documents([path], ReadOptions(columns=columns))[0] == DOCUMENTS
    assert read_documents([path], keep={"NA", "other"})[0] == {"NA": DOCUMENTS["NA"]}


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.csv",
            "abstract,title,id\nWe show it.,A study,1\n,A note,2\n",
            {"1": "A study\nWe show it.", "2": "A note"},
        ),
        ("d1.txt", "The river rose, and fell.", {"d1": "The river rose, and fell."}),
        ("a.csv", ",text,source\n0,One,web\n1,Two,web\n", {"0": "One", "1": "Two"}),
        ("a.csv", 'id,text\r\n1,"one\r\n\r\ntwo"\r\n', {"1": "one\n\ntwo"}),
        ("a.tsv", 'id\ttext\n1\t"one\ntwo"\n2\tthree\n', {"1": "one\ntwo", "2": "three"}),
        (
            "a.tsv",
            '1\t"Open quote\n2\tand a\ttab"\n3\tend\n',
            {"1": '"Open quote', "2": 'and a\ttab"', "3": "end"},
        ),
        ("a.tsv", '1\tplain\n2\t"A title"\n', {"1": "plain", "2": '"A title"'}),
        ("a.jsonl", '{"id": 1.10, "text": "one line"}', {"1.10": "one line"}),
        ("a.jsonl", '{"id": 1, "text": ["One.", "Two."]}\n', {"1": "One.\nTwo."}),
        (
            "a.sgml",
            "<DOC><DOCNO>1</DOCNO><HEAD>R&D</HEAD><BY>X</BY><TEXT>1 < 2 &amp; so</TEXT><TEXT>on</TEXT></DOC>",
            {"1": "R&D\n1 < 2 & so on"},
        ),
        (
            "web",
            "<DOC>\n<DOCNO>1</DOCNO><DOCHDR>200 OK</DOCHDR><html><p>Hello</p></html></DOC>",
            {"1": "Hello"},
        ),
    ],
)
def test_titles_line_breaks_quotes_and_markup_are_read_as_meant(tmp_path, name, content, expected):
    assert read_documents([save(tmp_path, name, content)])[0] == expected


def test_text_files_stay_documents_whatever_they_look_like(tmp_path):
    texts = {
        "a": "[1] See below, later.",
        "b": '{"quoted": speech}',
        "c": "1.\tFirst\n2.\tSecond",
        "d": "<html>Hi</html>",
        "e": "Subject:\tLunch\nFrom:\tAnn",
        "f": "Title, abstract, and more text, follow here",
        "g.1": "a,b\nc,d",
    }
    for name, text in texts.items():
        save(tmp_path, f"{name}.txt", text)
    assert read_documents([tmp_path])[0] == texts


def test_one_id_with_two_texts_is_reported_and_left_out_in_either_order(tmp_path):
    rows = ["1,first", "2,kept", "2,kept", "1,second"]
    for order in (rows, rows[::-1]):
        documents, report = read_documents([save(tmp_path, "a.csv", "\n".join(["id,text", *order]))])
        assert documents == {"2": "kept"}
        assert [(skip.file, skip.line) for skip in report.skipped] == [("a.csv", 5)]
        assert "different texts" in report.notes[0]


def test_a_key_that_first_appears_far_down_is_not_lost_silently(tmp_path):
    records = [{"id": number, "text": "body"} for number in range(3000)] + [
        {"id": "z", "title": "T", "text": "b"}
    ]
    documents, _ = read_documents([save(tmp_path, "a.json", json.dumps(records))])
    assert documents["z"] == "T\nb"
    _, report = read_documents([save(tmp_path, "a.jsonl", "\n".join(map(json.dumps, records)))])
    assert "“title”" in report.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text\n1,one, two\n", "a.csv, line 2: the row has 3 cells"),
        (
            "a.sgml",
            "<DOC><DOCNO>1</DOCNO></DOC>\n<DOC><DOCNO>2</DOCNO>cut",
            "a.sgml, line 2: this <DOC> has no </DOC>",
        ),
        ("a.jsonl", '{"id": 1, "text": "a"}\n{"id": 2, "te', "a.jsonl, line 2: this is not valid JSON"),
        ("a.csv", "topic,doc_id,assessor,label\n1,d,ann,1\n", "a.csv.*looks like judgments"),
        ("a.txt", "301 0 d1 1\n301 0 d2 0\n", "a.txt .* looks like judgments"),
    ],
)
def test_bad_input_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_documents([save(tmp_path, name, content)])


def test_unclear_columns_are_asked_about(tmp_path):
    path = save(tmp_path, "a.csv", "id,czech,english\n1,to je on,that is him\n")
    with pytest.raises(UnsureError):
        read_documents([path])
    assert read_documents([path], ReadOptions(columns={"doc_id": "id", "text": "english"}))[0] == {
        "1": "that is him"
    }


def test_ids_that_match_no_judgment_are_shown(tmp_path):
    with pytest.raises(InputError, match=r"none of the judged documents\. Its ids look like “007”"):
        read_documents([save(tmp_path, "a.csv", DOCUMENT_FILES["plain.csv"])], keep={"7"})


def test_memory_does_not_grow_with_documents_that_are_not_kept(tmp_path):
    def peak(count):
        path = save(tmp_path, "a.tsv", "".join(f"d{number}\t{'word ' * 200}\n" for number in range(count)))
        tracemalloc.start()
        assert list(read_documents([path], keep={"d5"})[0]) == ["d5"]
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    small = peak(3_000)
    assert peak(30_000) < 1.5 * small


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("cystic-fibrosis/documents.jsonl", 1239),
        ("cebab/documents.jsonl", 2298),
        ("reuters/documents.jsonl.gz", 15242),
    ],
)
def test_the_real_collections_are_read_whole(shared_data, path, count):
    documents, report = read_documents([shared_data / "studies" / path])
    assert (len(documents), report.skipped) == (count, [])


any_file = st.one_of(
    st.tuples(st.sampled_from(["a.csv", "a.json", "a.txt"]), st.binary(max_size=200)),
    damaged(list(DOCUMENT_FILES.items())),
    st.tuples(st.just("a.json"), json_values(["id", "text", "data", "label", "meta", "a"]).map(json.dumps)),
    st.tuples(st.sampled_from(["a.csv", "a.txt"]), tables(["id", "text", "title", "topic", "a b c", '"'])),
)


@settings(max_examples=300)
@given(any_file)
def test_any_bytes_give_documents_or_an_input_error(tmp_path, file):
    try:
        documents, _ = read_documents([save(tmp_path, *file)])
    except InputError as error:
        documents = {"error": str(error)}
    assert documents
    assert all(doc_id and text and str(tmp_path) not in text for doc_id, text in documents.items())
