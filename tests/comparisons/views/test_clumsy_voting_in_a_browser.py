"""Second devices, double taps, held keys and cut networks."""

import pytest
from playwright.sync_api import expect

from comparisons.models import Assignment, Click, Comparison, Evaluator
from comparisons.services import adding, closing, evaluators, running
from tests.accessibility import PHONE, assert_accessible
from tests.comparisons.reports.crowds import records
from tests.comparisons.views.driving import ONE_PAGE, begin, count_of, press, scores, until_saved
from tests.comparisons.voting import distinct_lists, new_output, opened


@pytest.fixture
def link(live_server):
    return lambda comparison: live_server.url + evaluators.invite(comparison, 1)[0].path


def vote_and_turn(tab, name, times=1):
    tab.get_by_role("button", name=name).click(click_count=times)
    press(tab, "Next")


def test_the_later_of_two_devices_counts_even_if_the_first_ones_clock_is_ahead(new_tab, link):
    url = link(comparison := opened(*distinct_lists(2, 3)))
    (first := new_tab()).add_init_script("{ const now = Date.now; Date.now = () => now() + 3.6e6 }")
    begin(first, url).context.set_offline(True)
    for _ in range(3):
        vote_and_turn(first, "Plus: a", 2)
    (second := new_tab()).goto(url)
    for name in "Plus: a", "Minus: a", "Plus: a":
        vote_and_turn(second, name, 2)
    until_saved(second)
    first.context.set_offline(False)
    until_saved(first)
    assert list(Assignment.objects.order_by("position").values_list("score_a", flat=True)) == [2, -2, 2]
    rows = records(comparison, "clicks")
    assert [row["points"] for row in rows if row["event"] == "superseded"] == [0] * 6
    assert sum(row["points"] for row in rows) == 2
    press(first, "Back", 2)
    until_saved(first)
    assert first.locator(".count.bad").all_inner_texts() == ["−2"]


def test_going_back_offline_does_not_claim_that_the_counts_are_saved(new_tab, link):
    tab = begin(new_tab(), link(opened()))
    press(tab, "Next")
    until_saved(tab)
    tab.route("**/pages/*", lambda route: route.abort())
    press(tab, "Back")
    expect(tab.get_by_role("status")).to_contain_text("No connection")


def test_leaving_a_page_with_unsent_clicks_asks_first(new_tab, link):
    tab = begin(new_tab(), link(opened(*ONE_PAGE)))
    tab.context.set_offline(True)
    press(tab, "Plus: plum")
    with tab.expect_event("dialog") as asked:
        tab.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    tab.context.set_offline(False)
    until_saved(tab)


def test_keys_and_taps_do_only_what_was_meant(new_tab, link):
    tab = begin(new_tab(), link(opened(*distinct_lists(2, 3))))
    plus = tab.get_by_role("button", name="Plus: a")
    plus.focus()
    for _ in range(5):
        tab.keyboard.down("Enter")
    tab.keyboard.up("Enter")
    tab.get_by_text("Comment on this page").click()
    tab.keyboard.type("useful nouns")
    tab.get_by_role("button", name="Next").dblclick()
    expect(tab.get_by_text("Page 2 of 3")).to_be_visible()
    plus.click()
    tab.get_by_role("button", name="Undo").press("Enter")
    expect(tab.get_by_role("button", name="Undo")).to_be_focused()
    until_saved(tab)
    finished = Assignment.objects.exclude(finished_at=None).get()
    assert (finished.position, finished.comment, scores()) == (0, "useful nouns", (1, 0))


def test_arrow_keys_bring_every_word_into_sight(new_tab, link):
    lists = [{"w": {name: [f"{side}{name}{n}" for n in range(25)] for name in "rs"}} for side in "ab"]
    tab = begin(new_tab(viewport={"width": 800, "height": 500}), link(opened(*lists, depth=25)))
    in_sight = """items => items.filter(item => {
        const box = item.getBoundingClientRect();
        return [box.top + 1, box.bottom - 1].every(y => item.contains(document.elementFromPoint(box.left + 1, y)));
    }).map(item => item.textContent)"""
    seen = set()
    for _ in range(25):
        tab.keyboard.press("ArrowDown")
        seen.update(tab.locator(".item").evaluate_all(in_sight))
    assert len(seen) == 100


def test_a_pause_takes_the_pages_place_on_a_phone_and_gives_it_back(new_tab, link):
    comparison = opened(*({"apple": [f"{side}{n}" for n in range(20)]} for side in "ab"))
    tab = begin(new_tab(viewport=PHONE), link(comparison))
    closing.set_state(comparison, Comparison.State.PAUSED)
    press(tab, "Plus: a19")
    expect(tab.get_by_role("alert")).to_contain_text("Voting is paused")
    expect(tab.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(tab.get_by_role("button")).to_have_count(0)
    tab.reload()
    closing.set_state(comparison, Comparison.State.CLOSED)
    tab.evaluate("dispatchEvent(new Event('focus'))")
    expect(tab.get_by_role("alert")).to_contain_text("Voting has closed")
    expect(tab.get_by_role("alert")).not_to_contain_text("paused")
    closing.set_state(comparison, Comparison.State.OPEN)
    tab.evaluate("dispatchEvent(new Event('focus'))")
    expect(count_of(tab, "a19")).to_have_text("+1")
    until_saved(tab)
    assert scores() == (1, 0)


def test_a_finished_evaluator_keeps_their_code_when_voting_closes_and_gets_a_new_rounds_pages(new_tab, link):
    *first, late = distinct_lists(3, 1)
    running.configure(comparison := opened(*first), completion_code="C0DE")
    vote_and_turn(tab := begin(new_tab(), link(comparison)), "Plus: a0")
    expect(tab.get_by_text("C0DE")).to_be_visible()
    closing.set_state(comparison, Comparison.State.CLOSED)
    tab.reload()
    expect(tab.get_by_text("C0DE")).to_be_visible()
    adding.prepare(comparison, new_output(late, "late"), wait=True)
    adding.open_round(Comparison.objects.get())
    tab.reload()
    expect(tab.get_by_text("Page 2 of 2")).to_be_visible()
    vote_and_turn(tab, "Minus: c0")
    expect(tab.get_by_text("C0DE")).to_be_visible()
    assert scores() == (1, -1)


def test_after_a_restore_waiting_clicks_never_land_on_another_page(new_tab, link):
    tab = begin(new_tab(), link(opened(*distinct_lists(2, 2))))
    tab.context.set_offline(True)
    press(tab, f"Plus: a{(word := tab.get_by_role('heading').inner_text())[1]}")
    # As if the backup were from before Start, and the pages had been dealt again in the other order.
    for old, new in (0, 2), (1, 0), (2, 1):
        Assignment.objects.filter(position=old).update(position=new)
    tab.context.set_offline(False)
    expect(tab.get_by_role("alert")).to_have_text("Clicks that could not be counted: 1.")
    expect(tab.get_by_role("heading")).not_to_have_text(word)
    expect(tab.locator(".count.good")).to_have_count(0)
    assert not Click.objects.exists()


def test_after_a_restore_from_before_start_the_page_says_so_and_starts_again(new_tab, link):
    tab = begin(new_tab(), link(opened(*ONE_PAGE)))
    Assignment.objects.all().delete()
    Evaluator.objects.update(started_at=None, page_count=0, holds_until=None)
    press(tab, "Plus: plum")
    expect(tab.get_by_role("alert")).to_contain_text("restored from a backup")
    expect(tab.get_by_role("alert")).to_contain_text("could not be counted: 1")
    press(begin(tab, tab.url), "Plus: tree")
    until_saved(tab)
    assert scores() == (1, 0)


def test_after_a_restore_an_open_page_sends_again_what_the_backup_lacks(new_tab, link):
    tab = begin(new_tab(), link(opened(*ONE_PAGE)))
    press(tab, "Plus: plum", 2)
    until_saved(tab)
    Click.objects.all().delete()
    Assignment.objects.update(score_a=0)
    tab.evaluate("dispatchEvent(new Event('focus'))")
    until_saved(tab)
    assert scores() == (2, 0)


def test_clicks_that_version_0_1_left_waiting_still_count(new_tab, link):
    tab = begin(new_tab(), link(opened(*ONE_PAGE)))
    Assignment.objects.update(fingerprint="", a_left=True)
    tab.evaluate("""["a", "b"].forEach((id, at) => localStorage[`${location.pathname}event/${id}`] =
        JSON.stringify({ page: 0, type: "click", id, slot: 0, value: 1, at }))""")
    tab.reload()
    press(tab, "Undo")
    press(tab, "Plus: tree")
    expect(count_of(tab, "plum")).to_have_text("+1")
    until_saved(tab)
    assert scores() == (2, 0)


def test_someone_from_the_open_link_sees_an_address_that_works_on_another_device(new_tab, live_server):
    running.set_open_link(comparison := opened(*ONE_PAGE), enabled=True)
    tab = begin(new_tab(viewport=PHONE), live_server.url + comparison.open_path)
    press(tab, "Plus: plum")
    until_saved(tab)
    expect(address := tab.get_by_role("link")).to_be_in_viewport()
    assert_accessible(tab)
    (other := new_tab()).goto(address.inner_text())
    expect(count_of(other, "plum")).to_have_text("+1")
    assert Evaluator.objects.count() == 1
