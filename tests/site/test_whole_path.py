"""From upload through blind voting to export, in Chromium, on the real server."""

import csv
import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.comparisons.views.driving import begin, press, side_of, until_saved
from tests.stack import Stack

KINDS = {"sketch": "Word sketches", "thesaurus": "Thesaurus", "terms": "Term list"}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("whole-path")) as site:
        site.serve()
        yield site


@pytest.fixture
def admin(served, new_tab):
    return served.admin_tab(new_tab)


def open_comparison(admin, kind, a, b):
    """Three screens from the dashboard to the links. Returns the preview's first sentence, and a link."""
    admin.goto("/")
    admin.get_by_role("link", name="New comparison").click()
    admin.get_by_label(KINDS[kind]).first.check()
    for letter, files in [("A", a), ("B", b)]:
        admin.get_by_label(f"Files of system {letter}").set_input_files(files)
    press(admin, "Upload and preview")
    preview = admin.locator(".verdict").inner_text()
    press(admin, "Open voting")
    return preview, admin.get_by_role("textbox", name="the link of E1").input_value()


def exported_scores(admin):
    """The scores of the downloaded tally, on which CSV and JSON must agree."""
    admin.get_by_role("link", name="Results", exact=True).click()
    found = []
    for link, read in [("CSV", lambda text: list(csv.DictReader(text.splitlines()))), ("JSON", json.loads)]:
        with admin.expect_download() as download:
            admin.get_by_role("listitem").filter(has_text="The tally").get_by_role("link", name=link).click()
        (row,) = read(download.value.path().read_text("utf-8-sig"))
        found.append([int(row[column]) for column in ("score_a", "score_b", "margin")])
    assert found[0] == found[1]
    return found[0]


def sides(tab):
    return {tuple(side.locator(".item").all_inner_texts()) for side in tab.locator(".side").all()}


def test_the_papers_phone_example_scores_2_to_1(admin, new_tab, shared_data):
    folder = shared_data / "outputs" / "paper-figures"
    _, link = open_comparison(admin, "thesaurus", folder / "phone-2008.csv", folder / "phone-2013.csv")
    tab = begin(new_tab(), link)
    assert sides(tab) == {
        ("telephone", "PC", "radio", "TV", "laptop"),
        ("internet", "iphone", "app", "website", "network"),
    }
    expect(tab.get_by_text("Hidden, because both sides have them: 5")).to_be_visible()
    press(tab, "Plus: telephone", 3)
    press(tab, "Minus: radio")
    press(tab, "Plus: iphone")
    until_saved(tab)
    assert exported_scores(admin) == [2, 1, 1]


def test_the_papers_buy_example_scores_3_to_minus_4(admin, new_tab, shared_data):
    folder = shared_data / "outputs" / "paper-figures"
    _, link = open_comparison(admin, "sketch", folder / "buy-2008.csv", folder / "buy-2013.csv")
    tab = begin(new_tab(), link)
    assert sides(tab) == {
        ("CD", "share"),
        ("viagra", "product"),
        ("investor", "consumer", "n't"),
        ("viagra", "ciali", "store"),
    }
    press(tab, "Minus: viagra", 2)
    press(tab, "Plus: CD")
    press(tab, f"Plus: subject, {side_of(tab, 'investor')}")
    press(tab, f"Minus: subject, {side_of(tab, 'ciali')}")
    press(tab, "Next")
    until_saved(tab)
    assert exported_scores(admin) == [3, -4, 7]


@pytest.mark.parametrize(
    ("kind", "folder", "a", "b", "pages"),
    [
        ("sketch", "sketch-engine-xml", "jeff", "web", 40),
        ("thesaurus", "french-thesaurus", "setting-0.2.tsv", "setting-0.5.tsv", 300),
        ("terms", "termsuite", "charcot_orig.tsv", "autres_orig.tsv", None),
        ("terms", "jate", "cvalue-Cordis.json", "TTF-IDF-Cordis.json", None),
    ],
)
def test_a_real_pair_goes_from_upload_to_exported_tally(
    admin, new_tab, shared_data, tmp_path, kind, folder, a, b, pages
):
    a, b = (shared_data / "outputs" / folder / name for name in (a, b))
    if a.is_dir():
        a, b = sorted(a.iterdir()), shutil.make_archive(tmp_path / "web", "zip", b)
    preview, link = open_comparison(admin, kind, a, b)
    assert pages is None or preview.startswith(f"{pages} pages")
    tab, points = begin(new_tab(), link), 0
    for _ in range(3):
        first = tab.locator(".vote").first
        first.get_by_role("button", name="Plus").click()
        points += first.evaluate("vote => vote.closest('.whole') ? 2 : 1")
        press(tab, "Next")
    until_saved(tab)
    score_a, score_b, margin = exported_scores(admin)
    assert (score_a + score_b, score_a - score_b) == (points, margin)
