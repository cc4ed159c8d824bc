import csv

from playwright.sync_api import expect

from comparisons.models import Comparison, Evaluator
from tests.accessibility import assert_accessible
from tests.comparisons.views.driving import press
from tests.comparisons.voting import FRUIT_A, draft, opened, plain_csv, started, vote


def test_after_an_error_the_form_keeps_its_text_and_its_files(researcher_tab):
    tab = researcher_tab
    tab.goto("/comparisons/new/")
    tab.get_by_label("Thesaurus").check()
    tab.get_by_label("Name of the comparison").fill("Typed with care")
    for label, name, content in [("A", "good.csv", plain_csv(FRUIT_A)[1]), ("B", "void.csv", b"")]:
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        tab.get_by_label(f"Files of system {label}").set_input_files(file)
    press(tab, "Upload and preview")
    expect(tab.get_by_role("alert")).to_contain_text("void.csv")
    assert_accessible(tab)
    file = {"name": "mended.csv", "mimeType": "text/csv", "buffer": plain_csv({"oak": ["yew"]})[1]}
    tab.get_by_label("Files of system B").set_input_files(file)
    press(tab, "Upload and preview")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Typed with care")


def test_a_file_past_the_limit_is_refused_before_it_is_sent(researcher_tab, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(501 * 10**6)
    tab, sent = researcher_tab, []
    tab.goto("/comparisons/new/")
    tab.on("request", sent.append)
    tab.get_by_label("Thesaurus").check()
    tab.get_by_label("Files of system B").set_input_files(tmp_path / "huge.csv")
    press(tab, "Upload and preview")
    expect(tab.get_by_role("alert")).to_have_text("huge.csv: one upload can hold at most 500 MB.")
    assert sent == []


def test_a_dropped_folder_gives_its_files_and_its_name(researcher_tab, tmp_path):
    (folder := tmp_path / "baseline" / "inner").mkdir(parents=True)
    for number in range(120):
        (folder / f"w{number}.txt").write_text("pear")
    tab = researcher_tab
    tab.goto("/comparisons/new/")
    field = tab.get_by_label("Files of system A")
    box, mouse = field.bounding_box(), tab.context.new_cdp_session(tab)
    dragged = {"items": [], "files": [str(folder.parent)], "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        mouse.send(
            "Input.dispatchDragEvent", {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": dragged}
        )
    expect(field).to_have_js_property("files.length", 120)
    expect(tab.get_by_label("Name of system A")).to_have_value("baseline")


def test_the_preview_follows_the_settings_and_the_pairing_at_once(researcher_tab, researcher):
    a = {word: {"object": ["a", "b", "c"], "adverb": ["d"]} for word in ("buy", "sell")}
    b = {word: {"obj": ["a", "b", "x"], "manner": ["e"]} for word in ("buy", "sell")}
    tab, comparison = researcher_tab, draft(a, b, owner=researcher)
    tab.goto(f"/comparisons/{comparison.pk}/setup/")
    verdict = tab.locator(".verdict")
    expect(verdict).to_contain_text("2 pages with 8 differences")
    tab.get_by_text("Correct the columns").first.click()
    assert_accessible(tab)
    tab.get_by_label("Partner of adverb").select_option("manner")
    expect(tab.get_by_text("your choice")).to_be_visible()
    tab.get_by_label("Leave out adverb").check()
    expect(verdict).to_contain_text("2 pages with 4 differences")
    tab.get_by_label("Random sample").fill("1")
    tab.get_by_label("Random sample").press("Enter")
    expect(verdict).to_contain_text("1 page with 2 differences")
    tab.get_by_role("link", name="Try it as an evaluator").click()
    press(tab, "Start")
    press(tab, "Plus: x")
    press(tab, "Next")
    tab.get_by_role("link", name="Finish").click()
    assert not Evaluator.objects.exists()
    press(tab, "Open voting")
    expect(tab.get_by_text("Voting is open")).to_be_visible()
    rules = Comparison.objects.get().rules
    assert (rules.pairing, rules.leave_out, rules.sample_size) == ([["adverb", "manner"]], ["adverb"], 1)


def test_a_researcher_runs_an_evaluation(researcher_tab, researcher):
    tab, comparison = researcher_tab, opened(owner=researcher, checks=1)
    tab.on("dialog", lambda dialog: dialog.accept())
    evaluator, first = started(comparison), tab.locator("tbody tr").first
    tab.goto(f"/comparisons/{comparison.pk}/evaluators/")
    expect(tab.get_by_text("work only on this computer")).to_be_visible()
    vote(evaluator, "apple", {"plum": 2})
    vote(evaluator, 4)
    expect(first).to_contain_text("1 of 3")
    expect(first).to_contain_text("Failed 1 of 1")

    tab.get_by_label("Labels").fill("=first\nsecond")
    press(tab, "Add links")
    press(tab, "Make an open link")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download the links").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["label"] for row in rows] == ["", "'=first", "second"]
    assert rows[0]["link"].endswith(evaluator.path)
    assert_accessible(tab)

    tab.get_by_role("link", name="E1", exact=True).click()
    assert_accessible(tab)
    tab.get_by_label("Reason").fill("Failed the check")
    press(tab, "Exclude")
    expect(first).to_contain_text("Excluded")
    for button, outcome in [
        ("Count them again", "counts again"),
        ("Revoke the link", "no longer"),
        ("Erase", "erased"),
    ]:
        tab.get_by_role("link", name="E1", exact=True).click()
        press(tab, button)
        expect(tab.get_by_role("alert")).to_contain_text(outcome)
    for button, state in [("Pause", "is paused"), ("Reopen", "is open"), ("Close voting", "has closed")]:
        press(tab, button)
        expect(tab.locator(".verdict")).to_contain_text(state)

    tab.get_by_role("link", name="Share").click()
    press(tab, "Publish a results link")
    assert_accessible(tab)
    tab.goto(f"/comparisons/{comparison.pk}/settings/")
    tab.get_by_label("Pages for each evaluator").fill("2")
    tab.get_by_label("Name of system B").fill("Renamed")
    press(tab, "Save the settings")
    assert_accessible(tab)
    press(tab, "Duplicate")
    expect(tab.get_by_role("heading", level=1)).to_contain_text("Copy of")
    tab.goto(f"/comparisons/{comparison.pk}/settings/")
    press(tab, "Delete")
    expect(tab.get_by_role("alert")).to_contain_text("has been deleted")
    assert_accessible(tab)
    copy = Comparison.objects.get()
    assert (copy.pages_each, copy.system_names) == (2, ("alpha", "Renamed"))
