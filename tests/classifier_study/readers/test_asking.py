"""A table is read only if its header accounts for it. Whatever is asked has an answer that reads it right."""

import json

import pytest

from classifier_study.readers import read_documents, read_judgments
from classifier_study.readers.shared_files import shared_options
from evalsite.core.errors import InputError
from evalsite.core.reading import records
from evalsite.core.reading.options import ReadOptions, UnsureError
from tests.classifier_study.readers.layouts import json_lines
from tests.evalsite.core.reading.files import save, xlsx

COLUMNS = {
    "bits": "101100101011",
    "other bits": "001110101001",
    "ones": "1" * 12,
    "stars": "123451234512",
    "shares": [f"0.{number}7" for number in range(12)],
    "kinds": ["memo", "mail"] * 6,
    "ids": [f"d{number}" for number in range(12)],
    "ann": ["ann"] * 12,
    "texts": [f"The words of text {number}" for number in range(12)],
}


def table(**columns):
    rows = zip(*(COLUMNS[kind] for kind in columns.values()), strict=True)
    return "".join(",".join(row) + "\n" for row in [columns, *rows])


def labels(paths, **options):
    """Each topic's and assessor's labels, as one string."""
    found = {}
    for topic, _, assessor, label in read_judgments(paths, ReadOptions(**options))[0]:
        found[topic, assessor] = found.get((topic, assessor), "") + label
    return found


TWO = {("all", "a"): COLUMNS["bits"], ("all", "b"): COLUMNS["other bits"]}


@pytest.mark.parametrize("extra", [{"p": "shares"}, {"b_confidence": "stars"}, {"source": "kinds"}])
def test_a_column_that_cannot_be_an_assessors_is_listed_as_not_used(tmp_path, extra):
    paths = [save(tmp_path, "x.csv", table(id="ids", a="bits", b="other bits", **extra))]
    assert labels(paths) == TWO
    assert f"Not used: “{next(iter(extra))}”" in read_judgments(paths)[1].preview.summary


@pytest.mark.parametrize("kind", ["stars", "kinds", "ones"])
def test_a_column_unlike_the_other_assessors_is_asked_about(tmp_path, kind):
    paths = [save(tmp_path, "x.csv", table(id="ids", a="bits", b="other bits", odd=kind))]
    with pytest.raises(UnsureError, match="“odd” may or may not") as asked:
        labels(paths)
    assert asked.value.report.doubt.ignorable == ["odd"]
    assert labels(paths, ignore=["odd"]) == labels(paths, columns={"label": ["a", "b"]}) == TWO
    assert len(labels(paths, columns={"label": ["a", "b", "odd"]})) == 3


@pytest.mark.parametrize("second", ["relevance", "final", "gold_label"])
def test_a_second_column_that_could_be_the_label_is_never_passed_over(tmp_path, second):
    paths = [save(tmp_path, "x.csv", table(id="ids", judge="ann", label="bits", **{second: "other bits"}))]
    with pytest.raises(UnsureError, match=f"“label” and “{second}” could each be the label"):
        labels(paths)
    assert labels(paths, columns={"label": second}) == {("all", "ann"): COLUMNS["other bits"]}


def test_a_column_is_not_the_label_merely_for_being_the_only_one_that_could_be(tmp_path):
    with pytest.raises(UnsureError, match="no column is headed as labels"):
        labels([save(tmp_path, "x.csv", table(id="ids", worker="ann", copies="ones"))])


def test_a_question_and_its_answer_are_not_two_assessors(tmp_path):
    rows = "".join(
        f"Text {number},FLOOD,{answer}\n" for number, answer in enumerate(["accept", "reject"] * 3)
    )
    paths = [save(tmp_path, "x.csv", f"text,label,answer\n{rows}")]
    with pytest.raises(UnsureError, match="“label” and “answer”"):
        labels(paths)
    assert labels(paths, columns={"topic": "label"}) == {("FLOOD", "x"): "acceptreject" * 3}


def test_a_column_with_too_many_values_for_labels_is_named(tmp_path):
    rows = "".join(f"d{number},0.{number}1\n" for number in range(201))
    with pytest.raises(UnsureError, match="“score” has over 200 different values"):
        labels([save(tmp_path, "x.csv", f"id,score\n{rows}")])


def test_each_file_can_be_an_assessor_and_each_column_a_topic(tmp_path):
    save(tmp_path, "ann.csv", table(id="ids", rain="bits", snow="other bits"))
    save(tmp_path, "bo.csv", table(id="ids", snow="bits", rain="other bits"))
    with pytest.raises(UnsureError, match="Is each file a topic, an assessor"):
        labels([tmp_path])
    assert labels([tmp_path], answers={"files": "assessors"}) == {
        **dict.fromkeys([("rain", "ann"), ("snow", "bo")], COLUMNS["bits"]),
        **dict.fromkeys([("snow", "ann"), ("rain", "bo")], COLUMNS["other bits"]),
    }


@pytest.mark.parametrize(
    ("columns", "role", "column"),
    [
        ({"id": "stars", "pmid": "ids", "text": "texts"}, "doc_id", "pmid"),
        ({"id": "ids", "abstract": "kinds", "body": "texts"}, "text", "body"),
        ({"name": "ids", "text": "texts"}, "doc_id", "name"),
        ({"id": "ids", "Texte": "texts"}, "text", "Texte"),
    ],
)
def test_a_documents_id_and_text_are_named_or_asked_about(tmp_path, columns, role, column):
    paths = [save(tmp_path, "x.csv", table(**columns))]
    with pytest.raises(UnsureError, match=column):
        read_documents(paths)
    expected = dict(zip(COLUMNS["ids"], COLUMNS["texts"], strict=True))
    assert read_documents(paths, ReadOptions(columns={role: column}))[0] == expected


def test_a_third_field_after_id_and_text_never_becomes_part_of_the_text(tmp_path):
    with pytest.raises(UnsureError):
        read_documents([save(tmp_path, "x.tsv", "d1\tThe river rose\tflood\nd2\tThe dough rose\tbread\n")])


def test_files_that_disagree_on_a_text_lose_no_document_unasked(tmp_path):
    save(tmp_path, "ann.csv", "id,text\n1,café\n2,tea\n")
    save(tmp_path, "bo.csv", "id,text\n1,cafÃ©\n2,tea\n")
    with pytest.raises(UnsureError, match="give just one file as the documents"):
        read_documents([tmp_path])
    assert read_documents([tmp_path], ReadOptions(answers={"texts": "first"}))[0] == {"1": "café", "2": "tea"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.qrels", "7 0 a 1\n7 0 b 07 0 c 1\n7 0 d 0\n", "line 2: .* two lines were joined"),
        ("a.csv", "7,0,a,1\n7,0,b,0,1\n7,0,d,0\n", "line 2: .* has 5"),
        ("a.json", json.dumps({"q": {"docs": ["a", "b"], "ann": [1, 0]}}), "layout is not read"),
        ("a.jsonl", json_lines([{"q": 1, "docs": ["a", "b"], "ann": [1, 0]}] * 2), "layout is not read"),
        ("a.jsonl", json_lines([{"id": 1, "text": "t", "labels": [1, 0, 1]}] * 2), "layout is not read"),
        ("a.csv", 'id,label\n1,"[1, 0]"\n', "line 2: the label .* is a list"),
        ("a.ris", "TY  - JOUR\nTI  - One\nER  -\n", "RIS layout, which is not read. Export .* CSV"),
        ("a.bib", "@article{one,\n title={One},\n}\n", "BibTeX layout"),
    ],
)
def test_a_layout_that_is_not_read_says_so(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_judgments([save(tmp_path, name, content)])


def both(paths, **options):
    documents = read_documents(paths)[0]
    judgments = read_judgments(paths, ReadOptions(**options))[0]
    return [(topic, documents[doc_id], assessor, label) for topic, doc_id, assessor, label in judgments]


def test_prodigys_tasks_are_read_by_their_kind(tmp_path):
    options = [{"id": "A"}, {"id": "B"}]
    tasks = [
        {"label": "RAIN", "answer": "accept", "_annotator_id": "set-ann", "meta": {"id": 5, "score": 0.5}},
        {"label": "RAIN", "answer": "reject", "_session_id": "2024-01-02_10-00-00", "meta": {"id": 5}},
        {"label": "RAIN", "answer": "ignore", "_session_id": "set-bo", "meta": {"id": 5}},
        {"options": options, "accept": ["B", "A"], "answer": "accept", "meta": {"id": 5}},
        {"options": options, "accept": [], "answer": "accept", "_session_id": "set-bo", "meta": {"id": 5}},
        {"options": options, "accept": ["A"], "answer": "reject", "_session_id": "set-cy", "meta": {"id": 5}},
        {"spans": [{"start": 0, "end": 1}], "answer": "accept", "_session_id": "set-di", "meta": {"id": 5}},
    ]
    paths = [save(tmp_path, "x.jsonl", json_lines({"text": "t", "_input_hash": 1, **task} for task in tasks))]
    assert both(paths) == [
        ("RAIN", "t", "set-ann", "accept"),
        ("RAIN", "t", "x", "reject"),
        ("all", "t", "x", "a | b"),
        ("all", "t", "set-bo", "none"),
    ]
    assert [skip.line for skip in read_judgments(paths)[1].skipped] == [3, 6, 7]


BATCH = "HITId,Title,MaxAssignments,WorkerId,AssignmentStatus,Input.post,{},Approve,Reject\n"


@pytest.mark.parametrize(
    ("header", "answers", "expected"),
    [
        ("Answer.kind.label", ["Rain", "Snow|Rain"], ["rain", "rain | snow"]),
        (
            "Answer.taskAnswers",
            ['"[{""kind"":{""label"":""Rain""}}]"', '"[{""kind"":{""rain"":false,""snow"":true}}]"'],
            ["rain", "snow"],
        ),
    ],
)
def test_mturks_answers_are_read_less_the_rejected(tmp_path, header, answers, expected):
    rows = "H1,Sort,3,A,Approved,Wet,{0}\nH1,Sort,3,B,Submitted,Wet,{1}\nH1,Sort,3,C,Rejected,Wet,{0}\n"
    paths = [save(tmp_path, "x.csv", BATCH.format(header) + rows.format(*answers))]
    assert both(paths) == [("all", "Wet", "A", expected[0]), ("all", "Wet", "B", expected[1])]


def test_several_questions_of_an_mturk_task_can_each_be_a_topic(tmp_path):
    content = BATCH.format("Answer.rain,Answer.snow") + "H1,Sort,1,A,Approved,Wet,yes,no\n"
    paths = [save(tmp_path, "x.csv", content)]
    with pytest.raises(UnsureError, match=r"“Answer\.rain” and “Answer\.snow” could hold them"):
        both(paths)
    found = both(paths, columns={"label": ["Answer.rain", "Answer.snow"]})
    assert found == [("Answer.rain", "Wet", "A", "yes"), ("Answer.snow", "Wet", "A", "no")]


@pytest.mark.parametrize(
    ("columns", "asked", "answer"),
    [
        ({"topic_id": "ones", "topic": "ann"}, "could each be the topic", {"topic": "topic_id"}),
        ({"judge": "ann", "judge_id": "ann"}, "could each be the assessor", {"assessor": "judge"}),
    ],
)
def test_two_columns_headed_as_one_role_are_asked_about_whatever_they_hold(tmp_path, columns, asked, answer):
    paths = [save(tmp_path, "ann.csv", table(id="ids", label="bits", **columns))]
    with pytest.raises(UnsureError, match=asked):
        labels(paths)
    assert labels(paths, columns=answer) == {("1" if "topic" in answer else "all", "ann"): COLUMNS["bits"]}


def test_a_topics_id_comes_before_its_query(tmp_path):
    paths = [save(tmp_path, "x.csv", table(qid="ones", query="ann", docno="ids", label="bits"))]
    assert labels(paths) == {("1", "x"): COLUMNS["bits"]}


@pytest.mark.parametrize(
    ("columns", "odd"),
    [
        ({"label": "bits", "seen": "ones"}, "seen"),
        ({"label": "bits", "likes": "stars"}, "likes"),
        ({"a": "bits", "b": "other bits", "c": "kinds", "d": "kinds"}, "c"),
    ],
)
def test_a_column_that_never_varies_and_a_second_scale_are_asked_about(tmp_path, columns, odd):
    paths = [save(tmp_path, "x.csv", table(id="ids", **columns))]
    with pytest.raises(UnsureError, match=f"“{odd}”.* may or may not"):
        labels(paths)
    assert labels(paths, columns={"label": next(iter(columns))}) == {("all", "x"): COLUMNS["bits"]}


def test_a_column_headed_document_is_the_text_only_beside_ids_or_on_the_users_word(tmp_path):
    paths = [save(tmp_path, "x.csv", table(id="ids", document="texts"))]
    assert read_documents(paths)[0] == dict(zip(COLUMNS["ids"], COLUMNS["texts"], strict=True))
    paths = [save(tmp_path, "x.csv", table(document="texts", label="bits"))]
    with pytest.raises(UnsureError, match="which column holds the text"):
        read_documents(paths)
    options = ReadOptions(columns={"text": "document"})
    texts = read_documents(paths, options)[0]
    assert [texts[each.doc_id] for each in read_judgments(paths, options)[0]] == COLUMNS["texts"]


def test_ids_of_several_words_need_a_header_or_the_users_word(tmp_path):
    paths = [save(tmp_path, "x.csv", "mail one,It rose\nmail two,It fell\n")]
    with pytest.raises(UnsureError, match="which column holds the text"):
        read_documents(paths)
    options = ReadOptions(columns={"doc_id": "1", "text": "2"})
    assert read_documents(paths, options)[0] == {"mail one": "It rose", "mail two": "It fell"}


def test_a_list_to_recheck_is_known_by_its_header_and_not_its_name(tmp_path):
    wide = save(tmp_path, "rechecked.csv", table(id="ids", label="bits", model="other bits"))
    listed = save(tmp_path, "done.csv", "topic,assessor,doc_id,label,doubt,text\nall,label,d20,1,0.5,Words\n")
    assert read_judgments([wide, listed])[0] == [*read_judgments([wide])[0], ("all", "d20", "label", "1")]
    with pytest.raises(UnsureError, match="could each be the label"):
        read_judgments([wide, save(tmp_path, "bo.csv", table(id="ids", label="bits"))])


@pytest.mark.parametrize("headers", [("label", "is_retweet"), ("judge", "student"), ("First author", "LLM")])
def test_two_columns_that_may_or_may_not_be_assessors_are_asked_about(tmp_path, headers):
    paths = [
        save(tmp_path, "x.csv", table(id="ids", **dict(zip(headers, ("bits", "other bits"), strict=True))))
    ]
    with pytest.raises(UnsureError):
        labels(paths)
    expected = {("all", headers[0]): COLUMNS["bits"], ("all", headers[1]): COLUMNS["other bits"]}
    assert labels(paths, columns={"label": list(headers)}) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id,a,b\n" + "".join(f"d{n},{n % 2},{n % 2}{'?' * (n < 2)}\n" for n in range(20)), {"a", "b"}),
        ("id,a,b\nd1,Include,relevant\nd2,Exclude,relevant\nd3,relevant,Include\n", {"a", "b"}),
        ("id,username,text,label\n1,one,It rose,1\n2,two,It fell,0\n", {"x"}),
        ("id,username,label\n1,one,1\n1,two,0\n", {"one", "two"}),
        ('{"d1": {"text": "It rose", "label": 1}}', {"x"}),
    ],
    ids=["slips", "labels that are names", "authors", "users", "keyed by id"],
)
def test_no_assessor_is_lost_or_made_up(tmp_path, content, expected):
    assert {assessor for _, assessor in labels([save(tmp_path, "x", content)])} == expected


def test_a_blank_beside_one_assessors_marks_is_asked_about(tmp_path):
    paths = [save(tmp_path, "ann.csv", "id,relevant\n1,x\n2,\n")]
    with pytest.raises(UnsureError, match="Does a blank mean"):
        labels(paths)
    assert labels(paths, answers={"blank": "no"}) == {("all", "ann"): "xno"}


def test_the_ids_of_rows_do_not_part_one_text_into_several_documents(tmp_path):
    paths = [save(tmp_path, "x.csv", "id,text,annotator,label\n1,It rose,ann,1\n2,It rose,bo,0\n")]
    with pytest.raises(UnsureError, match="ids of rows") as asked:
        labels(paths)
    judgments, _ = read_judgments(paths, ReadOptions(ignore=asked.value.report.doubt.ignorable))
    assert (len(judgments), len({judgment.doc_id for judgment in judgments})) == (2, 1)


def test_a_title_is_not_the_whole_text_while_a_column_of_prose_is_unused(tmp_path):
    paths = [save(tmp_path, "x.csv", table(id="ids", title="kinds", description="texts"))]
    with pytest.raises(UnsureError, match="“description” could hold the text"):
        read_documents(paths)
    assert (
        read_documents(paths, ReadOptions(columns={"text": "description"}))[0]["d0"]
        == "memo\nThe words of text 0"
    )


@pytest.mark.parametrize("columns", [{}, {"label": ["a", "b"]}])
def test_the_row_numbers_of_pandas_join_a_file_to_itself(tmp_path, columns):
    paths = [save(tmp_path, "x.csv", ",text,a,b\n0,It rose,1,0\n1,It fell,0,1\n")]
    of_documents, of_judgments = shared_options(ReadOptions(), ReadOptions(columns=columns))
    judged = {judgment.doc_id for judgment in read_judgments(paths, of_judgments)[0]}
    assert judged == read_documents(paths, of_documents)[0].keys() == {"0", "1"}


def test_a_sheet_that_is_named_after_its_assessor_is_no_topic(tmp_path):
    sheets = {name: [["id", "assessor", "label"], ["d", name, 1]] for name in ("ann", "bo")}
    assert labels([save(tmp_path, "x.xlsx", xlsx(**sheets))]) == {("all", "ann"): "1", ("all", "bo"): "1"}
    sheets = {name: [["id", "rain", "snow"], ["d", 1, 0]] for name in ("ann", "bo")}
    found = labels([save(tmp_path, "x.xlsx", xlsx(**sheets))], answers={"sheets": "assessors"})
    assert found == {
        (topic, name): label for name in sheets for topic, label in (("rain", "1"), ("snow", "0"))
    }


def test_mturks_empty_field_is_no_label_and_its_unticked_box_is_one(tmp_path):
    rows = 'H1,Sort,2,A,Approved,Wet,{}\nH1,Sort,2,B,Approved,Wet,"[{""rain"":{""on"":false}}]"\n'
    assert both([save(tmp_path, "x.csv", BATCH.format("Answer.taskAnswers") + rows)]) == [
        ("all", "Wet", "B", "none")
    ]


def test_records_with_a_key_for_each_of_a_crowd_are_refused_before_they_fill_the_memory(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(records, "HELD_CELLS", 50_000)
    content = json_lines({"id": number, f"w{number % 500}": 1} for number in range(1000))
    with pytest.raises(InputError, match="too many keys"):
        labels([save(tmp_path, "x.jsonl", content)])
