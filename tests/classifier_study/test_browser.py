import json

import pytest
from playwright.sync_api import expect

from classifier_study.services import drafts
from evalsite.workspace import jobs
from tests.accessibility import PHONE, assert_accessible
from tests.classifier_study.studies import finished, started


def upload(tab, documents, judgments):
    tab.goto("/studies/new/")
    tab.get_by_label("Documents").set_input_files(documents)
    tab.get_by_label("Judgments").set_input_files(judgments)
    tab.get_by_role("button", name="Upload").click()


def download(tab, name):
    with tab.expect_download() as begun:
        tab.get_by_role("link", name=name, exact=True).click()
    return begun.value


def test_the_samples_go_from_upload_to_report_disputes_and_cost(researcher_tab, tmp_path):
    tab = researcher_tab
    tab.goto("/studies/new/")
    assert_accessible(tab)
    for role in ("documents", "judgments"):
        download(tab, role).save_as(tmp_path / f"{role}.csv")
    upload(tab, tmp_path / "documents.csv", tmp_path / "judgments.csv")
    tab.get_by_role("radio", name="senior").check()
    expect(tab.get_by_role("status")).to_have_text("6 of 6 topics qualify.")
    tab.get_by_text("More settings").click()
    tab.get_by_label("Simulated assessors").fill("5")
    assert_accessible(tab)
    tab.get_by_role("button", name="Run the study").click()
    expect(tab.get_by_text("0 of 6 topics done")).to_be_visible()
    assert_accessible(tab)
    jobs.drain()

    expect(tab.get_by_text("Trained on the stand-ins' labels, ranking is")).to_be_visible(timeout=20_000)
    tab.wait_for_function("() => [...document.images].filter((image) => image.naturalWidth).length == 8")
    assert_accessible(tab)
    tab.get_by_role("link", name="Topics", exact=True).click()
    assert_accessible(tab)
    tab.get_by_role("link", name="Topic audit").click()
    expect(tab.get_by_role("heading", name="disputed documents")).to_be_visible()
    assert_accessible(tab)
    tab.get_by_role("link", name="Recheck", exact=True).click()
    expect(tab.get_by_text("There is nothing to recheck")).to_be_visible()
    tab.get_by_role("link", name="Cost").click()
    for field, value in zip(tab.get_by_role("spinbutton").all(), ["4", "1", "2", "0", "1000"], strict=True):
        field.fill(value)
    tab.get_by_role("button", name="Work out the cost").click()
    expect(tab.get_by_role("heading", name="contractor saves 720.00")).to_be_visible()
    assert_accessible(tab)
    tab.get_by_role("link", name="Settings").click()
    assert_accessible(tab)
    tab.get_by_role("button", name="Run again with other settings").click()
    expect(tab.get_by_role("radio", name="senior")).to_be_checked()


def test_the_progress_page_notices_an_absent_server_and_a_deleted_study(researcher_tab, researcher):
    tab, study = researcher_tab, started(researcher)
    tab.goto(study.get_absolute_url())
    tab.route("**/*", lambda route: route.abort())
    expect(tab.get_by_text("The server cannot be reached")).to_be_visible(timeout=20_000)
    tab.unroute("**/*")
    expect(tab.get_by_text("The server cannot be reached")).to_be_hidden(timeout=20_000)
    drafts.delete(study)
    expect(tab.get_by_text("This has been deleted")).to_be_visible(timeout=20_000)
    expect(tab.get_by_role("progressbar")).to_be_hidden()


def test_cystic_fibrosis_is_submitted_in_the_browser_and_run_by_the_worker(site, new_tab, shared_data):
    tab, folder = site.admin_tab(new_tab), shared_data / "studies" / "cystic-fibrosis"
    upload(tab, folder / "documents.jsonl", folder / "judgments.csv")
    tab.get_by_role("radio", name="REW").check(timeout=120_000)
    expect(tab.get_by_role("alert")).to_contain_text("irrelevant or unknown", timeout=20_000)
    tab.get_by_role("radio", name="Irrelevant").check()
    expect(tab.get_by_role("status")).to_have_text("64 of 100 topics qualify.", timeout=20_000)
    tab.get_by_role("button", name="Run the study").click()
    expect(tab.get_by_text("Trained on the stand-ins' labels")).to_be_visible(timeout=600_000)
    summary = json.loads(download(tab, "summary as JSON").path().read_text())
    assert summary["topics"] == 64
    found = [summary["means"][condition]["max_f1"] for condition in ("self", "cross")]
    assert found == pytest.approx([0.607, 0.575], abs=0.02)


def test_every_figure_of_the_experiments_is_in_view_on_a_phone(researcher_tab, researcher):
    tab = researcher_tab
    tab.set_viewport_size(PHONE)
    tab.goto(finished(researcher).get_absolute_url())
    table = tab.get_by_role("group", name="Every experiment")
    assert table.evaluate("it => it.scrollWidth - it.clientWidth") == 0
    first = table.locator("tbody tr").first.locator(".number")
    headings = first.evaluate_all("cells => cells.map(it => getComputedStyle(it, '::before').content)")
    assert headings == [f'"{it}"' for it in table.locator("thead .number").all_text_contents()]
