import io
import json

import pytest
from django.core.management import call_command

from comparisons.services import running
from comparisons.services.judging import endpoint
from comparisons.services.judging.runs import LocalRun
from evalsite.api.models import issue_token
from evalsite.core.errors import InputError
from tests.comparisons.reports.crowds import SKETCH_A, SKETCH_B, content, csv_rows
from tests.comparisons.reports.rankings import add
from tests.comparisons.stand_in import StandIn, liking
from tests.comparisons.voting import distinct_lists, opened

pytestmark = pytest.mark.django_db

LIKING = liking("plum", "tree", "chive", "beech")
"""Three of alpha's items, and one of beta's."""


@pytest.fixture
def comparison(researcher):
    return opened(owner=researcher, checks=1)


def judge(comparison, *arguments, name="tiny"):
    out, err = io.StringIO(), io.StringIO()
    call_command("judge", comparison.pk, "--name", name, *map(str, arguments), stdout=out, stderr=err)
    return out.getvalue() + err.getvalue()


def ask(comparison, answer, *arguments, model="tiny-1"):
    with StandIn(answer) as server:
        return judge(comparison, "--url", server.url, "--model", model, *arguments), server


def scores(comparison):
    models = json.loads(content(comparison, "result"))["models"]
    return {model["name"]: [system["score"] for system in model["systems"]] for model in models}


def on_leek(bad):
    return lambda request: bad if "Word: leek" in request["messages"][-1]["content"] else LIKING(request)


def table(tmp_path, comparison, votes, separator=",", extra=""):
    rows = [
        f"{row['id']}{separator}{votes.get(row['item'], '')}"
        for row in csv_rows(content(comparison, "sheet"))
    ]
    (path := tmp_path / "votes.csv").write_text("\n".join([f"ID{separator}Vote", *rows, extra]))
    return path


def test_the_sheet_has_every_pair_of_buttons_and_names_no_system():
    rows = csv_rows(sheet := content(opened(SKETCH_A, SKETCH_B, checks=2), "sheet"))
    assert list(rows[0]) == ["id", "page", "headword", "relation", "side", "item"]
    assert sorted(row["item"] for row in rows if row["headword"] == "buy") == [
        *("CD", "cash", "firm; investor; people", "product", "share", "user; visitor; customer", "viagra")
    ]
    assert len({row["id"] for row in rows}) == len(rows) == 13
    assert b"alpha" not in sheet
    assert [row["side"] for row in rows if row["page"] == "2"] == ["left"] * 3 + ["right"] * 3


def test_votes_on_a_relation_count_double_and_the_cap_holds(tmp_path):
    comparison = opened(SKETCH_A, SKETCH_B, click_cap=2)
    judge(
        comparison,
        "--votes",
        table(tmp_path, comparison, {"firm; investor; people": 1, "CD": "+5", "viagra": -1}),
    )
    assert scores(comparison) == {"tiny": [4, -1]}


@pytest.mark.parametrize("separator", ",;\t")
def test_votes_sent_again_replace_the_earlier_ones(tmp_path, comparison, separator):
    judge(comparison, "--votes", table(tmp_path, comparison, {"plum": 2, "soup": 1}))
    said = judge(comparison, "--votes", table(tmp_path, comparison, {"cask": "-1.0"}, separator))
    assert scores(comparison) == {"tiny": [0, -1]}
    assert "1 of 3 pages; 2 missing" in said


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("nothing,1", "not an id"),
        (",1", "not an id"),
        ("{far},1", "not an id"),
        ("{id},good", "not a whole number"),
        ("{id},0.5", "not a whole number"),
        ("{id},nan", "not a whole number"),
        ("{id},100", "not a whole number"),
        ("{id},2", "another vote"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_stored(tmp_path, comparison, line, cause):
    judge(comparison, "--votes", table(tmp_path, comparison, {"soup": 3}))
    id = next(row["id"] for row in csv_rows(content(comparison, "sheet")) if row["item"] == "plum")
    extra = line.format(id=id, far=f"p1-5-{id[-5:]}")
    with pytest.raises(InputError, match=f"line 14: .*{cause}"):
        judge(comparison, "--votes", table(tmp_path, comparison, {"plum": 1}, extra=extra))
    assert scores(comparison) == {"tiny": [0, 3]}


def test_a_run_keeps_to_its_pages_if_a_system_is_added_meanwhile(monkeypatch):
    comparison, store = opened(*distinct_lists(2, 3)), LocalRun.store

    def store_and_add(run, page, votes):
        store(run, page, votes)
        if comparison.round == 1:
            add(comparison, headwords=3)

    monkeypatch.setattr(LocalRun, "store", store_and_add)
    assert "on 3 of 3 pages" in ask(comparison, LIKING)[0]
    assert "on 9 of 9 pages" in ask(comparison, LIKING)[0]


def test_another_comparisons_sheet_is_refused(tmp_path, comparison):
    with pytest.raises(InputError, match=r"line 2: .*not an id"):
        judge(comparison, "--votes", table(tmp_path, opened(), {"plum": 1}))
    assert scores(comparison) == {}


def test_a_model_gets_the_instructions_and_one_blind_page_at_a_time(comparison, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    running.configure(comparison, instructions="Think of a cook.")
    _, server = ask(comparison, LIKING)
    assert scores(comparison) == {"tiny": [3, 1]}
    assert (len(server.requests), server.keys) == (3, {"Bearer made-up-key"})
    assert "alpha" not in str(server.requests)
    stored = comparison.judges.get()
    assert (stored.model, stored.prompt) == ("tiny-1", server.requests[0]["messages"][0]["content"])
    assert stored.prompt.startswith("Think of a cook.")


@pytest.mark.parametrize("bad", ["I cannot help with that.", 500, 400, b"<html>", b'{"choices": []}', None])
def test_a_page_with_no_answer_is_missing_and_the_next_run_asks_only_for_it(comparison, bad, monkeypatch):
    monkeypatch.setattr(endpoint, "RETRIES", 0)
    said, _ = ask(comparison, on_leek(bad), "--timeout", 3 if bad is None else 60)
    assert "2 of 3 pages; 1 missing" in said
    assert not comparison.judges.get().pages.filter(page__title="leek").exists()
    _, server = ask(comparison, LIKING)
    assert (len(server.requests), scores(comparison)) == (1, {"tiny": [3, 1]})


def test_rate_limits_and_unreadable_answers_are_retried(comparison):
    troubles = [429, 429, "Let me think.", 503]
    _, server = ask(comparison, lambda request: troubles.pop(0) if troubles else LIKING(request))
    assert (len(server.requests), scores(comparison)) == (7, {"tiny": [3, 1]})


def test_an_endpoint_that_takes_no_schema_is_asked_without_one(comparison):
    _, server = ask(comparison, lambda request: 400 if "response_format" in request else LIKING(request))
    assert (len(server.requests), scores(comparison)) == (4, {"tiny": [3, 1]})


@pytest.mark.parametrize(
    ("answer", "cause"), [(401, "OPENAI_API_KEY"), (404, "no model"), (429, "in a row"), ("No.", "No page")]
)
def test_a_run_that_cannot_work_says_why_and_adds_no_model_to_the_result(comparison, answer, cause):
    with pytest.raises(InputError, match=cause):
        ask(comparison, lambda request: answer)
    assert scores(comparison) == {}


def test_two_models_never_share_a_name_unless_the_first_is_dropped(comparison):
    ask(comparison, LIKING)
    with pytest.raises(InputError, match="another model"):
        ask(comparison, liking("soup"), model="other")
    ask(comparison, liking("soup"), "--restart", model="other")
    assert scores(comparison) == {"tiny": [0, 1]}


def test_a_run_can_store_its_votes_on_a_site(
    live_server, settled_server, comparison, researcher, monkeypatch
):
    monkeypatch.setenv("EVALSITE_TOKEN", "wrong")
    with pytest.raises(InputError, match="The site says"):
        ask(comparison, LIKING, "--site", live_server.url)
    monkeypatch.setenv("EVALSITE_TOKEN", issue_token(researcher, "script"))
    ask(comparison, on_leek("No."), "--site", live_server.url)
    _, server = ask(comparison, LIKING, "--site", live_server.url)
    assert (len(server.requests), scores(comparison)) == (1, {"tiny": [3, 1]})
