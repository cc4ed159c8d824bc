import json
from pathlib import Path

import pytest

from comparisons.method.pages.content import A, B
from comparisons.models import Comparison
from comparisons.reports import downloads
from comparisons.services import closing, evaluators
from evalsite.core.errors import InputError
from tests.comparisons.reports.crowds import SKETCH_A, SKETCH_B, content, crowd, records, thesauri
from tests.comparisons.voting import draft, opened, started, vote

pytestmark = pytest.mark.django_db


def test_the_worked_example_scores_3_against_minus_4():
    comparison = opened(SKETCH_A, SKETCH_B, names=("2008", "2013"))
    vote(started(comparison), "buy", {"viagra": -2, "CD": 1, (A, "subject"): 1, (B, "subject"): -1})
    found = json.loads(content(comparison, "result"))
    assert list(found)[:5] == ["systems", "margin", "mean_margin", "interval", "p"]
    assert [(each["name"], each["score"]) for each in found["systems"]] == [("2008", 3), ("2013", -4)]
    assert (found["margin"], found["mean_margin"], found["interval"], found["p"]) == (7, 7, None, None)
    assert found["no_interval"] == "too few"
    assert {each["name"]: each["margin"] for each in found["by_relation"]} == {
        "object": 3,
        "subject": 4,
        "with": 0,
    }
    assert [(s["item_buttons"], s["relation_buttons"], s["plus"], s["minus"]) for s in found["systems"]] == [
        (6, 1, 2, 0),
        (5, 1, 0, 3),
    ]


def test_a_finished_page_with_no_click_is_a_cell_and_one_only_looked_at_is_not():
    person = started(comparison := opened())
    vote(person, "apple", {"plum": 3}, finish=False)
    vote(person, "leek")
    vote(person, "oak", finish=False, comment="Hm")
    result = downloads.result(comparison)
    assert (result.cells, result.pages, result.mean_margin) == (2, 2, 1.5)


def test_checks_and_excluded_evaluators_never_enter_the_result():
    comparison = opened(checks=1)
    kept, dropped = started(comparison), started(comparison)
    sound = comparison.pages.get(is_check=True).content.rows[0].sides[A][0].text
    vote(kept, 4, {sound: 5})
    vote(kept, "apple", {"plum": 1})
    vote(dropped, "apple", {"laptop": 9})
    evaluators.exclude(dropped, "Too quick")
    result = downloads.result(comparison)
    assert (result.margin, result.cells, result.clicks, result.excluded) == (1, 1, 1, ["E2"])
    evaluators.include(dropped)
    assert downloads.result(comparison).margin == -8


def test_swapping_the_systems_negates_the_result():
    a, b = thesauri(4)
    results = []
    for comparison in opened(a, b), opened(b, a, names=("beta", "alpha")):
        for person in range(3):
            evaluator = started(comparison)
            for page in range(4 - person):
                vote(evaluator, page + 1, {f"a{page}-0": 1 + person * page, f"b{page}-1": page - 2})
        closing.set_state(comparison, Comparison.State.CLOSED)
        results.append(downloads.result(comparison))
    one, other = results
    assert one.systems == other.systems[::-1]
    assert (one.margin, one.mean_margin) == (-other.margin, -other.mean_margin)
    assert one.interval == pytest.approx((-other.interval[1], -other.interval[0]))
    assert (one.p, one.winner, one.verdict, one.needed) == (
        pytest.approx(other.p),
        other.winner,
        other.verdict,
        other.needed,
    )
    assert one.robustness.equal_weight == -other.robustness.equal_weight
    assert one.robustness.counted_once == -other.robustness.counted_once
    assert one.agreement == other.agreement


def test_a_result_is_provisional_until_voting_closes():
    crowd(comparison := opened(*thesauri(8)), 8, lean=0.95)
    for state, provisional, verb in [
        ("open", True, "leads"),
        ("paused", True, "leads"),
        ("closed", False, "wins"),
    ]:
        closing.set_state(comparison, Comparison.State(state))
        result = downloads.result(comparison)
        assert result.provisional == provisional
        assert result.verdict.startswith(f"alpha {verb} with {result.systems[0].score} points against −")
        assert result.verdict.endswith("is more than chance.")


def test_terms_are_summed_by_band_of_rank():
    comparison = opened([f"a{n}" for n in range(1, 46)], [f"b{n}" for n in range(1, 46)])
    vote(person := started(comparison), 1, {"a5": 1, "a6": 2, "b6": 1})
    vote(person, 3, {"b45": 4})
    bands = {each.name: each.margin for each in downloads.result(comparison).by_band}
    assert (len(bands), bands["1–5"], bands["6–10"], bands["41–45"]) == (9, 1, 1, -4)


def test_every_table_adds_up_to_the_same_scores():
    comparison = opened(SKETCH_A, SKETCH_B, checks=1, click_cap=1)
    evaluators.exclude(crowd(comparison, 8)[0], "Too quick")
    scores = [system.score for system in downloads.result(comparison).systems]
    for name in "tally", "pages", "relations", "evaluators":
        rows = [row for row in records(comparison, name) if row.get("excluded") is not True]
        assert [sum(row[column] for row in rows) for column in ("score_a", "score_b")] == scores, name
    items = records(comparison, "items")
    assert [sum(row["points"] for row in items if row["system"] == letter) for letter in "AB"] == scores
    assert sum(row["click_share"] or 0 for row in records(comparison, "evaluators")) == pytest.approx(1)


def test_an_item_has_its_own_votes_in_the_items_table():
    comparison = opened(SKETCH_A, SKETCH_B)
    vote(started(comparison), "eat", {"cat": [1, 1, -1]})
    vote(started(comparison), "eat", {"cat": -3})
    vote(started(comparison), "eat")
    assert next(row for row in records(comparison, "items") if row["item"] == "cat") == {
        "page": 2,
        "title": "eat",
        "relation": "subject",
        "item": "cat",
        "rank": 2,
        "system": "B",
        "system_name": "beta",
        "weight": 1,
        "evaluators": 3,
        "liked_by": 1,
        "disliked_by": 1,
        "plus": 2,
        "minus": 4,
        "points": -2,
    }


@pytest.mark.parametrize("name", [name for name in downloads.DOWNLOADS if name not in downloads.FIGURES])
def test_everything_but_a_figure_can_be_downloaded_before_the_first_vote(name):
    comparison = opened()
    assert all(content(comparison, name, format) for format in downloads.DOWNLOADS[name])


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("votes", "csv", "no download “votes”"),
        ("clicks", "pdf", "comes as csv, xlsx, json, not as pdf"),
        ("figure-margin", "svg", "no votes to draw"),
    ],
)
def test_a_download_that_cannot_be_given_is_refused_before_it_starts(name, format, message):
    with pytest.raises(InputError, match=message):
        downloads.download(opened(), name, format)


def test_a_draft_has_no_results():
    with pytest.raises(InputError, match="Open voting first"):
        downloads.download(draft(), "clicks")


def test_all_tallies_has_a_row_for_each_opened_comparison(researcher):
    draft()
    vote(started(opened(owner=researcher)), "apple", {"plum": 2, "laptop": -1})
    opened(names=("old", "new"))
    table = downloads.all_tallies()
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    assert [(r["owner"], r["system_a"], r["score_a"], r["score_b"], r["winner"]) for r in rows] == [
        ("researcher", "alpha", 2, -1, "alpha"),
        ("", "old", 0, 0, None),
    ]


@pytest.mark.parametrize("name", downloads.TABLES)
def test_the_manual_explains_every_column(name):
    page = "models.md" if name == "sheet" else "results.md"
    manual = (Path(__file__).parents[3] / "docs" / page).read_text(encoding="utf-8")
    assert [column for column in downloads.table(opened(), name).columns if f"`{column}`" not in manual] == []
