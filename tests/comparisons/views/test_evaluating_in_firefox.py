"""The core of the evaluator's page in Firefox, through Mozilla's own driver."""

import gc
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from comparisons.models import Assignment
from comparisons.services import context, evaluators
from tests.comparisons.views.driving import scores
from tests.comparisons.voting import distinct_lists, opened
from tests.conftest import require
from tests.servers import free_port, wait_for


@pytest.fixture
def firefox(tmp_path, settled_server):
    from marionette_driver.marionette import Marionette

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program, "Firefox is not on PATH")
    files = {"workspace": str(tmp_path), "gecko_log": str(tmp_path / "firefox.log")}
    driver = Marionette(bin=program, port=free_port(), headless=True, **files)
    try:
        driver.start_session({"unhandledPromptBehavior": "accept"})
        driver.timeout.implicit = 20
        yield driver
    finally:
        driver.cleanup()
        del driver
        gc.collect()  # Its profile tidies up when it is collected, which fails at the interpreter's exit.


@pytest.mark.filterwarnings("ignore:.telnetlib. is deprecated")
def test_an_evaluator_votes_undoes_comments_reloads_and_finishes(firefox, live_server):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def until(selector, text):
        read = "return document.querySelector(arguments[0])?.textContent ?? ''"
        wait_for(lambda: text in firefox.execute_script(read, [selector]), what=lambda: firefox.page_source)

    comparison = opened(*distinct_lists(2, 2))
    context.change(comparison, None, files=[SimpleUploadedFile("c.txt", b"Both a0 and a1 are here.")])
    firefox.navigate(live_server.url + evaluators.invite(comparison, 1)[0].path)
    find("button").click()
    for _ in range(3):
        find('[aria-label^="Plus: a"]').click()
    find('[aria-label^="Plus: b"]').send_keys("--u")
    find("#undo").click()
    find("#undo").click()
    find('[aria-label^="In use: a"]').click()
    until("dialog mark", "a")
    find("dialog button").click()
    find("#comment-label").click()
    firefox.actions.sequence("key", "keyboard").send_keys("useful nouns").perform()
    until("[role=status]", "Saved")
    firefox.refresh()
    until(".count.good", "+2")
    for _ in range(2):
        find('[aria-label^="Minus: b"]').click()
        find("#next").click()
    until("#page", "and everything is saved")
    assert scores() == (2, -2)
    assert Assignment.objects.get(position=0).comment == "useful nouns"
