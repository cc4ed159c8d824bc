import csv
import io
import tracemalloc
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from classifier_study.models import Dataset, Study
from classifier_study.services import datasets, drafts, mending, outcomes, runs
from classifier_study.services.status import status
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.core.writing.tables import write_table
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Upload
from tests.classifier_study.made_up import QUICK, office_mail
from tests.classifier_study.studies import TOPICS, csv_file, draft, files, finished
from tests.evalsite.api.calling import api_client

pytestmark = pytest.mark.django_db(transaction=True)
HEADER = ["topic", "doc_id", "assessor", "label"]
CHOSEN = replace(QUICK, seed=7, relevant_labels=("0",), unjudged_labels=(), unjudged="unknown")


@pytest.fixture(autouse=True)
def stored_files(settings, tmp_path):
    settings.FILES_DIR = tmp_path
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file()]


def vectors_file(ids):
    np.savez(content := io.BytesIO(), ids=ids, vectors=np.random.default_rng(0).normal(size=(len(ids), 4)))
    return SimpleUploadedFile("v.npz", content.getvalue())


@pytest.mark.parametrize(
    "judgments",
    [
        lambda: [files()["judgments"]],
        lambda: [SimpleUploadedFile(it, b"1 0 made-up-1 1\n1 0 d 0\n") for it in "ab"],
    ],
    ids=["table", "qrels"],
)
def test_judgments_that_came_alone_ask_for_the_documents(signed_in, judgments):
    page = signed_in.post(reverse("classifier_study:new"), {"judgments": judgments()}, follow=True)
    assert "Add the documents." in page.text
    address = reverse("classifier_study:files", args=[Study.objects.get().pk, "documents"])
    page = signed_in.post(address, {"documents-chosen": files()["documents"]}, follow=True)
    assert page.context["contents"].documents == 240


def test_reading_again_keeps_the_authority_the_meanings_and_the_seed(researcher):
    drafts.set_up(study := draft(researcher), CHOSEN)
    mending.correct(study, "judgments", ReadOptions(columns={"label": "no such column"}))
    assert study.plan is None
    mending.correct(study, "judgments", ReadOptions(encoding="cp1252"))
    assert study.settings == CHOSEN


def test_a_new_label_is_given_no_meaning_but_the_other_choices_stay_on_the_form(signed_in, researcher):
    drafts.set_up(study := draft(researcher), CHOSEN)
    more = csv_file("more.csv", HEADER, [("audit", "made-up-1", "temp", "perhaps")])
    mending.change_files(study, "judgments", [more], add=True)
    form = signed_in.get(reverse("classifier_study:setup", args=[study.pk])).context["form"]
    assert study.plan is None
    assert [field.value() for field in form.label_fields()] == ["relevant", "irrelevant", None]
    assert (form.names[form["authority"].value()], form["seed"].value()) == ("senior", 7)


def test_a_wrong_large_file_is_replaced_and_the_good_one_stays(researcher, monkeypatch, stored_files):
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    study = drafts.create(researcher, [SimpleUploadedFile("a.pdf", b"%PDF-1.4")], [files()["judgments"]])
    jobs.drain()
    api = api_client(researcher)
    root = f"/api/v1/studies/{study.pk}/setup/"
    assert "PDF" in api.get(root).json()["documents"]["problem"]
    assert (
        api.put(root + "documents/files/", {"files": files()["documents"]}, format="multipart").status_code
        == 200
    )
    jobs.drain()
    assert api.get(root).json()["contents"]["judgments"] == 1440
    assert (Upload.objects.count(), [path for path in stored_files() if path.suffix == ".pdf"]) == (2, [])


def test_a_small_file_that_cannot_be_read_replaces_nothing(researcher, stored_files):
    drafts.set_up(study := draft(researcher), CHOSEN)
    before = stored_files()
    for role in mending.ROLES:
        with pytest.raises(InputError, match="empty"):
            mending.change_files(study, role, [SimpleUploadedFile("a.csv", b"")])
    assert (Study.objects.get().settings, stored_files()) == (CHOSEN, before)


def test_changing_a_second_run_leaves_the_first_as_it_is(researcher, stored_files):
    first = draft(researcher)
    mending.change_files(first, "vectors", [vectors_file(list(office_mail()[0]))])
    second = drafts.duplicate(first)
    mending.change_files(
        second, "judgments", [csv_file("more.csv", HEADER, office_mail("safety")[1])], add=True
    )
    first.refresh_from_db()
    assert [len(drafts.set_up(study, QUICK).kept) for study in (first, second)] == [2, 3]
    drafts.delete(first)
    assert len(drafts.set_up(second, QUICK).kept) == 3
    drafts.delete(second)
    assert (stored_files(), Upload.objects.count(), Dataset.objects.count()) == ([], 0, 0)


@pytest.mark.parametrize("role", ["documents", "judgments"])
def test_a_file_that_is_both_has_its_columns_named_once(researcher, role):
    rows = [(f"r{number}", f"Some words, number {number}", number % 2, 1 - number % 2) for number in range(4)]
    study = drafts.create(researcher, [], [csv_file("both.csv", ["ref", "Texte", "ann", "bo"], rows)])
    mending.correct(study, role, ReadOptions(columns={"doc_id": "ref", "text": "Texte"}))
    assert list(datasets.texts(study.dataset)) == [row[1] for row in rows]
    assert study.dataset.contents.judgments == 8


def test_vectors_must_cover_the_study_and_then_give_a_variant(researcher):
    drafts.set_up(study := draft(researcher), QUICK)
    ids = list(office_mail()[0])
    mending.change_files(study, "vectors", [vectors_file(ids[1:])])
    assert "missing for 1 document of the study: made-up-1." in status(study).problem
    with pytest.raises(InputError, match="Set the study up"):
        runs.start(study)
    mending.remove_vectors(study)
    assert study.settings.authority == "senior"
    mending.change_files(study, "vectors", [vectors_file(ids)])
    runs.start(study)
    jobs.drain()
    report = Study.objects.get().report
    assert report.variant.means["self"]["auc"] < 0.7 < report.means["self"]["auc"]


def test_a_filled_in_list_to_recheck_joins_a_new_run_and_an_untouched_one_does_not(researcher):
    marked = [it._replace(topic=f"={it.topic}") for it in office_mail(*TOPICS)[1]]
    study = finished(
        researcher, judgments=[it for it in marked if it.assessor != "senior" or it.doc_id[-1] != "0"]
    )
    listed = b"".join(write_table(outcomes.outcome(study).table("recheck"), "csv"))
    api, address = api_client(researcher), f"/api/v1/studies/{study.pk}/rechecked/"
    refused = api.post(address, {"files": SimpleUploadedFile("recheck.csv", listed)}, format="multipart")
    assert ("No row of the list to recheck is by senior" in refused.text, Study.objects.count()) == (True, 1)

    header, *rows = csv.reader(io.StringIO(listed.decode("utf-8-sig")))
    cases = list(dict.fromkeys((row[0], row[2]) for row in rows))
    for done in (3, 6):
        filled = [
            [it[0], "senior", it[2], "1", *it[4:]] if (it[0], it[2]) in cases[done - 3 : done] else it
            for it in rows
        ]
        made = api.post(address, {"files": csv_file("recheck.csv", header, filled)}, format="multipart")
        again = Study.objects.get(pk=made.json()["id"])
        assert sum(topic.documents for topic in again.plan.kept) == 2 * 216 + done
        address = f"/api/v1/studies/{again.pk}/rechecked/"
    assert sum(topic.documents for topic in Study.objects.get(pk=study.pk).plan.kept) == 2 * 216


def test_a_list_to_recheck_under_any_name_stays_when_the_next_round_is_added(researcher):
    marked = [it for it in office_mail(*TOPICS)[1] if it.assessor != "senior" or it.doc_id[-1] != "0"]
    drafts.set_up(study := draft(researcher, judgments=marked), QUICK)
    for doc_id in ("made-up-10", "made-up-20"):
        listed = csv_file("done.csv", [*HEADER, "doubt"], [("audit", doc_id, "senior", 1, 0.5)])
        mending.change_files(study, "judgments", [listed], add=True)
    assert sum(topic.documents for topic in study.plan.kept) == 2 * 216 + 2


def test_unjudged_documents_are_not_held_in_memory(researcher, monkeypatch):
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    draft(researcher)
    jobs.drain()
    lines = (f"x{number}\t{'words ' * 100_000}\n" for number in range(160))
    large = SimpleUploadedFile("more.tsv", "".join(lines).encode())
    study = drafts.create(researcher, [files()["documents"], large], [files()["judgments"]])
    tracemalloc.start()
    jobs.drain()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    study.refresh_from_db()
    assert study.dataset.contents.documents == 400
    assert peak < 32 * 10**6  # A third of the text.


def test_a_default_name_is_not_a_files_and_an_old_one_is_hidden_until_it_is_changed(researcher):
    study = drafts.create(
        researcher, [files()["documents"]], [csv_file("JBW.csv", HEADER, office_mail("audit")[1])]
    )
    assert "JBW" not in study.name
    Study.objects.update(name="Study of JBW")
    migration = import_module("classifier_study.migrations.0002_vectors_prices_private_name")
    migration.mark_names_made_from_files(apps, None)
    again = drafts.duplicate(study)
    assert (again.name, again.public_name) == ("Study of JBW, again", "Assessor study")
    drafts.rename(again, "Lungs")
    assert again.public_name == "Lungs"


def test_a_crowd_too_large_to_list_is_merged_on_the_page(signed_in, researcher):
    crowd = [
        it._replace(assessor=f"w{n}")
        for n, it in enumerate(office_mail(*TOPICS)[1])
        if it.assessor == "junior"
    ]
    study = draft(
        researcher, judgments=crowd + [it for it in office_mail(*TOPICS)[1] if it.assessor == "senior"]
    )
    address = reverse("classifier_study:setup", args=[study.pk])
    data = {field.name: field.value() for field in signed_in.get(address).context["form"] if field.value()}
    page = signed_in.post(address, data | {"authority": "Senior", "merge-pattern-0": "*", "seed": 0})
    assert [(topic.documents, topic.stand_ins) for topic in page.context["plan"].kept] == [
        (240, ["crowd"])
    ] * 2
