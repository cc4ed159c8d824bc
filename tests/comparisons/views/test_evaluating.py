import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from comparisons.models import Assignment, Click, Comparison, Evaluator
from comparisons.services import closing, context, evaluators, running
from comparisons.texts import FOLDER, languages, texts
from tests.comparisons.voting import distinct_lists, draft, opened, started, vote

pytestmark = pytest.mark.django_db


@pytest.fixture
def comparison():
    comparison = opened()
    running.set_open_link(comparison, enabled=True)
    return comparison


def test_opening_a_link_changes_nothing(client, comparison):
    (invited,) = evaluators.invite(comparison, 1)
    for path in invited.path, comparison.open_path + "?PROLIFIC_PID=1":
        assert "Start" in client.get(path).text
    assert list(Evaluator.objects.values_list("started_at", flat=True)) == [None]


def test_a_visitor_comes_back_through_the_open_link_even_when_it_is_full(client, comparison):
    running.configure(comparison, open_cap=1)
    own = client.post(comparison.open_path).url
    assert client.get(comparison.open_path).url == own
    client.cookies.clear()
    assert client.post(comparison.open_path).context["state"]["stopped"] == "full"


def test_participants_who_share_a_browser_are_different_evaluators(client, comparison):
    first, second, again = (
        client.post(f"{comparison.open_path}?workerId={pid}").url for pid in ("1", "2", "1")
    )
    assert first == again != second


def test_an_unfilled_placeholder_is_no_participant_id(client, comparison):
    for _ in range(2):
        client.cookies.clear()
        client.post(comparison.open_path + "?PROLIFIC_PID={{%25PROLIFIC_PID%25}}")
    assert list(Evaluator.objects.values_list("participant_id", flat=True)) == ["", ""]


def test_nobody_starts_without_agreeing_to_the_consent_text(client, comparison):
    running.configure(comparison, consent="Terms", questions="Language")
    wording = client.get(comparison.open_path).context["form"].wording
    response = client.post(comparison.open_path, {"question0": "Welsh", "wording": wording})
    assert "please tick the box" in response.text
    assert 'value="Welsh"' in response.text
    assert not Evaluator.objects.exists()


def test_revoked_links_stop_working(client, comparison):
    evaluator, open_path = started(comparison), comparison.open_path
    evaluators.set_revoked(evaluator, revoked=True)
    running.set_open_link(comparison, enabled=False)
    paths = [open_path, *(evaluator.path + rest for rest in ("", "pages/0", "ending"))]
    assert {client.get(path).status_code for path in paths} == {404}


def test_an_evaluator_sees_no_one_elses_clicks(client, comparison):
    vote(started(comparison), "apple", {"plum": 1}, comment="private")
    assert [page["events"] for page in client.get(started(comparison).path + "pages/0").json()["pages"]] == [
        []
    ] * 3


def test_the_completion_code_waits_for_the_last_page_and_outlasts_the_close(client, comparison):
    running.configure(comparison, completion_code="C0DE")
    evaluator = started(comparison)
    for title in "apple", "leek", "oak":
        assert "C0DE" not in client.get(evaluator.path).text + client.get(evaluator.path + "ending").text
        vote(evaluator, title)
    closing.set_state(comparison, Comparison.State.CLOSED)
    assert client.get(evaluator.path + "ending").json()["code"] == "C0DE"


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"\xff",
        b"[" * 100_000,
        b'[{"type":"click","page":0,"id":"a","slot":0,"value":5,"at":1}]',
        b'[{"type":"click","page":0,"id":"a","slot":99,"value":1,"at":1}]',
        b'[{"type":"comment","page":0,"text":"\\ud800","at":1}]',
        b'[{"type":"comment","page":0,"text":"\xff","at":1}]',
    ],
    ids=range(8),
)
def test_a_malformed_save_is_refused(client, comparison, body):
    assert client.post(started(comparison).path + "save", body, "application/json").status_code == 400
    assert not Click.objects.exists()


def test_trying_a_draft_records_nothing(signed_in, researcher):
    response = signed_in.post(f"/comparisons/{draft(owner=researcher).pk}/try/")
    assert {page["headword"] for page in response.context["state"]["pages"]} == {"apple", "leek", "oak"}
    assert not Evaluator.objects.exists()
    assert not Assignment.objects.exists()


@pytest.mark.parametrize("language", [tag for tag, _ in languages()])
def test_a_translation_has_every_text_and_its_placeholders(language):
    own = (FOLDER / f"{language}.toml").read_text(encoding="utf-8")
    for key, english in texts("en").items():
        assert f"{key} = " in own or key == "direction"
        assert set(re.findall(r"{\w+}", texts(language)[key])) == set(re.findall(r"{\w+}", english))


def test_pressing_start_twice_for_the_last_place_keeps_it(client, comparison):
    running.configure(comparison, open_cap=1)
    form = {"visit": client.get(comparison.open_path).context["visit"]}
    own = client.post(comparison.open_path, form).url
    client.cookies.clear()  # The browser gave up the first answer for the second.
    assert client.post(comparison.open_path, form).get("Location") == own


PROLIFIC = "5f3a9c0e1b2d4f6a8c0e1b2d"


@pytest.mark.parametrize(
    ("first", "second", "resumes"),
    [
        (f"pid=77&PROLIFIC_PID={PROLIFIC}", f"PROLIFIC_PID={PROLIFIC}", True),
        (f"pid=77&PROLIFIC_PID={PROLIFIC}", f"pid=77&PROLIFIC_PID={PROLIFIC[::-1]}", False),
        (f"PROLIFIC_PID={PROLIFIC}", f"pid={PROLIFIC}", False),
        (f"pid={PROLIFIC}", f"PROLIFIC_PID={PROLIFIC}", False),
        ("pid=1", "pid=1", False),
        ("PROLIFIC_PID=1", "PROLIFIC_PID=1", False),
    ],
)
def test_only_a_platforms_own_id_resumes_on_another_device(client, comparison, first, second, resumes):
    own = client.post(f"{comparison.open_path}?{first}").url
    client.cookies.clear()
    assert (client.get(f"{comparison.open_path}?{second}").get("Location") == own) == resumes
    assert (client.post(f"{comparison.open_path}?{second}").url == own) == resumes
    assert all(Evaluator.objects.values_list("participant_id", flat=True))


@pytest.mark.parametrize("query", ["", f"?PROLIFIC_PID={PROLIFIC}"])
def test_revoking_the_open_link_stops_only_newcomers(client, comparison, query):
    path = comparison.open_path
    own = client.post(path + query).url
    for enabled in False, True:
        running.set_open_link(comparison, enabled=enabled)
        if query:
            client.cookies.clear()
        assert client.get(path + query).url == own
    client.cookies.clear()
    assert client.post(path).status_code == 404


@pytest.mark.parametrize(
    "edit", [{"consent": "Other terms"}, {"questions": "Age\nLanguage"}, {"consent": ""}]
)
def test_answers_to_a_welcome_page_that_has_since_changed_are_asked_for_again(client, comparison, edit):
    running.configure(comparison, consent="Terms", questions="Language")
    wording = client.get(comparison.open_path).context["form"].wording
    running.configure(comparison, **edit)
    again = client.post(comparison.open_path, {"question0": "Welsh", "agree": "on", "wording": wording})
    assert "This page changed" in again.text
    assert "Welsh" not in again.text
    assert not Evaluator.objects.exists()
    client.post(comparison.open_path, {"agree": "on", "wording": again.context["form"].wording})
    assert Evaluator.objects.get().consent == comparison.consent


def test_only_a_post_deals_and_only_the_next_batch(client):
    (evaluator,) = evaluators.invite(opened(*distinct_lists(2, 90)), 1)
    client.post(evaluator.path)
    assert client.get(evaluator.path + "pages/20").json()["pages"] == []
    assert client.post(evaluator.path + "pages/60").json() == {"pages": [], "total": 90, "resume": 0}
    assert Assignment.objects.count() == 20
    assert len(client.post(evaluator.path + "pages/20").json()["pages"]) == 20


def test_instructions_are_text_with_links_on_the_welcome_page_and_on_every_page(client, comparison):
    running.configure(comparison, instructions='<a href="x">Read</a> https://example.org/guide?a=1&b=2.')
    for path in comparison.open_path, started(comparison).path:
        page = client.get(path).text
        assert 'rel="noopener noreferrer" href="https://example.org/guide?a=1&amp;b=2">' in page
        assert "&lt;a href=&quot;x&quot;&gt;Read" in page


def test_a_link_gets_lines_only_for_its_own_pages_items_while_voting_is_open(client, comparison):
    context.change(comparison, None, files=[SimpleUploadedFile("c.txt", b"A ripe plum.\nOne soup.")])
    evaluator = started(comparison)
    page = evaluator.assignments.get(page__title="apple").position

    def lines(**query):
        return client.get(evaluator.path + "lines", query).json()["lines"]

    assert [line[1] for line in lines(page=page, item="plum")] == ["plum"]
    assert lines(page=page, item="soup") == lines(page="x", item="plum") == lines() == []
    closing.set_state(comparison, Comparison.State.CLOSED)
    assert lines(page=page, item="plum") == []
