"""Each awkward file of judgments gives the same reading through the page, the API and the command line."""

import csv
import io
import re
from collections import Counter
from typing import NamedTuple

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from classifier_study.models import Study
from evalsite.core.errors import InputError
from tests.evalsite.api.calling import api_client

pytestmark = pytest.mark.django_db


class Reading(NamedTuple):
    assessors: dict
    labels: dict
    topics: tuple = ("all",)
    documents: int = 6


class Case(NamedTuple):
    name: str
    right: Reading
    asks: tuple = ()
    """Whose reading asks, the question and its answer."""
    label_columns: tuple = ()
    copies: tuple = ()
    """A study needs two assessors, so one assessor's file is given under each of these names."""


TWO_COLUMNS = Reading({"first": 6, "second": 6}, {"1": 6, "0": 6})
CASES = [
    Case(
        "prodigy_answer.jsonl",
        Reading({"ann": 6, "bo": 6}, {"accept": 6, "reject": 6}, ("FLOOD",)),
        copies=("ann", "bo"),
    ),
    Case("mturk_batch.csv", Reading({"WORKERA": 6, "WORKERB": 6}, {"flooding": 6, "baking": 6})),
    Case("file_per_reviewer", Reading({"ann": 6, "bo": 6}, {"1": 7, "2": 5})),
    Case(
        "gold_column_named_label.xlsx",
        Reading(
            {"rater 1": 12, "rater 2": 12, "Gold Label": 12},
            {"x": 11, "flood": 3, "bread": 3, "no": 19},
            ("Bread", "Flood"),
        ),
        asks=("judgments", "blank", "no"),
    ),
    Case("two_label_columns.csv", TWO_COLUMNS),
    Case("two_label_columns.csv", TWO_COLUMNS, label_columns=("first", "second")),
    Case(
        "confidence_column.csv",
        Reading({"expert": 240, "llm_label": 240}, {"0": 239, "1": 241}, documents=240),
    ),
    Case(
        "same_id_mojibake",
        Reading({"ann": 6, "bo": 6}, {"1": 7, "0": 5}),
        asks=("documents", "texts", "first"),
    ),
]
REFUSED = {
    "glued_line.qrels": "line 3: .* two lines were joined",
    "parallel_arrays.json": "layout is not read. Save a table",
    "rayyan.ris": "RIS layout, which is not read. Export .* CSV",
}
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)


@pytest.fixture
def awkward(shared_data, settings, tmp_path):
    settings.FILES_DIR = tmp_path
    return shared_data / "awkward"


@pytest.fixture
def path(awkward, case, tmp_path_factory):
    folder, original = tmp_path_factory.mktemp("copies"), awkward / case.name
    for name in case.copies:
        (folder / name).with_suffix(original.suffix).write_bytes(original.read_bytes())
    return folder if case.copies else original


def sent(path):
    return {
        "judgments": [SimpleUploadedFile(it.name, it.read_bytes()) for it in sorted(path.glob("*")) or [path]]
    }


def stored():
    contents = Study.objects.get().dataset.contents
    assessors, labels, topics = (
        {each.name: each.judgments for each in found}
        for found in (contents.assessors, contents.labels, contents.topics)
    )
    return Reading(assessors, labels, tuple(sorted(topics)), contents.documents)


@each_case
def test_the_page_gives_the_right_reading(signed_in, path, case):
    page = signed_in.post("/studies/new/", sent(path), follow=True)
    for role, form in page.context["corrections"].items():
        data = {field.html_name: field.value() or "" for field in form} | {"correct": form.upload.pk}
        assert bool(form.upload.problem) == (role in case.asks)
        if role in case.asks:
            _, key, choice = case.asks
            signed_in.post(page.request["PATH_INFO"], data | {form[f"answer-{key}"].html_name: choice})
        elif role == "judgments" and case.label_columns:
            assert tuple(field.label for field in form if field.value() == "label") == case.label_columns
    assert stored() == case.right


@each_case
def test_the_api_gives_the_right_reading(researcher, path, case):
    api = api_client(researcher)
    made = api.post("/api/v1/studies/", sent(path), format="multipart").json()
    setup = f"/api/v1/studies/{made['id']}/setup/"
    if case.asks:
        role, key, choice = case.asks
        assert api.get(setup).json()[role]["report"]["doubt"]["key"] == key
        api.put(f"{setup}{role}/options/", {"answers": {key: choice}})
    if case.label_columns:
        answer = api.put(f"{setup}judgments/options/", {"columns": {"label": case.label_columns}})
        assert answer.status_code == 200
    assert stored() == case.right


@each_case
def test_the_command_gives_the_right_reading(capfd, path, case):
    def printed(kind, *options):
        arguments = ["read", str(path), f"--kind={kind}", *options]
        if kind in case.asks:
            _, key, choice = case.asks
            with pytest.raises(InputError, match=f"Pass --answer {key}=.*{choice}"):
                call_command(*arguments)
            arguments.append(f"--answer={key}={choice}")
        call_command(*arguments)
        return list(csv.reader(io.StringIO(capfd.readouterr().out)))[1:]

    texts = dict(printed("documents"))
    rows = printed("judgments", *(f"--column=label={column}" for column in case.label_columns))
    topics, ids, assessors, labels = map(Counter, zip(*rows, strict=True))
    assert Reading(assessors, labels, tuple(sorted(topics)), len(texts)) == case.right
    assert ids.keys() == texts.keys()


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(signed_in, researcher, awkward, name):
    with pytest.raises(InputError, match=REFUSED[name]):
        call_command("read", str(awkward / name), "--kind=judgments")
    page = signed_in.post("/studies/new/", sent(awkward / name))
    answer = api_client(researcher).post("/api/v1/studies/", sent(awkward / name), format="multipart")
    assert all(re.search(REFUSED[name], each.text) for each in (page, answer))
    assert (answer.status_code, Study.objects.count()) == (400, 0)
