import csv
import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier_study.readers import judgment_set, read_documents, read_judgments
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions, UnsureError, by_role
from tests.classifier_study.readers.layouts import JUDGMENT_FILES, ROWS
from tests.evalsite.core.reading.files import damaged, json_values, save, tables, xlsx

HEADER = "topic,doc_id,assessor,label\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.csv", columns=None, **answers):
        return read_judgments(
            [save(tmp_path, name, content)], ReadOptions(columns=columns or {}, answers=answers)
        )

    return read


@pytest.mark.parametrize("name", JUDGMENT_FILES)
def test_each_layout_gives_the_judgments(read, name):
    judgments, report = read(JUDGMENT_FILES[name], name)
    grades = {"1": 1, "0": 0, "included": 1, "excluded": 0}
    assert sorted((j.doc_id, j.assessor, grades[j.label]) for j in judgments) == sorted(ROWS)
    assert {judgment.topic for judgment in judgments} in ({"9"}, {"all"})
    columns = by_role((role, str(number)) for number, role in report.preview.role_by_number.items())
    assert read(JUDGMENT_FILES[name], name, columns)[0] == judgments


def test_a_table_with_no_ids_gives_documents_and_judgments_that_match(tmp_path):
    save(tmp_path, "ann.jsonl", '{"text": "one", "label": ["yes"]}\n{"text": "two", "label": ["no"]}\n')
    save(tmp_path, "bo.csv", "text,label\ntwo,Yes\none,no\n")
    documents, judgments = read_documents([tmp_path])[0], read_judgments([tmp_path])[0]
    assert [(documents[j.doc_id], j.assessor, j.label) for j in judgments] == [
        ("one", "ann", "yes"),
        ("two", "ann", "no"),
        ("two", "bo", "yes"),
        ("one", "bo", "no"),
    ]


@pytest.mark.parametrize("header", ["doc_id", "id", "file", "document"])
def test_ids_may_be_several_words(tmp_path, read, header):
    doc_id = "Annual report 2020.pdf"
    assert read_documents([save(tmp_path, "d.csv", f"{header},text\n{doc_id},Sales rose.\n")])[0].keys() == {
        doc_id
    }
    assert read(f"{header},assessor,label\n{doc_id},ann,1\n")[0] == [("all", doc_id, "ann", "1")]


def test_a_record_with_only_a_title_still_gets_an_id(tmp_path):
    paths = [save(tmp_path, "a.csv", "Title,Abstract,ann,bo\nOne,We show it,1,0\nTwo,,0,0\n")]
    documents = read_documents(paths)[0]
    assert [documents[j.doc_id] for j in read_judgments(paths)[0]] == ["One\nWe show it"] * 2 + ["Two"] * 2


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("2.0", "2"),
        ("+1", "1"),
        ("-0", "0"),
        ('"0,5"', "0.5"),
        ("-2", "-2"),
        (" Not  Relevant. ", "not relevant"),
    ],
)
def test_a_label_has_one_spelling(read, written, label):
    assert read(f"{HEADER}1,d,ann,{written}\n")[0] == [("1", "d", "ann", label)]


def test_rows_without_a_label_are_listed(read):
    judgments, report = read(f"{HEADER}1,a,ann,1\n1,b,ann,\n1,c,ann,#N/A\n1,,ann,1\n")
    assert len(judgments) == 1
    assert [(skip.line, skip.reason) for skip in report.skipped] == [
        (3, "there is no label"),
        (4, "there is no label"),
        (5, "there is no document id"),
    ]


@given(st.permutations(["1,a,ann,1", "1,a,ann,1.0", "1,b,ann,1", "1,b,ann,0", "1,b,ann,1", "1,b,bo,0"]))
def test_repeats_collapse_and_conflicts_are_reported_in_any_order(read, rows):
    judgments, report = read(HEADER + "\n".join(rows))
    assert sorted(judgments) == [("1", "a", "ann", "1"), ("1", "b", "bo", "0")]
    assert "ann gave document b both" in report.skipped[0].reason
    assert "conflicting" in report.notes[0]


@pytest.mark.parametrize("documents", [3, 300])
@pytest.mark.parametrize("header", ["who", "model", "source"])
def test_a_column_that_tells_repeats_apart_is_never_passed_over(read, header, documents):
    rows = (f"{who},d{n},{n % 2}\n" for who in ("ann", "bo") for n in range(documents))
    content = f"{header},doc_id,label\n{''.join(rows)}"
    with pytest.raises(UnsureError, match=f"“{header}” tells a document's rows apart"):
        read(content)
    assert len(read(content, columns={"assessor": header})[0]) == 2 * documents


@pytest.mark.parametrize(
    ("header", "row", "suggested"),
    [
        ("id,criterion,ann,bo", "d{half},c{odd},{odd},{odd}", {"doc_id": 1, "topic": 2, "label": [3, 4]}),
        ("id,food,site,ann,bo", "d{n},f{third},s{odd},{odd},{odd}", {"doc_id": 1, "label": [4, 5]}),
        ("stars,review_id,label", "{third},r{n},{odd}", {"doc_id": 2}),
    ],
)
def test_a_question_about_columns_suggests_the_likeliest(read, header, row, suggested):
    rows = (row.format(n=n, half=n // 2, odd=n % 2, third=n % 3) for n in range(12))
    with pytest.raises(UnsureError) as asked:
        read("\n".join([header, *rows]))
    assert asked.value.report.preview.roles == suggested


def test_many_conflicts_are_left_out_only_on_the_users_word(read):
    content = "doc_id,label\n" + "".join(f"d{n},1\nd{n},{int(n > 0)}\n" for n in range(20))
    with pytest.raises(UnsureError, match="If a column tells the topics or the assessors apart"):
        read(content)
    assert len(read(content, conflicts="leave-out")[0]) == 19


def test_names_that_differ_in_case_are_one_assessor(read):
    judgments, report = read(f"{HEADER}1,a,Ann,1\n1,b,ANN,0\n")
    assert ({judgment.assessor for judgment in judgments}, len(report.notes)) == ({"Ann"}, 1)


@pytest.mark.parametrize("names", [("qrels.ann", "qrels.bo"), ("ann/qrels.txt", "bo/qrels.txt")])
def test_files_with_like_names_are_different_assessors(tmp_path, names):
    paths = [save(tmp_path, name, "1 0 d 1\n") for name in names]
    for given_paths in (paths, [tmp_path]):
        assessors = [judgment.assessor for judgment in read_judgments(given_paths)[0]]
        assert assessors == [name.removesuffix("/qrels.txt") for name in names]


def read_folder(folder, **answers):
    judgments, report = read_judgments([folder], ReadOptions(answers=answers))
    assert {question.key for question in report.questions} == answers.keys()
    return sorted((j.topic, j.assessor, j.label) for j in judgments)


TWO_TOPICS = [("301", "ann", "1"), ("301", "bo", "1"), ("302", "ann", "0"), ("302", "bo", "1")]


@pytest.mark.parametrize(("path", "answer"), [("{1}/{0}", "folder"), ("{0}/{1}", "file")])
@pytest.mark.parametrize(
    ("content", "more"), [("{0} 0 d {2}\n", {}), ("doc_id,label\nd,{2}\n", {"files": "topics"})]
)
def test_the_user_says_whether_folder_or_file_names_the_assessor(tmp_path, path, answer, content, more):
    for row in TWO_TOPICS:
        save(tmp_path, f"labels/{path.format(*row)}.txt", content.format(*row))
    with pytest.raises(UnsureError, match="Which names the assessor"):
        read_folder(tmp_path)
    assert read_folder(tmp_path, folders=answer, **more) == TWO_TOPICS


@pytest.mark.parametrize(
    "content", ["doc_id,ann,bo\n{0},{1},1\n", "doc_id,assessor,label\n{0},ann,{1}\n{0},bo,1\n"]
)
def test_files_that_may_be_a_topic_each_are_never_merged_unasked(tmp_path, content):
    save(tmp_path, "301.csv", content.format("a", 1))
    save(tmp_path, "302.csv", content.format("b", 0))
    with pytest.raises(UnsureError, match=r"302\.csv: .* Is each file a topic"):
        read_folder(tmp_path)
    assert read_folder(tmp_path, files="topics") == TWO_TOPICS
    assert read_folder(tmp_path, files="parts") == sorted(("all", *row[1:]) for row in TWO_TOPICS)


def test_a_blank_in_a_wide_table_is_asked_about(read):
    content = "id,ann,bo\na,x,\nb,,x\n"
    with pytest.raises(UnsureError) as asked:
        read(content)
    [question] = asked.value.report.questions
    assert (question.key, list(question.choices)) == ("blank", ["no", "unjudged"])
    assert [judgment.label for judgment in read(content, blank="no")[0]] == ["x", "no", "no", "x"]
    judgments, report = read(content, blank="unjudged")
    assert (judgments, report.questions) == ([("all", "a", "ann", "x"), ("all", "b", "bo", "x")], [question])


def test_a_sheet_is_a_topic_and_an_assessor_may_start_far_down(read):
    late = [["id", "ann", "bo"], *([n, 1, None if n < 300 else 0] for n in range(301))]
    judgments, _ = read(xlsx(rain=late, snow=[["id", "ann", "bo"], [1, 0, 1]]), "a.xlsx", blank="unjudged")
    assert [j for j in judgments if j.assessor == "bo"] == [
        ("rain", "300", "bo", "0"),
        ("snow", "1", "bo", "1"),
    ]


@pytest.mark.parametrize(
    ("content", "assessors"),
    [
        ("doc_id,1,2,3\na,1,0,1\nb,0,0,1\n", {"1", "2", "3"}),
        (
            "id,Reviewer 1,Reviewer 2,Decision\na,yes,no,yes\nb,no,no,no\n",
            {"Reviewer 1", "Reviewer 2", "Decision"},
        ),
        ("id,label,model\na,1,0\nb,0,0\n", {"label", "model"}),
        ("id,Reviewer (AB),Reviewer (CD)\na,yes,no\nb,no,no\n", {"Reviewer (AB)", "Reviewer (CD)"}),
        ("id,Label (AB),Label (CD)\na,yes,no\nb,no,no\n", {"Label (AB)", "Label (CD)"}),
        ("id,judge,student\na,yes,no\nb,no,no\nc,yes,yes\n", {"judge", "student"}),
        ("id,journal,ann,bo\na,BMJ,spam,ham\nb,BMJ,ham,ham\nc,Cell,ham,spam\n", {"ann", "bo"}),
    ],
)
def test_the_assessors_of_a_wide_table_are_found(read, content, assessors):
    assert {judgment.assessor for judgment in read(content)[0]} == assessors


def test_sheets_are_topics_or_assessors_and_notes_are_neither(tmp_path, read):
    rows = [["doc_id", "label"], ["a", 1]]
    with pytest.raises(UnsureError, match="Is each sheet an assessor, or a topic"):
        read(xlsx(x=rows, y=rows), "a.xlsx")
    assert [j.assessor for j in read(xlsx(x=rows, y=rows), "a.xlsx", sheets="assessors")[0]] == ["x", "y"]
    assert read(xlsx(notes=[["Read this first"]], x=rows), "a.xlsx")[0] == [("all", "a", "a", "1")]
    paths = [save(tmp_path, f"{name}.xlsx", xlsx(x=rows, y=rows)) for name in ("ann", "bo")]
    assert [(j.topic, j.assessor) for j in read_judgments(paths)[0]] == [
        (topic, name) for name in ("ann", "bo") for topic in "xy"
    ]


def test_the_second_column_of_qrels_is_asked_about_only_if_it_separates_repeats(read):
    assert read("1 1 a 1\n1 2 b 0\n")[1].questions == []
    content = "1 10 a 1\n1 9 a 0\n1 9 b 0\n"
    with pytest.raises(UnsureError, match="the judge, or a round"):
        read(content)
    assert [j.assessor for j in read(content, column2="judge")[0]] == ["10", "9", "9"]
    assert [(j.doc_id, j.label) for j in read(content, column2="round")[0]] == [("a", "1"), ("b", "0")]


def test_each_question_of_a_label_studio_form_is_a_topic(read):
    result = [
        {"from_name": "rain", "value": {"choices": ["Yes"]}},
        {"from_name": "snow", "value": {"rating": 2}},
    ]
    task = {
        "id": 5,
        "data": {"text": "t", "label": "old"},
        "annotations": [{"completed_by": 7, "result": result}],
    }
    assert read(json.dumps([task]), "a.json")[0] == [("rain", "5", "7", "yes"), ("snow", "5", "7", "2")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("301 0 a 1\n" * 9 + "301 0 b\n", "line 10: a line of qrels needs four fields"),
        ("301 Q0 a 1 12.5 run\n301 Q0 b 2 11.5 run\n", "not clear"),
        ("1,a,ann,1\n1,b,ann,0\n1,a,bo,1\n", "not clear"),
        ("doc_id,text\na,some words here\n", "looks like documents"),
        (HEADER, "no judgments"),
    ],
)
def test_bad_input_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=f"a.csv.*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("module", "limit", "row"),
    [
        (limits, "TOPICS", "{},d,a,1\n"),
        (judgment_set, "MOST_CROWD", "t,d,a{},1\n"),
        (limits, "TOPIC_DOCUMENTS", "t,{},a,1\n"),
    ],
)
def test_the_limits_of_a_study_are_held_exactly(read, monkeypatch, module, limit, row):
    monkeypatch.setattr(module, limit, 3)
    assert len(read(HEADER + "".join(map(row.format, range(3))))[0]) == 3
    with pytest.raises(InputError, match=r"a\.csv, line 5: .* 3 "):
        read(HEADER + "".join(map(row.format, range(4))))


@pytest.mark.parametrize(("study", "topics", "assessors"), [("cystic-fibrosis", 100, 4), ("cebab", 8, 3)])
def test_the_real_tables_are_read_as_the_csv_module_reads_them(shared_data, study, topics, assessors):
    path = shared_data / "studies" / study / "judgments.csv"
    judgments, report = read_judgments([path])
    _, *rows = csv.reader(path.read_text().splitlines())
    assert set(judgments) <= set(map(tuple, rows))
    assert len(set(map(tuple, rows))) - len(judgments) == 2 * len(report.skipped)
    assert (len({j.topic for j in judgments}), len({j.assessor for j in judgments})) == (topics, assessors)


@pytest.mark.parametrize("name", ["covid-complete.txt", "rel_level", "test.with-comments", "web.151-200.txt"])
def test_the_real_qrels_are_read_line_for_line(shared_data, name):
    path = shared_data / "studies" / "qrels" / f"qrels.{name}"
    rows = [line.split() for line in path.read_text().splitlines() if not line.startswith("#")]
    assert [(j.topic, j.doc_id, j.label) for j in read_judgments([path])[0]] == [(r[0], *r[2:]) for r in rows]


def test_the_real_qrels_with_three_judges_are_asked_about(shared_data):
    path = shared_data / "studies" / "qrels" / "qrels.three-judges"
    with pytest.raises(UnsureError):
        read_judgments([path])
    judgments, _ = read_judgments([path], ReadOptions(answers={"column2": "judge"}))
    assert Counter(judgment.assessor for judgment in judgments) == {"0": 100, "1": 100, "2": 100}


def test_the_sample_files_make_a_topic_that_qualifies():
    samples = Path(__file__).parents[3] / "static" / "samples"
    judgments, _ = read_judgments([samples / "judgments.csv"])
    assert {judgment.doc_id for judgment in judgments} == set(read_documents([samples / "documents.csv"])[0])
    counts = Counter((judgment.assessor, judgment.label) for judgment in judgments)
    assert len(counts) == 6
    assert min(counts.values()) >= 8


KEYS = ["id", "text", "data", "label", "annotations", "result", "value", "choices", "completed_by", "a"]
any_file = st.one_of(
    st.tuples(st.sampled_from(["a.csv", "a.json"]), st.binary(max_size=200)),
    damaged(list(JUDGMENT_FILES.items())),
    st.tuples(st.just("a.json"), json_values(KEYS).map(json.dumps)),
    st.tuples(st.just("a.csv"), tables(["id", "text", "topic", "assessor", "label", "ann", "yes", "Total"])),
)


@settings(max_examples=400)
@given(any_file, st.sampled_from(["no", "unjudged"]), st.sampled_from(["judge", "round"]))
def test_any_bytes_give_distinct_judgments_or_an_input_error(read, file, blank, column2):
    try:
        judgments, _ = read(file[1], file[0], blank=blank, column2=column2)
    except InputError:
        return
    assert all(map(all, judgments))
    assert len({judgment[:3] for judgment in judgments}) == len(judgments) > 0


@pytest.mark.parametrize("header", ["doc_id,label,difficulty,minutes", "doc_id,relevant,confidence,time"])
def test_other_numbers_in_each_assessors_file_are_not_assessors(tmp_path, header):
    for name in ("ann", "bo"):
        rows = [f"d{n},{n % 2},{n % 5 + 1},{n % 7 + 1}" for n in range(20)]
        save(tmp_path, f"{name}.csv", "\n".join([header, *rows]))
    found, _ = read_judgments([tmp_path])
    assert set(found) == {("all", f"d{n}", name, str(n % 2)) for n in range(20) for name in ("ann", "bo")}


@pytest.mark.parametrize(
    ("content", "ids"),
    [(",ann,bo\n0,1,0\n1,0,1\n", {"0", "1"}), (",source,ann,bo\nd7,web,1,0\nd9,mail,0,1\n", {"d7", "d9"})],
)
def test_the_first_column_of_pandas_or_r_is_the_ids_if_nothing_else_could_be(read, content, ids):
    assert {judgment.doc_id for judgment in read(content)[0]} == ids


@pytest.mark.parametrize(
    "content",
    [
        "name,ann,bo\nd7,1,0\nd9,0,1\n",
        ",name,ann,bo\n0,d7,1,0\n1,d9,0,1\n",
        ",topic,name,assessor,label\n1,t,d7,ann,1\n2,t,d9,bo,0\n",
    ],
)
def test_ids_under_an_unknown_header_are_asked_about(read, content):
    with pytest.raises(UnsureError, match="which column holds the document ids"):
        read(content)
    assert {judgment.doc_id for judgment in read(content, columns={"doc_id": "name"})[0]} == {"d7", "d9"}
