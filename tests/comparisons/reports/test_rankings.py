"""A ranking through the real services, against a ledger and the brute-force oracle."""

import io
import json
import random
import re
import zipfile
from collections import Counter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from comparisons.method.output import Kind
from comparisons.method.pages.rules import Rules
from comparisons.reports import downloads
from comparisons.services import drafts, evaluators, opening
from evalsite.workspace import sharing
from tests.comparisons.reports import oracle
from tests.comparisons.reports.crowds import SKETCH_A, SKETCH_B, content, crowd, csv_rows, records
from tests.comparisons.reports.rankings import add, close, judge, judged, judged_by_name, ranking
from tests.comparisons.voting import NAMES, distinct_lists, new_output, opened, started, vote
from tests.evalsite.core.writing.typesetting import compile_latex

pytestmark = pytest.mark.django_db

SKETCHES = SKETCH_A, SKETCH_B, {word: {"object": ["tea", "bread"], "subject": ["we"]} for word in SKETCH_A}
TERMS = [
    [f"{side}{n}" if n % step else f"t{n}" for n in range(70)]
    for side, step in zip("abc", (2, 2, 5), strict=True)
]


def shared(ledger, shares):
    return [(*row[:4], row[4] * shares.get(row[2:4], 1)) for row in ledger]


def assert_matches(found, rows, rule="closing"):
    ratings, pairs, ranks = oracle.ranking(len(found["systems"]), rows, rule)
    assert [each["rating"] for each in found["systems"]] == pytest.approx(ratings)
    assert [tuple(each["rank"]) for each in found["systems"]] == ranks
    for pair, ((a, b), (margin, interval, p)) in zip(found["pairs"], pairs.items(), strict=True):
        assert (pair["a"], pair["b"]) == (NAMES[a], NAMES[b])
        assert [pair["margin"], *pair["interval"], pair["p"]] == pytest.approx([margin, *interval, p])
        assert (pair["beyond_chance"], pair["cells"]) == (p < 0.05, sum(row[2:4] == (a, b) for row in rows))


def test_the_result_matches_the_oracle_under_both_rules(api, researcher):
    comparison = ranking(4, 8, owner=researcher, checks=1)
    ledger = judged(comparison, 8, [0, 3, 0, -3])
    evaluators.exclude(comparison.evaluators.get(number=8), "A trial run")
    rows = shared([row for row in ledger if row[0] != 8], {(0, 1): 7 / 8})
    assert_matches(json.loads(content(comparison, "result")), rows, "watching")
    assert_matches(found := json.loads(content(close(comparison), "result")), rows)
    assert found["verdict"] == "beta is best: it beats the other 3 by more than chance."
    assert [each["rank"] for each in found["systems"]] == [[2, 3], [1, 1], [2, 3], [4, 4]]
    assert [bool(pair["needed"]) for pair in found["pairs"]] == [False, True, False, False, False, False]
    assert api.get(f"/api/v1/comparisons/{comparison.pk}/result/").json() == found


@pytest.mark.parametrize("against", [None, 1])
def test_a_late_system_that_lacks_headwords_matches_the_oracle_and_the_raw_clicks_reproduce_it(against):
    comparison = ranking(3, 8, checks=1)
    ledger = judged(comparison, 5, [0, 2, 1])
    add(comparison, 6, against)
    for person in comparison.evaluators.all()[:4]:
        ledger += judge(person, [0, 2, 1, 3], random.Random(person.number))
    ledger += judged(comparison, 1, [0, 2, 1, 3])
    found = json.loads(content(close(comparison), "result"))
    assert_matches(found, shared(ledger, {(0, 1): 7 / 8}))
    archive = zipfile.ZipFile(io.BytesIO(content(comparison, "archive")))
    cells, scores = Counter(), Counter()
    for row in csv_rows(archive.read("clicks.csv")):
        if row["check"] == "False":
            a, b = NAMES.index(row["system_a"]), NAMES.index(row["system_b"])
            sign = 1 if row["system_name"] == row["system_a"] else -1
            cells[row["evaluator"], row["subject"], a, b] += sign * int(row["points"]) * float(row["share"])
            scores[row["system"]] += int(row["points"])
    assert_matches(found, [(*cell, value) for cell, value in cells.items()])
    assert [scores[letter] for letter in "ABCD"] == [each["score"] for each in found["systems"]]
    text = archive.read("methods.txt").decode()
    assert (
        f"In round 2, delta was added and set against {'beta on' if against else 'alpha, beta and gamma'}"
        in text
    )


def test_the_order_of_upload_changes_neither_the_verdict_nor_the_tables():
    """Three evaluators cover every page once, and the clicks depend only on the page."""
    quality, lists = {"alpha": 0, "beta": 2, "gamma": 5}, distinct_lists(3, 3)
    found = []
    for order in [0, 1, 2], [2, 0, 1]:
        comparison = opened(*(lists[at] for at in order), names=[NAMES[at] for at in order])
        judged_by_name(comparison, 3, lambda a, b, person, subject: (quality[a] - quality[b]) * (1 + subject))
        result = downloads.result(close(comparison))
        found.append(({each.name: pytest.approx(each.rating) for each in result.systems}, result.winner))
    assert found[0] == found[1] == ({"alpha": -14 / 3, "beta": -2 / 3, "gamma": 16 / 3}, "gamma")


def test_a_pair_whose_own_votes_contradict_the_ratings_is_pointed_out(signed_in, researcher):
    comparison = opened(*distinct_lists(3, 9), owner=researcher)
    circle = {("alpha", "beta"): 9, ("beta", "gamma"): 9, ("alpha", "gamma"): -3}
    judged_by_name(comparison, 6, lambda a, b, person, subject: circle[a, b] + (person * subject) % 2)
    assert [pair.contradiction for pair in downloads.result(close(comparison)).pairs] == [None, "clear", None]
    page = signed_in.get(comparison.get_absolute_url()).text
    assert "<bdi>alpha</bdi> against <bdi>gamma</bdi> contradict the ratings" in page
    assert "contradicted the ratings for alpha against gamma" in content(comparison, "methods").decode()


def test_a_pair_opens_into_its_own_votes(signed_in, researcher):
    comparison = ranking(owner=researcher)
    own = [row for row in judged(comparison, 4, [0, 1, 3]) if row[2:4] == (1, 2)]
    home = comparison.get_absolute_url()
    assert f'href="{home}?pair=B-C"><bdi>gamma</bdi> against <bdi>beta</bdi>' in signed_in.get(home).text
    result = signed_in.get(home + "?pair=B-C").context["result"]
    assert ([each.name for each in result.systems], result.cells) == (["beta", "gamma"], len(own))
    assert result.margin == sum(row[4] for row in own)
    items = signed_in.get(home + "tables/items/?pair=B-C").context["listing"].rows
    assert sorted(row[0].text for row in items) == sorted(
        ["a0", *(f"b{n}" for n in range(1, 6)), *(f"c{n}" for n in range(6))]
    )
    page = signed_in.get(f"{home}pages/{items[0][2].page}/?pair=B-C").context
    assert [name for name, _ in page["scores"]] == ["beta", "gamma"]
    assert {signed_in.get(f"{home}?pair={key}").status_code for key in ("C-B", "A-D", "A-A", "x")} == {404}


@pytest.mark.parametrize("systems", [2, 3])
def test_each_stratum_has_its_own_ratings_with_its_own_shares(systems, signed_in, researcher):
    lists = distinct_lists(systems, 8)
    lists[1]["w0"] = lists[0]["w0"]
    table = "headword,stratum\n" + "".join(f"w{n},{'rare' if n < 4 else 'common'}\n" for n in range(8))
    given = [new_output(each, name) for each, name in zip(lists, NAMES, strict=False)]
    strata = [SimpleUploadedFile("strata.csv", table.encode())]
    comparison = drafts.create(researcher, Kind.THESAURUS, *given, rules=Rules(), strata=strata, wait=True)
    opening.open_voting(comparison)
    ledger = judged(comparison, 6, [0, 2, 1])
    rare = set(comparison.pages.filter(stratum="rare").values_list("subject", flat=True))
    rows = shared([row for row in ledger if row[1] in rare], {(0, 1): 3 / 4} if systems > 2 else {})
    ratings, pairs, _ = oracle.ranking(systems, rows)
    common, found = sorted(downloads.result(close(comparison)).strata, key=lambda each: each.name)
    assert (common.name, found.name, found.cells) == ("common", "rare", len(rows))
    assert [each.rating for each in found.systems] == pytest.approx(ratings)
    assert [each.interval for each in found.pairs] == [
        pytest.approx(interval) for _, interval, _ in pairs.values()
    ]
    assert "description, not tests" in signed_in.get(comparison.get_absolute_url()).text
    assert "The strata were common: 4 of 4; rare: 4 of 4." in content(comparison, "methods").decode()


@pytest.mark.parametrize("lists", [SKETCHES, TERMS], ids=["sketch", "terms"])
def test_every_table_and_breakdown_adds_up(lists):
    crowd(comparison := opened(*lists, checks=1), 7)
    result = downloads.result(comparison)
    (parts,) = [found for what, found in result.ratings_by.items() if what != "answer"]
    assert list(map(sum, zip(*(each.ratings for each in parts), strict=True))) == pytest.approx(
        [each.rating for each in result.systems]
    )
    for system in result.systems:
        for name in "tally", "pages":
            rows = records(comparison, name)
            assert (
                sum(row[f"score_{s}"] for row in rows for s in "ab" if row[f"system_{s}"] == system.name)
                == system.score
            )
        assert sum(row[f"score: {system.name}"] for row in records(comparison, "evaluators")) == system.score
        assert (
            sum(r["points"] for r in records(comparison, "items") if r["system_name"] == system.name)
            == system.score
        )


@pytest.mark.parametrize("lists", [SKETCHES, TERMS], ids=["sketch", "terms"])
@pytest.mark.parametrize("people", [0, 1, 5])
def test_every_link_from_the_page_works_for_its_owner_and_the_public(lists, people, signed_in, researcher):
    crowd(comparison := opened(*lists, owner=researcher), people)
    sharing.publish(close(comparison), public=True)
    for client, home in (signed_in, comparison.get_absolute_url()), (Client(), comparison.public_path):
        pages = [client.get(home + query).text for query in ("", "?pair=A-C")]
        links = {url for page in pages for url in re.findall(f'(?:href|src)="({home}[^"]+)"', page)}
        for url in links:
            if not re.search(r"\.(pdf|png|xlsx|json)|/(setup|settings|context|add)/$|\.svg(?!\?v)", url):
                assert client.get(url.replace("&amp;", "&")).status_code == 200, url


def test_an_item_is_one_example_and_one_unit_of_agreement_whichever_system_it_stood_against(
    signed_in, researcher
):
    comparison = opened(*distinct_lists(3, 1), owner=researcher)
    for person in [started(comparison) for _ in range(3)]:
        shown = [side[0].text for side in person.assignments.get().page.content.rows[0].sides]
        vote(person, "w0", {item: {"a0": 2, "b0": -1, "c0": 0}[item] for item in shown})
    context = signed_in.get(comparison.get_absolute_url()).context
    assert [(each.text, each.points) for each in dict(context["examples"]["Most liked items"])["alpha"]] == [
        ("a0", 4)
    ]
    assert (context["result"].agreement.pages, context["result"].agreement.buttons) == (None, 1)


def test_the_dashboard_and_the_admins_tallies_give_the_order(signed_in, researcher):
    vote(started(opened()), "apple", {"plum": 2})
    judged(comparison := ranking(owner=researcher), 3, [0, 6, 3])
    assert "By rating so far: beta &gt; gamma &gt; alpha." in signed_in.get("/").text
    add(comparison)
    assert "alpha. No votes on delta." in signed_in.get("/").text
    table = downloads.all_tallies()
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    assert [(row["system_a"], row["system_b"], row["winner"]) for row in rows[:4]] == [
        ("alpha", "beta", "alpha"),
        ("alpha", "beta", "beta"),
        ("alpha", "gamma", "gamma"),
        ("alpha", "delta", None),
    ]
    assert rows[1]["rating_b"] - rows[1]["rating_a"] == pytest.approx(-rows[1]["mean_margin"])


def test_twelve_long_names_fit_the_latex_tables_and_are_told_apart_in_the_figure(tmp_path):
    names = [
        f"the large web_corpus of 20{n:02} with the standard sketch grammar & 50% more" for n in range(12)
    ]
    comparison = opened(*distinct_lists(12, 22), names=names)
    judged(comparison, 6, [90 - 15 * n for n in range(12)])
    tables = content(close(comparison), "latex").decode()
    assert tables.count(")--(") == 66
    compile_latex(tmp_path, tables)
    labels = re.findall(r">([^<]*(?:with|more)[^<]*)<", content(comparison, "figure-ratings").decode())
    assert len(set(labels)) == 12


def test_the_page_makes_no_more_queries_with_more_systems(signed_in, researcher):
    def queries(systems):
        judged(comparison := ranking(systems, 4, owner=researcher), 3, range(systems))
        with CaptureQueriesContext(connection) as made:
            assert signed_in.get(comparison.get_absolute_url()).status_code == 200
        return len(made)

    assert queries(3) == queries(6)
