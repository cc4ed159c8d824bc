import io
import zipfile
from dataclasses import replace

import pytest
from django.test import Client
from django.urls import reverse

from classifier_study.models import Study
from classifier_study.services import drafts, runs
from evalsite.workspace import sharing
from tests.classifier_study.made_up import QUICK, office_mail
from tests.classifier_study.studies import TOPICS, csv_file, draft, finished, started

pytestmark = pytest.mark.django_db


def url(name, *arguments):
    return reverse(f"classifier_study:{name}", args=arguments)


def choices(client, study, **changes):
    """The set-up form as a browser would post it."""
    form = client.get(url("setup", study.pk)).context["form"]
    return {field.name: field.value() for field in form if field.value() is not None} | changes


def test_labels_with_no_zero_must_be_explained_before_anything_runs(signed_in, researcher):
    coded = [each._replace(label={"1": "1", "0": "2"}[each.label]) for each in office_mail(*TOPICS)[1]]
    study = draft(researcher, judgments=coded)
    data = choices(signed_in, study, authority=2, run="")
    assert "Say what this label means" in signed_in.post(url("setup", study.pk), data).text
    signed_in.post(url("setup", study.pk), data | {"label-0": "relevant", "label-1": "irrelevant"})
    study.refresh_from_db()
    assert (study.state, study.plan.labels) == ("running", {"1": "relevant", "2": "irrelevant"})


def test_a_wide_table_with_blanks_is_read_once_its_question_is_answered(signed_in):
    documents, judgments = office_mail("audit")
    marks = {(each.doc_id, each.assessor): "x" * int(each.label) for each in judgments}
    rows = [
        (doc_id, text, marks[doc_id, "senior"], marks[doc_id, "junior"]) for doc_id, text in documents.items()
    ]
    wide = csv_file("screening.csv", ["doc_id", "text", "senior", "junior"], rows)
    page = signed_in.post(url("new"), {"judgments": wide}, follow=True)
    study, form = Study.objects.get(), page.context["corrections"]["judgments"]
    assert page.context["form"] is None
    answers = {field.html_name: field.value() or "" for field in form} | {
        form.add_prefix("answer-blank"): "no"
    }
    signed_in.post(url("setup", study.pk), answers | {"correct": form.upload.pk})
    page = signed_in.post(url("setup", study.pk), choices(signed_in, study, authority=1))
    (topic,) = page.context["plan"].kept
    assert (topic.documents, topic.relevant) == (240, sum(row[2] == "x" for row in rows))


def test_a_set_up_that_keeps_no_topic_says_why_and_keeps_what_was_typed(signed_in, researcher):
    study = draft(researcher)
    page = signed_in.post(
        url("setup", study.pk), choices(signed_in, study, authority=2, min_relevant=200, run="")
    )
    assert "No topic qualifies. Topic audit: Fewer than 200 relevant" in page.text
    assert 'value="200"' in page.text
    assert Study.objects.get().state == "draft"


def test_a_running_study_says_when_no_worker_will_pick_it_up(signed_in, researcher):
    page = signed_in.get(started(researcher).get_absolute_url()).text
    assert "0 of 2 topics done, waiting for a worker" in page
    assert "No worker is running" in page


def test_the_zip_holds_what_downloads_singly(signed_in, researcher):
    study = finished(researcher)
    archive = zipfile.ZipFile(io.BytesIO(signed_in.get(url("archive", study.pk)).getvalue()))
    singly = {
        "summary.json": url("summary", study.pk),
        "margins.csv": url("table", study.pk, "margins", "csv"),
        "figure-1-ranking.svg": url("figure", study.pk, "ranking", "svg"),
        "figure-6-effort.pdf": url("figure", study.pk, "effort", "pdf"),
    }
    for name, path in singly.items():
        assert archive.read(name) == signed_in.get(path).getvalue()
    for path in (url("table", study.pk, "topics", "exe"), url("figure", study.pk, "other", "svg")):
        assert signed_in.get(path).status_code == 404


def test_the_public_link_names_no_assessor_document_or_file_and_can_be_revoked(researcher):
    judgments = office_mail(*TOPICS)[1] + office_mail("safety")[1][:250]
    judgments.append(("audit", "secret-memo", "senior", "1"))
    study = finished(researcher, replace(QUICK, leave_out=("contractor",)), judgments=judgments)
    sharing.publish(study, public=True)
    paths = [study.public_path, url("public-figure", study.public_token, "ranking", "svg")]
    page, figure = (Client().get(path).getvalue().decode() for path in paths)
    assert "Topics left out: 1" in page
    assert "for want of a text: 1 judged document" in page
    for private in (
        "secret-memo",
        "senior",
        "junior",
        "contractor",
        "judgments.csv",
        f"/studies/{study.pk}/",
    ):
        assert private not in page + figure
    sharing.publish(study, public=False)
    assert [Client().get(path).status_code for path in paths] == [404, 404]


def test_a_colleague_reads_but_changes_nothing_and_a_stranger_sees_nothing(researcher, django_user_model):
    study, other = finished(researcher), django_user_model.objects.create_user("other")
    client = Client()
    client.force_login(other, "django.contrib.auth.backends.ModelBackend")
    reading = [url(name, study.pk) for name in ("detail", "topics", "cost", "summary")] + [
        url("topic", study.pk, 1)
    ]
    assert {client.get(path).status_code for path in reading} == {404}
    sharing.share(study, "other")
    assert {client.get(path).status_code for path in reading} == {200}
    changing = [url(name, study.pk) for name in ("setup", "manage", "cancel", "again", "delete")]
    assert {client.post(path).status_code for path in changing} == {404}


def test_users_text_stays_text(signed_in, researcher):
    documents, judgments = office_mail("audit")
    marked = [each._replace(topic="=<i>$x^$", assessor=f"<i>{each.assessor}") for each in judgments]
    texts = {doc_id: f"<i>{text}" for doc_id, text in documents.items()}
    study = finished(researcher, replace(QUICK, authority="<i>senior"), documents=texts, judgments=marked)
    for path in [*(url(name, study.pk) for name in ("detail", "topics", "cost")), url("topic", study.pk, 1)]:
        page = signed_in.get(path).text
        assert "&lt;i&gt;" in page
        assert "<i>" not in page
    assert b"'=<i>$x^$" in signed_in.get(url("table", study.pk, "topics", "csv")).getvalue()


def test_the_dashboards_queries_do_not_grow_with_the_studies(
    signed_in, researcher, django_assert_num_queries
):
    started(researcher)
    with django_assert_num_queries(100, exact=False) as first:
        signed_in.get("/")
    expected = len(first)
    started(researcher)
    draft(researcher)
    with django_assert_num_queries(expected):
        assert signed_in.get("/").text.count("0 of 2 topics done") == 2


def read_again(client, study):
    form = client.get(url("setup", study.pk)).context["corrections"]["judgments"]
    data = {field.html_name: field.value() or "" for field in form} | {"correct": form.upload.pk}
    return client.post(url("setup", study.pk), data, follow=True)


def test_a_set_up_that_was_never_valid_outlasts_a_new_reading(signed_in, researcher):
    relevant = [each for each in office_mail(*TOPICS)[1] if each.label == "1"]
    study = draft(researcher, judgments=relevant)
    chosen = {"authority": 2, "seed": 7, "leave_out": [0], "label-0": "relevant", "merge-name-0": "team"}
    page = signed_in.post(url("setup", study.pk), choices(signed_in, study, **chosen))
    assert page.context["form"].errors
    read_again(signed_in, study)
    assert choices(signed_in, study).items() >= (chosen | {"seed": "7"}).items()

    # An assessor and a label that sort first move the others' places.
    more = csv_file("more.csv", ["topic", "doc_id", "assessor", "label"], [("audit", "made-up-1", "ann", -2)])
    signed_in.post(url("files", study.pk, "judgments"), {"judgments-chosen": more, "add": ""})
    moved = choices(signed_in, study, unjudged="irrelevant", **{"label-0": "irrelevant"})
    assert signed_in.post(url("setup", study.pk), moved).context["plan"]
    study.refresh_from_db()
    settings = study.settings
    assert (settings.authority, settings.leave_out, settings.seed) == ("senior", ("contractor",), 7)
    assert (settings.relevant_labels, study.stored_choices) == (("1",), None)


def test_a_change_that_is_not_valid_is_kept_and_hides_the_plan_before_it(signed_in, researcher):
    study = draft(researcher)
    signed_in.post(url("setup", study.pk), choices(signed_in, study, authority=2))
    signed_in.post(url("setup", study.pk), choices(signed_in, study, authority=1, folds=1))
    page = read_again(signed_in, study)
    assert (page.context["form"]["authority"].value(), page.context["plan"]) == (1, None)
    assert "Finish the set-up" in page.text


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"folds": 1}, "Folds must be a whole number from 2 to 20, not 1."),
        ({"seed": "many"}, "Seed: Enter a whole number."),
        ({"design": "a\0b"}, "Compare: Select a valid choice. ab is not"),
    ],
)
def test_the_api_starts_no_plan_that_the_page_has_since_made_invalid(
    signed_in, api, researcher, change, problem
):
    study = draft(researcher)
    signed_in.post(url("setup", study.pk), choices(signed_in, study, authority=2))
    signed_in.post(url("setup", study.pk), choices(signed_in, study, **change))
    for each in (drafts.duplicate(study), study):
        refusal = api.post(f"/api/v1/studies/{each.pk}/start/")
        assert (refusal.status_code, problem in refusal.text) == (400, True)
    assert set(Study.objects.values_list("state", flat=True)) == {"draft"}
    api.put(f"/api/v1/studies/{study.pk}/setup/settings/", {"authority": "junior"})
    assert api.post(f"/api/v1/studies/{study.pk}/start/").json()["status"]["state"] == "running"


def test_a_check_that_is_overtaken_by_the_start_leaves_the_set_up_as_it_runs(
    signed_in, researcher, monkeypatch
):
    study = draft(researcher)
    signed_in.post(url("setup", study.pk), data := choices(signed_in, study, authority=2))
    monkeypatch.setattr(drafts, "require_read", lambda _: runs.start(study))
    assert "The study is running" in signed_in.post(url("setup", study.pk), data).text
    runs.cancel(study)
    runs.start(study)
    assert (study.state, study.stored_choices) == ("running", None)


def test_a_merged_authority_stays_the_group_that_was_chosen(signed_in, researcher):
    study = draft(researcher)
    groups = {"first": ("junior",), "second": ("senior",)}
    drafts.set_up(study, replace(QUICK, authority="first", merge=groups))
    without_first = choices(signed_in, study, **{"merge-members-0": []})
    assert "Choose whom to merge" in signed_in.post(url("setup", study.pk), without_first).text
    # The page posts at every change and is not drawn again, so the second group keeps its place.
    for _ in range(2):
        page = signed_in.post(url("setup", study.pk), without_first | {"authority": 4})
        assert page.context["plan"].settings.authority == "second"


def with_three_labels(researcher, third):
    judgments = [it._replace(label=third) if it.doc_id[-1] in "12" else it for it in office_mail("audit")[1]]
    return draft(researcher, judgments=judgments)


def test_minus_one_is_a_class_by_default_as_on_the_command_line(signed_in, researcher):
    study = with_three_labels(researcher, "-1")

    def plan(**changes):
        return signed_in.post(url("setup", study.pk), choices(signed_in, study, **changes)).context["plan"]

    assert plan(authority=2).labels["-1"] == "unjudged"
    for changes in ({"classes_as_topics": True}, {}):
        assert {topic.name for topic in plan(**changes).topics} == {"-1", "0", "1"}
    for changes in ({"label-0": "unjudged"}, {}):
        assert {topic.name for topic in plan(**changes).topics} == {"0", "1"}


def test_a_class_that_usually_means_not_judged_stays_a_class_after_a_reload(signed_in, researcher):
    study = with_three_labels(researcher, "skip")
    for changes in ({"authority": 2, "classes_as_topics": True, "label-2": "relevant"}, {}):
        page = signed_in.post(url("setup", study.pk), choices(signed_in, study, **changes))
        assert [topic.name for topic in page.context["plan"].topics] == ["0", "1", "skip"]


def test_a_merged_assessor_who_is_left_out_stays_so_until_unticked(signed_in, researcher):
    drafts.set_up(
        study := draft(researcher), replace(QUICK, merge={"pool": ("junior",)}, leave_out=("pool",))
    )
    as_shown = choices(signed_in, study)
    for change, left_out in [({}, ("pool",)), ({"merge-name-0": "team"}, ("team",)), ({"leave_out": []}, ())]:
        page = signed_in.post(url("setup", study.pk), as_shown | change)
        assert page.context["plan"].settings.leave_out == left_out
