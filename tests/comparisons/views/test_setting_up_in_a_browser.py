"""The set-up loses nothing when people are quick, offline or clumsy."""

import pytest
from playwright.sync_api import expect

from comparisons.models import Comparison
from comparisons.services import deleting, preparing
from evalsite.workspace import jobs, uploads
from tests.accessibility import assert_accessible
from tests.comparisons.views.driving import press
from tests.comparisons.voting import FRUIT_A, FRUIT_B, draft, opened, plain_csv

SKETCHES = [
    {"buy": {"object": ["a", "b"], "adverb": ["c"], "subject": ["d"]}},
    {"buy": {"object": ["a", "x"], "manner": ["e"], "agent": ["f"]}},
    {"buy": {"object": ["a", "y"], "how": ["g"], "subject": ["h"]}},
]


@pytest.fixture
def slow(monkeypatch):
    """Every upload counts as large, and waits for `jobs.drain`."""
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)


def set_up(tab, comparison):
    tab.goto(f"/comparisons/{comparison.pk}/setup/")
    return tab


def chosen(name, lists):
    return {"name": name, "mimeType": "text/csv", "buffer": plain_csv(lists)[1]}


def test_a_second_change_and_open_voting_wait_for_a_first_change_that_is_saving(researcher_tab, researcher):
    tab, held = set_up(researcher_tab, draft(*SKETCHES, owner=researcher)), []
    assert_accessible(tab)
    tab.route("**/setup/", lambda route: held.append(route), times=1)
    tab.get_by_label("Partner of adverb in beta").select_option("manner")
    tab.get_by_label("Partner of adverb in gamma").select_option("how")
    tab.get_by_label("Partner of subject in beta").select_option("agent")
    tab.get_by_role("button", name="Open voting").dblclick()
    held[0].continue_()
    tab.wait_for_url("**/evaluators/")
    comparison = Comparison.objects.get()
    assert sorted(each.names for each in comparison.preview.account.pairing) == [
        ["adverb", "manner", "how"],
        ["object", "object", "object"],
        ["subject", "agent", "subject"],
    ]
    assert comparison.evaluators.count() == 3


def test_a_change_made_offline_is_saved_when_the_network_is_back(researcher_tab, researcher):
    tab = set_up(researcher_tab, draft(owner=researcher))
    tab.context.set_offline(True)
    press(tab, "Open voting")
    expect(tab.get_by_role("alert")).to_contain_text("You are offline")
    tab.get_by_label("Random sample").fill("1")
    tab.get_by_label("Random sample").blur()
    expect(tab.get_by_role("alert")).to_contain_text("not saved yet")
    tab.context.set_offline(False)
    expect(tab.locator(".verdict")).to_contain_text("1 page with", timeout=20_000)
    expect(tab.get_by_role("alert")).to_have_count(0)
    assert Comparison.objects.get().state == "draft"


def test_a_large_draft_opens_only_once_its_pages_are_seen_and_keeps_what_is_typed(
    researcher_tab, researcher, slow
):
    tab, posts = set_up(researcher_tab, draft(owner=researcher)), []
    tab.on("request", lambda request: request.method == "POST" and posts.append(request))
    tab.get_by_label("Random sample").fill("2")
    press(tab, "Open voting")
    expect(tab.get_by_text("Voting can open once the pages are ready")).to_be_visible(timeout=20_000)
    tab.get_by_label("Only these headwords").press_sequentially("oa")
    jobs.drain()
    expect(tab.get_by_role("button", name="Open voting")).to_be_visible(timeout=20_000)
    expect(tab.get_by_label("Only these headwords")).to_have_value("oa")
    assert (len(posts), Comparison.objects.get().state) == (1, "draft")


def test_a_waiting_page_says_that_the_server_is_away_and_that_its_draft_is_deleted(
    researcher_tab, researcher
):
    preparing.queue(comparison := draft(owner=researcher))
    tab = set_up(researcher_tab, comparison)
    tab.context.set_offline(True)
    expect(tab.locator("#connection")).to_contain_text("cannot be reached", timeout=20_000)
    deleting.delete(comparison)
    tab.context.set_offline(False)
    expect(tab.locator("#connection")).to_contain_text("has been deleted", timeout=20_000)
    expect(tab.get_by_role("progressbar")).to_have_count(0)


def test_columns_chosen_in_one_card_outlast_reading_the_other_again(researcher_tab):
    tab, table = researcher_tab, "mot,voisin,poids\nriver,{0},0.2\nriver,lake,0.9\nbread,{0},0.5\n"
    tab.goto("/comparisons/new/")
    tab.get_by_label("Thesaurus").check()
    tab.get_by_label("All the outputs at once").set_input_files(
        [{"name": f"{it}.csv", "mimeType": "text/csv", "buffer": table.format(it).encode()} for it in "ab"]
    )
    press(tab, "Upload and preview")
    roles, read_again = tab.get_by_label("poids"), tab.get_by_role("button", name="Read again")
    roles.first.select_option("score")
    roles.last.select_option("rank")
    read_again.first.click()
    expect(tab.get_by_text("“poids” as score")).to_be_visible()
    expect(roles.last).to_have_value("rank")
    read_again.click()
    expect(tab.get_by_text("“poids” as rank")).to_be_visible()
    expect(read_again).to_have_count(0)


def test_a_wrong_file_is_replaced_in_its_card(researcher_tab, slow):
    tab = researcher_tab
    tab.goto("/comparisons/new/")
    tab.get_by_label("Thesaurus").check()
    pdf = {"name": "paper.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7\n" + bytes(range(256))}
    tab.get_by_label("All the outputs at once").set_input_files([chosen("good.csv", FRUIT_A), pdf])
    press(tab, "Upload and preview")
    tab.wait_for_url("**/setup/")
    jobs.drain()
    tab.get_by_label("Other files for paper").set_input_files(chosen("mended.csv", FRUIT_B))
    assert_accessible(tab)
    press(tab, "Replace its files")
    expect(tab.get_by_role("heading", level=1)).to_have_text("good against mended", timeout=20_000)
    jobs.drain()
    expect(tab.locator(".verdict")).to_contain_text("3 pages", timeout=20_000)


def test_a_system_is_added_and_its_relations_are_paired(researcher_tab, researcher):
    tab = set_up(researcher_tab, opened(*SKETCHES[:2], owner=researcher))
    tab.get_by_role("link", name="add a system in a new round").click()
    tab.get_by_label("Files of the new system").set_input_files(chosen("third.csv", SKETCHES[2]))
    press(tab, "Upload and preview")
    tab.get_by_label("Partner of adverb in third").select_option("how")
    expect(tab.get_by_text("your choice")).to_be_visible(timeout=20_000)
    assert_accessible(tab)
    tab.get_by_label("Set it against").select_option("alpha")
    tab.get_by_role("button", name="Start the new round").dblclick()
    expect(tab.get_by_text("Round 2 is open, with 1 new page")).to_be_visible(timeout=20_000)
    assert ["adverb", None, "how"] in [
        each.names for each in Comparison.objects.get().preview.account.pairing
    ]
