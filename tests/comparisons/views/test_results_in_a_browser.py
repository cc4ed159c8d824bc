from pathlib import Path

import pytest
from playwright.sync_api import expect

from comparisons.services import evaluators, running
from evalsite.workspace import sharing
from tests.accessibility import assert_accessible
from tests.comparisons.reports.crowds import SKETCH_A, SKETCH_B, crowd
from tests.comparisons.reports.rankings import add, judged, ranking
from tests.comparisons.voting import opened, started, vote

pytestmark = pytest.mark.django_db(transaction=True)

ALL_DRAWN = "document.images.length > 2 && [...document.images].every((image) => image.naturalWidth > 0)"


@pytest.fixture
def voted(researcher):
    comparison = opened(SKETCH_A, SKETCH_B, owner=researcher, names=("مدونة <b>", "x" * 100))
    running.configure(comparison, questions="Expertise | linguist | student")
    people = crowd(
        comparison, 6, answers=lambda chance: {"Expertise": chance.choice(["linguist", "student"])}
    )
    vote(people[1], "buy", comment="Full of spam")
    evaluators.exclude(people[0], "Too quick")
    return comparison


def test_the_result_appears_as_votes_come_in(researcher_tab, researcher):
    tab, comparison = researcher_tab, opened(owner=researcher)
    tab.clock.install()
    tab.goto(comparison.get_absolute_url())
    expect(tab.get_by_role("link", name="Send evaluators their links")).to_be_visible()
    assert_accessible(tab)
    vote(started(comparison), "apple", {"plum": 2, "laptop": -1})
    tab.clock.fast_forward(5000)
    expect(tab.locator(".verdict")).to_contain_text(
        "alpha leads with 2 points against −1 for beta", timeout=20_000
    )
    expect(tab.get_by_text("Provisional")).to_be_visible()
    tab.wait_for_function(f"() => {ALL_DRAWN}")


def test_a_reader_goes_from_the_verdict_to_an_item_and_its_page(researcher_tab, voted):
    tab = researcher_tab
    tab.goto(voted.get_absolute_url())
    assert tab.evaluate(ALL_DRAWN)
    assert_accessible(tab)
    tab.get_by_role("link", name="items", exact=True).click()
    tab.get_by_role("link", name="Rank").click()
    tab.get_by_role("searchbox").fill("viagra")
    tab.get_by_role("button", name="Search", exact=True).click()
    expect(tab.locator("tbody tr")).to_have_count(1)
    expect(tab.locator("[aria-sort]")).to_have_text("Rank")
    assert_accessible(tab)
    tab.get_by_role("link", name="buy").click()
    expect(tab.get_by_text("Full of spam")).to_be_visible()
    assert_accessible(tab)


def test_the_public_page_has_its_figures_without_signing_in(new_tab, live_server, voted):
    sharing.publish(voted, public=True)
    tab = new_tab(base_url=live_server.url)
    tab.goto(voted.public_path)
    assert tab.evaluate(ALL_DRAWN)
    tab.get_by_role("link", name="Every evaluator's share").click()
    expect(tab.locator("tbody tr")).to_have_count(6)
    assert_accessible(tab)


def test_the_report_is_one_file_that_asks_for_nothing(researcher_tab, new_tab, voted, tmp_path):
    researcher_tab.goto(voted.get_absolute_url())
    with researcher_tab.expect_download() as download:
        researcher_tab.get_by_role("link", name="Report").click()
    download.value.save_as(file := Path(tmp_path, download.value.suggested_filename))
    tab, asked = new_tab(), []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(file.as_uri())
    assert [url for url in asked if not url.startswith("data:")] == [file.as_uri()]
    assert tab.evaluate(ALL_DRAWN)
    assert tab.locator(".verdict").inner_text() == researcher_tab.locator(".verdict").inner_text()
    expect(tab.get_by_role("link")).to_have_count(0)
    assert_accessible(tab)


def test_a_researcher_closes_a_ranking_opens_a_pair_and_reads_the_earlier_round(researcher_tab, researcher):
    tab, comparison = researcher_tab, ranking(owner=researcher)
    judged(comparison, 5, [0, 6, 3])
    tab.set_viewport_size({"width": 375, "height": 800})
    tab.goto(comparison.get_absolute_url())
    tab.get_by_role("button", name="Close voting").dblclick()
    expect(tab.locator(".verdict")).to_have_text(
        best := "beta is best: it beats the other 2 by more than chance."
    )
    assert tab.evaluate("document.documentElement.scrollWidth") == 375
    assert_accessible(tab)
    tab.get_by_role("link", name="gamma against alpha").click()
    expect(tab.locator(".verdict")).to_contain_text("above alpha, and that is more than chance.")
    assert_accessible(tab)
    tab.get_by_role("link", name="items", exact=True).click()
    tab.get_by_role("searchbox").fill("w1")
    tab.get_by_role("button", name="Search", exact=True).click()
    expect(tab.locator("tbody tr")).to_have_count(2)
    add(comparison)
    tab.goto(comparison.get_absolute_url())
    expect(tab.get_by_text("There are no votes on delta.")).to_be_visible()
    tab.get_by_role("link", name="Round 1").click()
    expect(tab.locator(".verdict")).to_have_text(best)
    tab.wait_for_function("() => document.images[0].naturalWidth > 0")
    assert_accessible(tab)
