import gzip
import re

import pytest
from playwright.sync_api import expect

from comparisons.models import Assignment, Click, Comparison, Evaluator
from comparisons.services import closing, evaluators, running
from tests.accessibility import PHONE, assert_accessible
from tests.comparisons.views.driving import ONE_PAGE, begin, count_of, press, scores, side_of, until_saved
from tests.comparisons.voting import distinct_lists, opened


@pytest.fixture
def link(live_server):
    return lambda comparison: live_server.url + evaluators.invite(comparison, 1)[0].path


def test_clicks_undo_and_a_comment_are_there_after_a_reload_and_on_a_second_device(new_tab, link):
    url = link(opened(*ONE_PAGE))
    tab = begin(new_tab(), url)
    press(tab, "Plus: plum", 3)
    press(tab, "Minus: laptop", 2)
    press(tab, "Undo")
    tab.get_by_text("Comment on this page").click()
    tab.get_by_role("textbox").press_sequentially("<b>odd</b>")
    until_saved(tab)
    tab.reload()
    (other := new_tab()).goto(url)
    for each in tab, other:
        expect(count_of(each, "plum")).to_have_text("+3")
        expect(count_of(each, "laptop")).to_have_text("−1")
        expect(each.get_by_role("textbox")).to_have_value("<b>odd</b>")
        assert side_of(each, "plum") == ("left" if Assignment.objects.get().a_left else "right")
    assert scores() == (3, -1)


def test_voting_goes_on_offline_and_is_saved_on_return(new_tab, link):
    tab = begin(new_tab(), link(opened(*distinct_lists(2, 3))))
    tab.context.set_offline(True)
    for _ in range(3):
        tab.get_by_role("button", name="Plus: a").click()
        press(tab, "Next")
    expect(tab.get_by_role("status")).to_contain_text("No connection")
    expect(tab.get_by_text("keep this tab open")).to_be_visible()
    assert not Click.objects.exists()
    tab.context.set_offline(False)
    until_saved(tab)
    expect(tab.get_by_text("and everything is saved")).to_be_visible()
    assert scores() == (3, 0)
    assert_accessible(tab)


def test_unsent_clicks_survive_a_reload_and_one_whose_answer_was_lost_counts_once(new_tab, link):
    tab = begin(new_tab(), link(opened(*ONE_PAGE)))
    tab.route("**/save", lambda route: (route.fetch(), route.abort()))
    press(tab, "Plus: plum")
    expect(tab.get_by_role("status")).to_contain_text("No connection")
    portal = "real = fetch; fetch = async () => new Response('Sign in to this network'); null"
    tab.evaluate(portal)
    tab.add_init_script(portal)
    press(tab, "Plus: plum")
    tab.reload()
    expect(count_of(tab, "plum")).to_have_text("+2")
    expect(tab.get_by_role("status")).to_contain_text("No connection")
    assert scores() == (1, 0)
    tab.unroute_all(behavior="ignoreErrors")
    tab.evaluate("fetch = real; null")
    until_saved(tab)
    assert scores() == (2, 0)


def test_two_tabs_show_and_count_each_others_clicks_once(new_tab, link):
    url = link(opened(*ONE_PAGE))
    first = begin(new_tab(), url)
    (second := first.context.new_page()).goto(url)
    first.context.set_offline(True)
    for tab in first, second, first:
        press(tab, "Plus: quince")
    first.context.set_offline(False)
    for tab in first, second:
        expect(count_of(tab, "quince")).to_have_text("+3")
        until_saved(tab)
    assert scores() == (0, 3)


def test_clicks_are_saved_in_a_browser_that_forbids_storage(new_tab, link):
    tab = new_tab()
    tab.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied') } })"
    )
    press(begin(tab, link(opened(*ONE_PAGE))), "Minus: tree")
    until_saved(tab)
    assert scores() == (-1, 0)


def test_clicks_that_come_after_the_close_are_reported_and_count_if_voting_reopens(new_tab, link):
    comparison = opened(*ONE_PAGE)
    tab = begin(new_tab(), link(comparison))
    tab.route("**/save", lambda route: (route.fetch(), route.abort()), times=1)
    press(tab, "Plus: plum")
    expect(tab.get_by_role("status")).not_to_have_text("Saving…")
    tab.context.set_offline(True)
    press(tab, "Plus: plum", 2)
    closing.set_state(comparison, Comparison.State.CLOSED)
    tab.context.set_offline(False)
    for _ in range(2):
        expect(tab.get_by_role("alert")).to_have_text(
            re.compile("Voting has closed.*could not be counted: 2.")
        )
        expect(tab.get_by_role("button")).to_have_count(0)
        tab.reload()
    assert_accessible(tab)
    closing.set_state(comparison, Comparison.State.OPEN)
    tab.reload()
    until_saved(tab)
    assert scores() == (3, 0)


def test_an_evaluator_comes_back_to_the_same_place_in_a_long_comparison(new_tab, link):
    url = link(opened(*distinct_lists(2, 70)))
    tab = begin(new_tab(), url)
    for _ in range(25):
        tab.get_by_role("button", name="Plus: a").click()
        press(tab, "Next")
    press(tab, "Back", 4)
    until_saved(tab)
    heading = tab.get_by_role("heading").inner_text()
    tab.reload()
    expect(tab.get_by_text("Page 22 of 70")).to_be_visible()
    expect(tab.get_by_role("heading")).to_have_text(heading)
    (other := new_tab()).goto(url)
    expect(other.get_by_text("Page 26 of 70")).to_be_visible()


def test_a_whole_run_works_from_the_keyboard(new_tab, link):
    (tab := new_tab()).goto(link(opened(*ONE_PAGE)))
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Page 1 of 1")).to_be_visible()
    for key in ["ArrowDown", "+", "=", "ArrowDown", "ArrowRight", "-", "-", "-", "u", "n", "b", "n"]:
        tab.keyboard.press(key)
    expect(tab.get_by_text("and everything is saved")).to_be_visible()
    assert scores() == ((2, -2) if Assignment.objects.get().a_left else (-2, 2))


def test_the_cap_stops_further_clicks(new_tab, link):
    tab = begin(new_tab(), link(opened(*ONE_PAGE, click_cap=2)))
    press(tab, "Plus: plum", 4)
    expect(tab.get_by_role("listitem").get_by_text("the most that counts")).to_be_visible()
    press(tab, "Minus: plum")
    expect(count_of(tab, "plum")).to_have_text("+1")
    until_saved(tab)
    assert scores() == (1, 0)


@pytest.mark.parametrize("language", ["en", "ar"])
def test_two_columns_of_any_script_fit_a_phone(new_tab, link, language):
    ours = ["كتاب مفتوح", "příliš žluťoučký", "<img src=x onerror=alert(1)>"]
    theirs = ["自然言語処理", "Donaudampfschifffahrtsgesellschaftskapitän" * 2, "-ing"]
    comparison = opened({"w": {"r": ours, "s": ours[:2]}}, {"w": {"r": theirs, "s": theirs[:2]}})
    running.configure(comparison, language=language, item_language="ja")
    (tab := new_tab(viewport=PHONE, has_touch=True, is_mobile=True)).goto(link(comparison))
    assert_accessible(tab)
    tab.get_by_role("button").tap()
    expect(tab.locator(".item", has_text=ours[2])).to_have_attribute("lang", "ja")
    assert_accessible(tab)
    assert (
        side_of(tab, ours[0])
        == ("left" if Assignment.objects.get().a_left else "right")
        != side_of(tab, "-ing")
    )
    direction = "item => getComputedStyle(item).direction"
    assert [tab.get_by_text(text).first.evaluate(direction) for text in ours[:2]] == ["rtl", "ltr"]
    for button in tab.get_by_role("button").all():
        assert min(button.bounding_box()["width"], button.bounding_box()["height"]) >= 44
        assert button.evaluate("button => getComputedStyle(button).touchAction") == "manipulation"


def test_the_headword_stays_in_sight_on_a_long_page_and_hides_no_button_in_focus(new_tab, link):
    comparison = opened(*({"apple": [f"{side}{n}" for n in range(20)]} for side in "ab"))
    tab = begin(new_tab(viewport=PHONE), link(comparison))
    heading = tab.get_by_role("heading", name="apple")
    press(tab, "Plus: a19")
    expect(heading).to_be_in_viewport(ratio=1)
    for _ in range(19):
        tab.keyboard.press("ArrowUp")
        box = heading.bounding_box()
        assert tab.locator(":focus").bounding_box()["y"] >= box["y"] + box["height"]


def test_the_prolific_round_trip_ends_in_a_redirect_only_once_everything_is_saved(new_tab, live_server):
    comparison = opened(*ONE_PAGE)
    done = f"{live_server.url}/healthz?cc=C0DE"
    settings = {"consent": "We keep your clicks.", "questions": "First language\nRole | linguist | other"}
    running.configure(comparison, completion_url=done, practice=True, **settings)
    running.set_open_link(comparison, enabled=True)
    url = f"{live_server.url}{comparison.open_path}?PROLIFIC_PID=5f3a00000000000000000000&STUDY_ID=1&SESSION_ID=2"
    (tab := new_tab()).goto(url)
    assert_accessible(tab)
    tab.get_by_label("First language").fill("Czech")
    tab.get_by_label("linguist").check()
    tab.get_by_label("I have read this").check()
    press(tab, "Start")
    press(tab, "Minus: teaspoon")
    press(tab, "Next")
    assert "C0DE" not in tab.content() + tab.request.get(tab.url + "ending").text()
    tab.route("**/save", lambda route: route.abort())
    press(tab, "Plus: plum")
    press(tab, "Next")
    expect(tab.get_by_role("status")).to_contain_text("No connection")
    assert "C0DE" not in tab.content() + tab.url
    tab.unroute_all()
    tab.wait_for_url(done)
    (other := new_tab()).goto(url)
    expect(other.get_by_role("link", name="Finish")).to_have_attribute("href", done)
    evaluator = Evaluator.objects.get()
    assert (evaluator.participant_id, evaluator.consent) == (
        "5f3a00000000000000000000",
        "We keep your clicks.",
    )
    assert evaluator.answers == {"First language": "Czech", "Role": "linguist"}
    assert (Click.objects.count(), scores()) == (1, (1, 0))


def test_the_first_page_is_one_small_request(new_tab, link):
    lists = [
        {f"word{n}": [f"{side}{n * 7919 + k * 104729:x}" for k in range(20)] for n in range(200)}
        for side in "ab"
    ]
    url = begin(new_tab(), link(opened(*lists))).url
    tab, responses = new_tab(), []
    tab.on("response", responses.append)
    tab.goto(url, wait_until="networkidle")
    (response,) = responses
    assert len(gzip.compress(response.body())) < 14_000
