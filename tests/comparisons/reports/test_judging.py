import io
import json
import random
import zipfile
from collections import defaultdict
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from comparisons.models import Comparison
from comparisons.reports import downloads
from comparisons.services import closing, deleting, running
from comparisons.services.judging import judges
from evalsite.workspace import sharing
from tests.comparisons.reports.crowds import content, crowd, records, thesauri
from tests.comparisons.voting import distinct_lists, opened, started, vote

pytestmark = pytest.mark.django_db


def votes_file(comparison, choose):
    """`choose` gives a row of the sheet its vote, or "" for none."""
    lines = ["id,vote", *(f"{row['id']},{choose(row)}" for row in records(comparison, "sheet"))]
    return "\n".join(lines).encode()


@pytest.fixture
def send(tmp_path):
    def store(comparison, choose, name="tiny"):
        (path := tmp_path / "votes.csv").write_bytes(votes_file(comparison, choose))
        judges.store_sheet(comparison, name, [path])
        return next(each for each in downloads.result(comparison).models if each.name == name)

    return store


def test_a_models_votes_change_nothing_that_is_said_of_the_people(send, admin_client):
    crowd(comparison := opened(*thesauri(12)), 6)
    tables = [name for name in downloads.TABLES if name != "models"]

    def said():
        result = json.loads(content(comparison, "result"))
        row = admin_client.get("/").context["rows"][0][1]
        return result | {"models": None}, [content(comparison, name) for name in (*tables, "latex")], row

    before, methods = said(), content(comparison, "methods").decode().splitlines()[0]
    send(comparison, lambda row: 9 * row["item"].startswith("b"))
    assert said() == before
    longer = content(comparison, "methods").decode()
    assert longer.startswith(methods)
    assert "model-labelled" in longer


def test_scores_and_agreement_match_a_count_from_the_raw_tables(send):
    crowd(comparison := opened(*thesauri(30)), 4, seed=3)
    chance = random.Random(1)
    found = send(comparison, lambda row: "" if row["page"] % 4 == 0 else chance.choice([-2, 0, 0, 1]))
    its, theirs = defaultdict(int), defaultdict(lambda: defaultdict(int))
    for row in records(comparison, "models"):
        its[row["page"]] += row["points"] * (1 if row["system_name"] == "alpha" else -1)
    for row in records(comparison, "clicks"):
        if row["event"] in ("click", "finished") and row["page"] in its:
            theirs[row["page"]][row["evaluator"]] += row["points"] * (1 if row["system"] == "A" else -1)
    with_people = np.sign([(its[page], margin) for page in theirs for margin in theirs[page].values()])
    among = np.sign([pair for page in theirs.values() for pair in combinations(page.values(), 2)])
    shared = found.shared
    assert (found.pages, found.missing, shared.pages) == (23, 7, len(theirs))
    assert shared.model[0].score - shared.model[1].score == sum(its[page] for page in theirs)
    assert shared.people[0].score - shared.people[1].score == sum(
        sum(each.values()) for each in theirs.values()
    )
    assert shared.with_people.same_side == pytest.approx(np.mean(with_people[:, 0] == with_people[:, 1]))
    assert shared.among_people.same_side == pytest.approx(np.mean(among[:, 0] == among[:, 1]))
    assert shared.with_people.pages == pytest.approx(
        krippendorff.alpha(with_people.T, level_of_measurement="nominal")
    )


def test_the_verdict_says_plainly_whether_it_is_the_same(send):
    comparison = opened()
    assert "nothing to measure" in send(comparison, lambda row: 0).verdict
    vote(started(comparison), "apple", {"plum": 2, "laptop": -1})
    same = send(comparison, lambda row: {"tree": 1, "soup": 9}.get(row["item"], 0))
    assert same.verdict.startswith(
        "tiny would have reached the same verdict: like the people, it puts alpha ahead."
    )
    assert ([each.score for each in same.systems], [each.score for each in same.shared.model]) == (
        [1, 9],
        [1, 0],
    )
    other = send(comparison, lambda row: 3 * (row["item"] == "laptop"))
    assert (
        "would not have reached the same verdict: it puts beta ahead, and the people put alpha"
        in other.verdict
    )
    assert [(each.title, each.preferred, each.margins) for each in other.pages_apart] == [
        ("apple", ["beta", "alpha"], (3, 3))
    ]
    assert [(each.item, each.systems, each.model, each.people) for each in other.items_apart] == [
        ("laptop", ["beta"], 3, -1)
    ]


def test_a_ranking_differs_if_the_model_reverses_a_pair_that_people_settle(send):
    lists = distinct_lists(3, 30)
    owner = {item: system for system, each in enumerate(lists) for items in each.values() for item in items}
    comparison, chance = opened(*lists, names=("first", "second", "third")), random.Random(0)
    for _ in range(6):
        for dealt in (person := started(comparison)).assignments.all():
            items = [item.text for side in dealt.page.content.rows[0].sides for item in side]
            vote(person, dealt.page.number, {item: 3 - owner[item] + chance.randrange(2) for item in items})
    closing.set_state(comparison, Comparison.State.CLOSED)
    same = send(comparison, lambda row: 3 - owner[row["item"]] + chance.randrange(2))
    assert (same.shared.same_verdict, [each.rank for each in same.systems]) == (
        True,
        [(1, 1), (2, 2), (3, 3)],
    )
    other = send(comparison, lambda row: [3, 1, 2][owner[row["item"]]])
    assert (other.shared.same_verdict, other.shared.reversed_pairs) == (False, [("second", "third")])
    assert "it too puts first ahead, but not second above third" in other.verdict


def test_the_page_and_the_api_take_votes_and_refuse_a_bad_line(signed_in, api, researcher):
    vote(started(comparison := opened(owner=researcher)), "apple", {"plum": 1})
    good = votes_file(comparison, lambda row: int(row["item"] == "tree"))
    page, endpoint = f"/comparisons/{comparison.pk}/models/", f"/api/v1/comparisons/{comparison.pk}/models/"

    def body(name, data):
        return {"name": name, "votes": SimpleUploadedFile("votes.csv", data)}

    assert "votes.csv, line 14" in signed_in.post(page, body("one", good + b"\nx,1")).text
    refused = api.post(endpoint, body("two", good + b"\nx,1"), format="multipart")
    assert "votes.csv, line 14" in refused.json()["error"]["message"]
    assert not comparison.judges.exists()
    shown = signed_in.post(page, body("<b>one", good), follow=True).text
    assert "&lt;b&gt;one would have reached the same verdict" in shown
    made = api.post(endpoint, body("two", good), format="multipart").json()
    assert (made["pages_judged"], made["pages"]) == (3, 3)
    assert api.delete(f"{endpoint}{made['id']}/").status_code == 204
    assert [each["name"] for each in api.get(endpoint).json()["results"]] == ["<b>one"]
    deleting.delete(comparison)
    assert not Comparison.objects.exists()


def test_what_is_public_calls_the_votes_model_labelled_and_leaves_out_the_prompt(client):
    running.configure(comparison := opened(), instructions="Write to Dr Novak.")
    judges.store_page(judges.begin_run(comparison, "tiny", "tiny-1"), 1, [1, 0, 0, 0])
    sharing.publish(comparison, public=True)
    archive = zipfile.ZipFile(io.BytesIO(content(comparison, "archive")))
    texts = [archive.read(name).decode() for name in ("models.csv", "result.json", "methods.txt")]
    for text in [*texts, client.get(comparison.public_path).text, content(comparison, "report").decode()]:
        assert "model-labelled" in text
        assert "Novak" not in text
    assert "Novak" in downloads.result(comparison).models[0].prompt
