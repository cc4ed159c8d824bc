import subprocess
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from classifier_study import overview
from classifier_study.demo import create_demo
from classifier_study.method import study as method
from classifier_study.method.design.plan_records import Remark
from classifier_study.method.experiments import topic_run
from classifier_study.method.report.catalogue import figures_of
from classifier_study.models import Dataset, Study
from classifier_study.services import drafts, mending, outcomes, runs
from classifier_study.services.status import status
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Upload
from tests.classifier_study.made_up import QUICK, office_mail
from tests.classifier_study.studies import TOPICS, csv_file, draft, files, finished, started

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def stored_files(settings, tmp_path):
    settings.FILES_DIR = tmp_path
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file()]


def around_topics(monkeypatch, before):
    run_topic = topic_run.run_topic

    def run(collection, features, settings, name, **options):
        before(name)
        return run_topic(collection, features, settings, name, **options)

    monkeypatch.setattr(topic_run, "run_topic", run)


def test_the_jobs_give_the_plain_functions_result_and_build_features_once(researcher, monkeypatch):
    expected, builds, build = method.run_study(*office_mail(*TOPICS), QUICK), [], method.build_features
    monkeypatch.setattr(method, "build_features", lambda *given: builds.append(1) or build(*given))
    study = finished(researcher)
    found = outcomes.outcome(study)
    assert (found.report, found.results, len(builds)) == (expected.report, expected.results, 1)
    assert list(found.table("margins").rows) == list(expected.table("margins").rows)
    assert [path.name for path in study.folder.iterdir()] == ["recheck.npz"]
    assert overview.overviews([study.pk])[study.pk].headline == expected.report.answer


def test_progress_counts_topics_and_estimates_the_time_left(researcher, monkeypatch):
    seen = []
    around_topics(monkeypatch, lambda name: seen.append(status(Study.objects.get())))
    finished(researcher)
    assert seen[0].in_words == "0 of 2 topics done"
    assert (seen[1].share, seen[1].in_words[:26]) == (0.5, "1 of 2 topics done, about ")


def test_one_failing_topic_is_reported_and_the_rest_stand(researcher, monkeypatch):
    around_topics(monkeypatch, lambda name: 1 / (name != "audit"))
    report = finished(researcher).report
    assert (report.topics, report.failed) == (1, [Remark("audit", "ZeroDivisionError: division by zero")])


def test_a_study_whose_topics_all_fail_says_so_and_can_start_again(researcher, monkeypatch):
    around_topics(monkeypatch, lambda name: 1 / 0)
    study = finished(researcher)
    assert status(study).state == "failed"
    assert "ZeroDivisionError" in status(study).problem
    monkeypatch.undo()
    runs.start(study)
    jobs.drain()
    assert Study.objects.get().report.topics == 2


def test_a_cancelled_study_keeps_nothing_of_the_run_and_starts_again_with_other_settings(
    researcher, monkeypatch
):
    around_topics(monkeypatch, lambda name: name == "hiring" and runs.cancel(Study.objects.get()))
    study = finished(researcher)
    assert (status(study).state, study.runs.count(), list(study.folder.glob("*"))) == ("cancelled", 0, [])
    monkeypatch.undo()
    drafts.set_up(study, replace(QUICK, authority="junior"))
    runs.start(study)
    jobs.drain()
    assert Study.objects.get().report.settings.authority == "junior"


def test_a_study_deleted_while_its_features_are_built_leaves_no_file(researcher, monkeypatch, stored_files):
    study, build = started(researcher), method.build_features
    monkeypatch.setattr(method, "build_features", lambda *given: (build(*given), drafts.delete(study))[0])
    jobs.drain()
    assert not stored_files()


def test_a_running_or_finished_study_cannot_be_changed_or_started_twice(researcher):
    study = started(researcher)
    for state in ("is running", "has finished"):
        for change in (runs.start, lambda study: drafts.set_up(study, QUICK)):
            with pytest.raises(InputError, match=state):
                change(study)
        jobs.drain()
    with pytest.raises(InputError, match="not running"):
        runs.cancel(study)


def test_files_are_shared_with_a_second_run_and_go_with_the_last(researcher, stored_files):
    first = draft(researcher)
    second = drafts.duplicate(first)
    drafts.delete(first)
    assert len(drafts.set_up(second, QUICK).kept) == 2
    drafts.delete(second)
    assert (stored_files(), Upload.objects.count(), Dataset.objects.count()) == ([], 0, 0)


@pytest.mark.parametrize(
    ("role", "content", "message"),
    [
        ("documents", b"", "bad.csv"),
        ("judgments", bytes(range(256)), "bad.csv"),
        ("documents", b"doc_id,text\nother,Some words\n", "No judged document has a text"),
        ("judgments", b"topic,doc_id,assessor,label\nt,made-up-1,ann,1\n", "All the judgments are by ann"),
    ],
    ids=["empty", "binary", "other ids", "one assessor"],
)
def test_bad_files_are_refused_and_leave_nothing(researcher, stored_files, role, content, message):
    documents, judgments = (files() | {role: SimpleUploadedFile("bad.csv", content)}).values()
    with pytest.raises(InputError, match=message):
        drafts.create(researcher, [documents], [judgments])
    assert (stored_files(), Upload.objects.count(), Study.objects.count()) == ([], 0, 0)


def test_the_wrong_id_column_is_corrected_without_a_new_upload(researcher):
    rows = [(number, *each) for number, each in enumerate(office_mail()[0].items())]
    documents = csv_file("mail.csv", ["id", "reference", "text"], rows)
    study = drafts.create(researcher, [documents], [files()["judgments"]])
    with pytest.raises(InputError, match="No judged document has a text"):
        drafts.set_up(study, QUICK)
    mending.correct(study, "documents", ReadOptions(columns={"doc_id": "reference", "text": "text"}))
    assert len(drafts.set_up(study, QUICK).kept) == 2


def test_one_file_can_hold_both_texts_and_labels(researcher):
    documents, judgments = office_mail("audit")
    rows = [(*each, documents[each.doc_id]) for each in judgments]
    study = drafts.create(
        researcher, [], [csv_file("both.csv", ["topic", "doc_id", "assessor", "label", "text"], rows)]
    )
    assert (study.dataset.contents.documents, study.dataset.contents.judgments) == (240, 720)


def test_large_files_are_left_to_the_worker(researcher, monkeypatch):
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    study = draft(researcher)
    assert (status(study).state, status(study).waiting) == ("reading", True)
    with pytest.raises(InputError, match="still being read"):
        drafts.set_up(study, QUICK)
    jobs.drain()
    assert status(study).state == "draft"


def test_disputes_are_exactly_the_documents_on_which_a_stand_in_differs(researcher):
    documents, judgments = office_mail("audit")
    given = {(each.doc_id, each.assessor): each.label for each in judgments}
    study = finished(researcher)
    disputes = outcomes.disputes(study, study.runs.get(number=1))[:]
    assert {each.doc_id for each in disputes} == {
        doc_id for (doc_id, _), label in given.items() if label != given[doc_id, "senior"]
    }
    for each in disputes:
        assert each.text == documents[each.doc_id]
        assert [it.label for it in each.opinions] == [given[each.doc_id, it.assessor] for it in each.opinions]
    doubts = [own.margin if own.relevant else -own.margin for own in (each.opinions[0] for each in disputes)]
    assert doubts == sorted(doubts)


def test_the_demo_is_marked_as_made_up_and_supports_every_experiment(researcher):
    create_demo(researcher)
    jobs.drain()
    study = Study.objects.get()
    assert study.name.endswith("(made up)")
    assert (study.report.topics, len(figures_of(study.report)), study.report.notes) == (6, 8, [])


def test_a_deleted_study_is_no_longer_in_the_database_files(researcher):
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite's journal is ours to empty.")
    study = draft(researcher, judgments=[it._replace(topic="Zanzibar") for it in office_mail("audit")[1]])
    database = connection.settings_dict["NAME"]
    # In another process, since closing a file here would drop SQLite's locks on it.
    search = ["grep", "-q", "Zanzibar", database, f"{database}-wal"]
    assert subprocess.call(search) == 0
    drafts.delete(study)
    assert subprocess.call(search) == 1
