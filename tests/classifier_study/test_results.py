"""A finished study's pages, downloads and endpoints."""

import csv
import html
import io
import json
from dataclasses import replace

import pytest
from django.test import Client
from django.urls import reverse

from classifier_study.method.experiments import topic_run
from classifier_study.method.report.catalogue import FIGURE_FORMATS, figures_of
from classifier_study.method.report.documents import LONGEST_TEXT
from classifier_study.method.study import run_study
from classifier_study.models import Study
from classifier_study.services import drafts, outcomes, runs
from evalsite.core.writing.tables import write_table
from evalsite.workspace import jobs, sharing
from tests.classifier_study.made_up import QUICK, office_mail
from tests.classifier_study.method.experiments.test_rechecking import partly_checked
from tests.classifier_study.studies import TOPICS, csv_file, draft, finished, started

pytestmark = pytest.mark.django_db

PRICES = {
    "label_prices": {"senior": 5, "junior": 1, "contractor": 2},
    "review_price": 1,
    "collection_size": 900,
}
FORM = {"price-0": 5, "price-1": 2, "price-2": 1, "review_price": 1, "collection_size": 900}


def url(name, *arguments):
    return reverse(f"classifier_study:{name}", args=arguments)


def rows(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def test_the_page_the_api_and_python_give_the_same_list_to_recheck(signed_in, api, researcher):
    documents, judgments = partly_checked(*TOPICS)
    study, expected = finished(researcher, judgments=judgments), run_study(documents, judgments, QUICK)
    assert study.report == expected.report
    download = signed_in.get(url("table", study.pk, "recheck", "csv")).getvalue()
    assert download == b"".join(write_table(expected.table("recheck"), "csv"))
    hiring = [row for row in expected.table("recheck").rows if row[0] == "hiring"]
    page = signed_in.get(url("recheck", study.pk), {"topic": "hiring"})
    assert [each.doc_id for each in page.context["page"]] == [row[2] for row in hiring[:20]]
    assert "288 labels to recheck" in page.text
    listed = api.get(f"/api/v1/studies/{study.pk}/recheck/", {"topic": "hiring"}).json()
    assert listed["count"] == 288
    assert tuple(listed["results"][0][key] for key in expected.table("recheck").columns) == hiring[0]


def test_a_list_that_could_not_be_made_is_noted_and_the_report_stands(signed_in, researcher, monkeypatch):
    monkeypatch.setattr("classifier_study.method.experiments.recheck_list.find_doubts", lambda *_: 1 / 0)
    study = finished(researcher)
    assert "The list to recheck could not be made" in signed_in.get(url("detail", study.pk)).text
    assert "made no list to recheck" in signed_in.get(url("recheck", study.pk)).text


def test_a_huge_document_makes_no_huge_page_or_cell(signed_in, api, researcher):
    documents, judgments = partly_checked(*TOPICS)
    padded = {doc_id: text + " ." * LONGEST_TEXT for doc_id, text in documents.items()}
    study = draft(researcher, documents=padded, judgments=judgments)
    jobs.drain(study)
    study.refresh_from_db()
    drafts.set_up(study, QUICK)
    runs.start(study)
    jobs.drain(study)
    for path in (url("topic", study.pk, 1), url("recheck", study.pk)):
        assert len(signed_in.get(path).content) < 20 * (LONGEST_TEXT + 3000)
    texts = [
        each["text"] for each in api.get(f"/api/v1/studies/{study.pk}/topics/1/disputes/").json()["results"]
    ]
    texts += [each["text"] for each in rows(signed_in.get(url("table", study.pk, "disputes", "csv")))]
    assert {(len(text), text[-1]) for text in texts} == {(LONGEST_TEXT + 1, "…")}


def test_the_table_of_disputes_has_each_disagreement_with_the_authority(signed_in, researcher):
    given = {each[:3]: each.label for each in office_mail(*TOPICS)[1]}
    found = rows(signed_in.get(url("table", finished(researcher).pk, "disputes", "csv")))
    assert sorted(
        (it["topic"], it["doc_id"], it["stand_in"], it["stand_in_label"]) for it in found
    ) == sorted((*key, label) for key, label in given.items() if label != given[(*key[:2], "senior")])


def test_prices_are_kept_for_everyone_but_only_by_a_manager(signed_in, api, researcher, django_user_model):
    study, colleague = finished(researcher), Client()
    colleague.force_login(
        django_user_model.objects.create_user("other"), "django.contrib.auth.backends.ModelBackend"
    )
    sharing.share(study, "other")
    assert "from 0 to" in signed_in.post(url("cost", study.pk), FORM | {"price-0": 1e12}).text
    assert api.get(f"/api/v1/studies/{study.pk}/prices/").json()["prices"] is None
    signed_in.post(url("cost", study.pk), FORM)
    tried = colleague.get(url("cost", study.pk), FORM | {"price-0": 50})
    assert tried.context["costs"][0].authority_labelling == 240 * 50
    assert colleague.post(url("cost", study.pk), FORM | {"price-0": 50}).status_code == 404
    assert colleague.get(url("cost", study.pk)).context["costs"][0].authority_labelling == 240 * 5
    assert api.get(f"/api/v1/studies/{study.pk}/prices/").json()["prices"] == PRICES
    api.put(
        f"/api/v1/studies/{study.pk}/prices/", PRICES | {"review_price": 0}, content_type="application/json"
    )
    costs = rows(signed_in.get(url("table", study.pk, "costs", "csv")))
    assert [float(each["total"]) for each in costs if each["stand_in"] == "junior"] == [
        240,
        264,
        300,
        360,
        480,
    ]


def test_the_public_link_shows_no_text_from_any_file(researcher, monkeypatch):
    documents, judgments = office_mail("audit", "hiring", "pricing")
    labels = {"1": "zqyes, says zqsomeone", "0": "zqno"}
    marked = [(f"zq{t}", f"zq{d}", f"zq{a}", labels[label]) for t, d, a, label in judgments]
    marked += [("zqlone", "zqtextless", "zqsenior", "zqno"), (*marked[0][:2], "zqidle", "zqskip")]
    study = drafts.create(
        researcher,
        [
            csv_file(
                "zqtexts.csv", ["doc_id", "text"], [(f"zq{d}", f"zq {text}") for d, text in documents.items()]
            )
        ],
        [csv_file("zqlabels.csv", ["topic", "doc_id", "assessor", "label"], marked)],
    )
    choices = {
        "relevant_labels": (labels["1"],),
        "unjudged_labels": ("zqskip",),
        "merge": {"zqteam": "zqcon*"},
    }
    drafts.set_up(study, replace(QUICK, authority="zqsenior", **choices))
    runs.start(study)
    sharing.publish(study, public=True)
    pages = [Client().get(study.public_path).text]
    select = topic_run.select_topic
    monkeypatch.setattr(
        topic_run, "select_topic", lambda *it: {}[it[2]] if it[2] == "zqhiring" else select(*it)
    )
    jobs.drain(study)
    study = Study.objects.get(pk=study.pk)
    pages.append(Client().get(study.public_path).text)
    assert "1 topic that failed" in pages[-1]
    assert b"zqaudit" in outcomes.figure(study, "random-errors", "svg")
    figures = [url("public-figure", study.public_token, key, "svg") for key in figures_of(study.report)]
    pages += [Client().get(path).getvalue().decode() for path in figures]
    assert not [page for page in pages if "zq" in page.replace(study.public_token, "")]
    for format in FIGURE_FORMATS:
        drawn = Client().get(url("public-figure", study.public_token, "random-errors", format)).getvalue()
        assert drawn == outcomes.outcome(study).nameless().figure("random-errors", format)


def test_a_study_that_began_before_there_was_rechecking_finishes_without_it(
    signed_in, researcher, monkeypatch
):
    study = started(researcher)
    run_report = runs.run_report

    def as_before(job):
        run = study.runs.first()
        for record in (run.stored_result, *run.stored_result["pairs"]):
            del record["rechecked"]
        run.save()
        run_report(job)

    monkeypatch.setitem(jobs.running._handlers, runs.REPORT_TASK, as_before)
    jobs.drain(study)
    assert "began before there was rechecking" in signed_in.get(url("detail", study.pk)).text
    assert signed_in.post(url("cost", study.pk), FORM, follow=True).context["costs"][0].rechecks == []
    assert signed_in.get(url("archive", study.pk)).getvalue()


def test_a_report_with_none_of_the_newer_fields_opens_and_its_public_figure_names_no_topic(
    signed_in, researcher
):
    study = finished(researcher)
    newer = {"recheck", "rechecked", "variant", "advice", "least_p"}

    def older(record):
        return json.loads(
            json.dumps(record), object_hook=lambda it: {key: it[key] for key in it.keys() - newer}
        )

    study.stored_report = older(study.stored_report | {"experiments": study.stored_report["experiments"][:6]})
    study.save()
    study.figures.filter(key__in=["recheck", outcomes.NAMELESS]).delete()
    study.doubts_file.unlink()
    sharing.publish(study, public=True)
    assert study.answer in html.unescape(signed_in.get(url("detail", study.pk)).text)
    assert "Run it again" in signed_in.get(url("recheck", study.pk)).text
    figure = Client().get(url("public-figure", study.public_token, "random-errors", "svg")).getvalue()
    assert (b"Max F1" in figure, b"audit" in figure) == (True, False)


def test_the_passages_for_a_paper_download_as_utf_8(signed_in, api, researcher):
    study = finished(researcher)
    response = signed_in.get(url("passage", study.pk, "methods", "txt"))
    assert response["Content-Type"] == "text/plain; charset=utf-8"
    assert study.report.certainty in response.getvalue().decode()
    assert api.get(f"/api/v1/studies/{study.pk}/paper/table.tex").getvalue().startswith(rb"\begin{table}")
    assert signed_in.get(url("passage", study.pk, "table", "txt")).status_code == 404
